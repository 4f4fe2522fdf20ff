"""Exported files, loaded by the real libraries."""

import inspect
import json
import runpy

import albumentations as A
import cv2
import numpy as np
import pytest
from auglens_albumentations import load as load_strictly
from torchvision.transforms import v2

from conformance.cases import CASES, picture
from conformance.libraries import as_replay, no_labels, record_albumentations, walk_albumentations
from conformance.test_agreement import assert_same_image, comparison_for
from conformance.test_old_pose import PASSING
from support import PRESETS, mmpose0
from support.cli import auglens, auglens_json, write_pipeline

ALBUMENTATIONS_CASES = [case for case in CASES if case.stage["type"].startswith("albumentations.")]


def previewed_and_trained(pipeline, suffix, image, folder):
    exported = folder / f"exported.{suffix}"
    stages = auglens_json("export", pipeline, "--to", "albumentations", "--out", exported)["stages"]
    transform = load_strictly(exported)
    ids = [stage["id"] for stage in stages]
    loaded = list(walk_albumentations(transform))
    tapes = record_albumentations(loaded[-len(ids) :], ids, seed=3)
    trained = np.asarray(transform(image=image, **no_labels(transform, image))["image"])

    np.save(folder / "image.npy", image)
    (folder / "draws.json").write_text(json.dumps(as_replay(tapes)))
    replay = ["--replay", folder / "draws.json"]
    auglens("trace", pipeline, folder / "image.npy", "--out", folder / "trace", *replay)
    return np.load(folder / "trace" / "image.npy"), trained


@pytest.mark.parametrize("index", range(len(ALBUMENTATIONS_CASES)))
def test_each_stage_exports_and_gives_the_previewed_pixels(index, tmp_path):
    case = ALBUMENTATIONS_CASES[index]
    stages = json.loads(json.dumps([case.stage]))
    pipeline = write_pipeline(tmp_path, stages, input={"color": "unchanged"})
    image = picture(case.kinds[0])
    suffix = ("py", "yaml", "json")[index % 3]
    comparison_for(case)(*previewed_and_trained(pipeline, suffix, image, tmp_path), image)


@pytest.mark.parametrize("suffix", ["py", "yaml", "json"])
def test_a_whole_pipeline_gives_the_previewed_pixels(suffix, tmp_path):
    # 224 is no multiple of 64, where OpenCV's HSV would round otherwise in each row's tail.
    pipeline = tmp_path / "classify.yaml"
    pipeline.write_text(
        (PRESETS / "classify.auglens.yaml").read_text().replace("224, 224]", "256, 256]")
    )
    image = picture("rgb", 600, 400)
    assert_same_image(*previewed_and_trained(pipeline, suffix, image, tmp_path), image)


def test_what_albumentations_saves_opens_and_comes_back_the_same(tmp_path):
    original = A.Compose(
        [
            A.RandomResizedCrop((64, 48)),
            A.OneOf([A.Blur(), A.MedianBlur(5)], p=0.3),
            A.Affine(rotate=(-5, 5), translate_px=3),
            A.ColorJitter(0.2),
            A.LongestMaxSize(64),
            A.PadIfNeeded(None, 64, pad_height_divisor=32),
            A.RandomScale(0.2),
            A.RandomCrop(8, 8),
            A.HueSaturationValue(),
            A.GaussNoise(),
            A.RGBShift(),
            A.SafeRotate(),
            A.SomeOf([A.Sharpen(), A.CoarseDropout(), A.MotionBlur(), A.CLAHE(), A.Pad(3)], 2),
            A.GaussianBlur(),
            A.Normalize(),
            A.ToTensorV2(),
        ],
        bbox_params=A.BboxParams("coco", label_fields=["labels"], min_area=4),
    )
    A.save(original, tmp_path / "saved.json")
    auglens(
        "export", tmp_path / "saved.json", "--to", "albumentations", "--out", tmp_path / "back.json"
    )
    assert A.to_dict(load_strictly(tmp_path / "back.json")) == A.to_dict(
        A.load(tmp_path / "saved.json")
    )


def test_the_mmpose_list_builds_and_runs(tmp_path):
    pipeline = tmp_path / "pose.yaml"
    pipeline.write_text((PRESETS / "pose.auglens.yaml").read_text().replace("kneron.", "mmpose0."))
    auglens("export", pipeline, "--to", "mmpose0", "--out", tmp_path / "config.py")
    compose = mmpose0.transforms.Compose(
        runpy.run_path(str(tmp_path / "config.py"))["train_pipeline"]
    )
    cv2.imwrite(str(tmp_path / "a.png"), picture("rgb"))
    result = compose({"image_file": str(tmp_path / "a.png")})
    assert list(result) == ["img", "img_metas"]
    assert result["img"].shape == (3, 90, 128)


def test_schemas_have_the_librarys_arguments_and_defaults():
    def plain(value):
        return json.loads(json.dumps(value, default=lambda member: member.value))

    for schema in auglens_json("list"):
        library, name = schema["type"].split(".")
        if library not in ("albumentations", "torchvision", "mmpose0") or name in PASSING:
            continue
        module = {"albumentations": A, "torchvision": v2}.get(library)
        real = getattr(module, name) if module else mmpose0.transforms.PIPELINES.get(name)
        expected = {
            key: "required" if each.default is each.empty else plain(each.default)
            for key, each in inspect.signature(real.__init__).parameters.items()
            if key not in ("self", "transforms", "first", "second")
            and each.kind is each.POSITIONAL_OR_KEYWORD
        }
        ours = {each["name"]: each.get("default", "required") for each in schema["params"]}
        assert ours == expected, schema["type"]
        # Positional arguments in Python source go by this order; the reader knows Compose's.
        assert list(ours) == list(expected) or not module or name == "Compose", name


def test_a_seeded_compose_shares_one_stream_as_the_warning_says():
    compose = A.Compose([A.HorizontalFlip(), A.VerticalFlip()], seed=1, save_applied_params=True)
    counts = {len(compose(image=picture("rgb"))["applied_transforms"]) for _ in range(60)}
    assert counts == {0, 2}
