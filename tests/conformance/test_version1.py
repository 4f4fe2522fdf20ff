"""Pipelines written for Albumentations 1.x. The expected values follow from its 1.3 source."""

import json

import numpy as np
import pytest
from auglens_albumentations import load as load_strictly

from conformance.cases import picture
from support import DATA
from support.cli import auglens


def source_file(folder, calls):
    (folder / "train.py").write_text(f"import albumentations as A, cv2\nt = A.Compose([{calls}])")
    return folder / "train.py"


def migrated(file, folder, *options):
    auglens("export", file, "--to", "albumentations", "--out", folder / "out.py", *options)
    return load_strictly(folder / "out.py")


@pytest.mark.parametrize(
    ("call", "name", "expected"),
    [
        ("GaussNoise(var_limit=(10, 50))", "GaussNoise", {"std_range": (0.0124, 0.0277)}),
        ("GaussNoise()", "GaussNoise", {"std_range": (0.0124, 0.0277)}),
        ("HorizontalFlip(always_apply=True)", "HorizontalFlip", {"p": 1}),
        ("HorizontalFlip(False, 0.3)", "HorizontalFlip", {"p": 0.3}),
        (
            "PadIfNeeded(8, 8, value=114, mask_value=255)",
            "PadIfNeeded",
            {"fill": 114, "fill_mask": 255, "border_mode": 0},
        ),
        ("Rotate(30)", "Rotate", {"border_mode": 4}),
        ("RandomRotate90()", "RandomRotate90", {"p": 0.5}),
        (
            "RandomResizedCrop(64, 48, (0.5, 1))",
            "RandomResizedCrop",
            {"size": (64, 48), "scale": (0.5, 1)},
        ),
        ("RandomSizedCrop((9, 20), height=8, width=7)", "RandomSizedCrop", {"size": (8, 7)}),
        ("Affine(rotate=5, cval=9, mode=cv2.BORDER_WRAP)", "Affine", {"fill": 9, "border_mode": 3}),
        (
            "CoarseDropout(max_holes=4, min_height=2, fill_value=7)",
            "CoarseDropout",
            {
                "num_holes_range": (4, 4),
                "hole_height_range": (2, 8),
                "hole_width_range": (8, 8),
                "fill": 7,
            },
        ),
        (
            "GridDropout(0.3, 4, 9)",
            "GridDropout",
            {"unit_size_range": (4, 10), "random_offset": False},
        ),
        ("Solarize(threshold=51)", "Solarize", {"threshold_range": (0.2, 0.2)}),
        (
            "Downscale(0.3, 0.6, cv2.INTER_AREA)",
            "Downscale",
            {"scale_range": (0.3, 0.6), "interpolation_pair": {"upscale": 3, "downscale": 3}},
        ),
        ("GaussianBlur()", "GaussianBlur", {"blur_limit": (3, 7), "sigma_limit": (0.8, 1.4)}),
        ("JpegCompression(60)", "ImageCompression", {"quality_range": (60, 100)}),
        (
            "RandomContrast(0.4)",
            "RandomBrightnessContrast",
            {"contrast_limit": (-0.4, 0.4), "brightness_limit": (0, 0)},
        ),
        (
            "Cutout(3, 5, 6)",
            "CoarseDropout",
            {"num_holes_range": (3, 3), "hole_width_range": (6, 6)},
        ),
        ("IAASharpen(alpha=(0.1, 0.2))", "Sharpen", {"alpha": (0.1, 0.2)}),
        (
            "IAAAdditiveGaussianNoise()",
            "GaussNoise",
            {"std_range": (0.01, 0.05), "per_channel": False},
        ),
        ("Flip(p=0.9)", "OneOf", {"p": 0.9}),
        ("RandomFog(always_apply=True)", "RandomFog", {"p": 1}),
    ],
)
def test_source_means_what_it_meant(call, name, expected, tmp_path):
    [transform] = migrated(source_file(tmp_path, f"A.{call}"), tmp_path, "--library-version", "1")
    assert type(transform).__name__ == name
    assert {key: getattr(transform, key) for key in expected} == expected


def test_what_version_1_saved_opens_and_runs(tmp_path):
    """The file holds A.to_dict of many stages, from 1.3.1 itself."""
    saved = DATA / "albumentations-1.3.1.json"
    transform = migrated(saved, tmp_path)
    assert len(transform) == len(json.loads(saved.read_text())["transform"]["transforms"])
    for _ in range(20):
        assert transform(image=picture("rgb"), bboxes=[], labels=[])["image"].shape == (32, 32, 3)


def test_under_version_2_they_are_ignored_and_the_fix_is_the_migration(tmp_path):
    file = source_file(
        tmp_path, "A.PadIfNeeded(99, 128, value=114), A.Flip(), A.RandomResizedCrop(8, 9)"
    )
    done = auglens("check", file, "--json", status=1)
    assert "--library-version 1" in done.stderr
    fixes = {
        each["stage"]: (each["rule"], each["fix"]) for each in json.loads(done.stdout)["problems"]
    }
    (pad, padded), (flip, flipped), (_, cropped) = fixes.values()
    assert (pad, padded["args"]["fill"]) == ("unknown-argument", 114)
    assert (flip, flipped["type"]) == ("removed-class", "albumentations.OneOf")
    assert cropped["args"] == {"size": [8, 9]}

    np.save(tmp_path / "a.npy", picture("rgb"))
    auglens(
        "trace",
        source_file(tmp_path, "A.PadIfNeeded(99, 128, value=114)"),
        tmp_path / "a.npy",
        "--out",
        tmp_path / "t",
    )
    assert not np.load(tmp_path / "t" / "image.npy")[0].any()


def test_what_cannot_be_kept_is_said(tmp_path):
    done = auglens(
        "check", source_file(tmp_path, "A.ElasticTransform()"), "--library-version", "1.3.1"
    )
    assert "“alpha_affine” is left out" in done.stderr
    auglens("check", tmp_path / "train.py", "--library-version", "7", status=2)
