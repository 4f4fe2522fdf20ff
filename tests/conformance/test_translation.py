"""Exports from one library to the other, with both real libraries running."""

import json

import auglens_albumentations
import auglens_torchvision
import numpy as np
import pytest
import torch
from auglens_agreement import image_difference

from conformance.cases import CASES, IMAGENET, albu, picture, tv
from conformance.libraries import library_for, no_labels
from conformance.test_agreement import assert_same_distribution
from support import PRESETS
from support.cli import auglens_json, write_pipeline


def export(stage, folder):
    target = "torchvision" if stage["type"].startswith("albumentations.") else "albumentations"
    pipeline = write_pipeline(folder, json.loads(json.dumps([stage])))
    return target, auglens_json(
        "export", pipeline, "--to", target, "--out", folder / "out.py", status=None
    )


def runner(target, folder):
    """Gives arrays with the channels last."""
    if target == "torchvision":
        transform = auglens_torchvision.load(folder / "out.py")
        torch.manual_seed(0)
        labels = {"boxes": np.zeros((0, 4)), "labels": []} if "Sanitize" in str(transform) else {}
        return lambda image: transform.augment(image, **labels)[0].permute(1, 2, 0).numpy()
    transform = auglens_albumentations.load(folder / "out.py")
    for place, each in enumerate(auglens_albumentations.walk(transform)):
        auglens_albumentations.record(each, place)
    return lambda image: (
        transform(
            image=image.copy(),
            **no_labels(transform, image),
            **({"labels": []} if transform.processors else {}),
        )["image"]
        .permute(1, 2, 0)
        .numpy()
    )


def original(stage, folder):
    library = library_for(stage, folder)
    is_planar = "torchvision." in json.dumps(stage) or "ToTensorV2" in json.dumps(stage)

    def run(seed, image):
        result = np.atleast_3d(library.run(seed, image)[0]["image"])
        return result.transpose(1, 2, 0) if is_planar else result

    return run


TRANSLATABLE = [
    case for case in CASES if "rgb" in case.kinds and not case.stage["type"].startswith("mmpose0.")
]


@pytest.mark.parametrize("case", [pytest.param(case, id=case.name) for case in TRANSLATABLE])
def test_every_stage_is_refused_by_name_or_runs_there(case, tmp_path):
    target, report = export(case.stage, tmp_path)
    impossible = [each for each in report["stages"] if each["fidelity"] == "impossible"]
    assert report["written"] != bool(impossible), report["errors"]
    assert all(each["type"] in str(report["errors"]) for each in impossible)
    assert all(each["note"] for each in report["stages"] if each["fidelity"] != "exact")
    if report["written"]:
        assert runner(target, tmp_path)(picture("rgb")).size > 0


FIXED = {"p": 1}
# Each has no freedom left, so both libraries must give one picture.
# After it come the levels that they may be apart on average.
SAME_PICTURE = [
    (albu("Normalize"), 0),
    (albu("Compose", albu("ToFloat"), albu("Normalize", max_pixel_value=1.0)), 0),
    (albu("Normalize", mean=(120, 110, 100), std=(60, 50, 40), max_pixel_value=1), 0),
    (albu("Pad", padding=(1, 2, 3, 4), fill=(9, 99, 199)), 0),
    (albu("Pad", padding=7, border_mode=2), 1e-9),
    (albu("Solarize", threshold_range=(0.3, 0.3), **FIXED), 0),
    (albu("Posterize", num_bits=3, **FIXED), 0),
    (albu("Resize", height=40, width=77), 0.5),
    (albu("Rotate", limit=(30, 30), **FIXED), 1),
    (albu("Affine", rotate=30, scale=0.8, **FIXED), 1),
    (albu("Affine", shear={"x": 20, "y": 0}, **FIXED), 1),
    (albu("Affine", shear={"x": 0, "y": 20}, **FIXED), 1),
    (
        albu(
            "ShiftScaleRotate",
            shift_limit=0,
            scale_limit=(0.3, 0.3),
            rotate_limit=(20, 20),
            **FIXED,
        ),
        1,
    ),
    (albu("ColorJitter", brightness=0, contrast=0, saturation=0, hue=(0.2, 0.2), **FIXED), 2),
    (
        albu(
            "HueSaturationValue",
            hue_shift_limit=(30, 30),
            sat_shift_limit=0,
            val_shift_limit=0,
            **FIXED,
        ),
        2,
    ),
    (tv("Compose", tv("ToTensor"), tv("Normalize", **IMAGENET)), 0),
    (tv("Compose", tv("ToDtype", dtype="float32"), tv("Normalize", mean=[99], std=[50])), 0),
    (tv("Pad", padding=(1, 2), padding_mode="reflect"), 0),
    (tv("RandomSolarize", threshold=100, **FIXED), 0),
    (tv("GaussianBlur", kernel_size=7, sigma=1.5), 0),
    (tv("Resize", size=(45, 64)), 3),
    (tv("RandomRotation", degrees=(30, 30), interpolation="bilinear"), 1),
    (tv("RandomAffine", degrees=(30, 30), scale=(0.8, 0.8), interpolation="bilinear"), 1),
    (tv("RandomAffine", degrees=0, shear=(20, 20), interpolation="bilinear"), 1),
    (tv("ColorJitter", contrast=(1.5, 1.5)), 1),
]


@pytest.mark.parametrize(("stage", "levels"), SAME_PICTURE, ids=lambda each: str(each)[:60])
def test_units_and_signs_are_put_right(stage, levels, tmp_path):
    image = picture("rgb")
    target, report = export(stage, tmp_path)
    assert {each["fidelity"] for each in report["stages"]} == {"close" if levels else "exact"}
    converted, meant = runner(target, tmp_path)(image), original(stage, tmp_path)(0, image)
    if levels:
        assert np.abs(converted.astype(int) - meant).mean() <= levels
    else:
        assert image_difference(converted, meant, image) == ""


@pytest.mark.parametrize(
    "stage",
    [
        albu(
            "OneOf",
            albu("HorizontalFlip", p=0.1),
            albu("InvertImg", p=0.3),
            albu("NoOp", p=0.2),
            p=0.7,
        ),
        albu("OneOrOther", albu("VerticalFlip", p=0.1), albu("InvertImg"), p=0.2),
        albu("SomeOf", albu("VerticalFlip", p=0.3), albu("InvertImg", p=0.9), p=0.8),
        albu("Sequential", albu("VerticalFlip", p=0.3), albu("Pad", padding=1, p=0.6)),
        albu("D4", p=0.8),
        tv(
            "RandomChoice",
            tv("RandomInvert", p=0.4),
            tv("Pad", padding=1),
            tv("RandomOrder", tv("RandomVerticalFlip")),
            p=[5, 1, 2],
        ),
        tv(
            "RandomApply",
            tv("RandomHorizontalFlip", p=0.3),
            tv("RandomCrop", size=2, padding=1),
            p=0.6,
        ),
        tv("RandomCrop", size=(3, 2), pad_if_needed=True),
    ],
    ids=lambda each: each["type"],
)
def test_probabilities_are_put_right(stage, tmp_path):
    image = np.arange(1, 13, dtype=np.uint8).reshape(2, 2, 3)
    converted, meant = runner(export(stage, tmp_path)[0], tmp_path), original(stage, tmp_path)
    assert_same_distribution(
        "pictures",
        [str(converted(image).tolist()) for _ in range(1500)],
        [str(meant(seed, image).tolist()) for seed in range(1500)],
    )


def test_a_preset_converts_there_and_back(tmp_path):
    there = auglens_json(
        "export",
        PRESETS / "classify.auglens.yaml",
        "--to",
        "torchvision",
        "--out",
        tmp_path / "out.py",
    )
    assert runner("torchvision", tmp_path)(picture("rgb")).shape == (224, 224, 3)
    assert {each["fidelity"] for each in there["stages"]} == {"exact", "close"}
    auglens_json(
        "export",
        tmp_path / "out.py",
        "--to",
        "albumentations",
        "--out",
        tmp_path / "out.py",
        "--force",
    )
    assert runner("albumentations", tmp_path)(picture("rgb")).shape == (224, 224, 3)
