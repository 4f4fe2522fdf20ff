"""`export --verify`, in the real library and in ones that misbehave."""

import os
import sys

import pytest

from support import PRESETS, SAMPLES
from support.cli import auglens_json, write_pipeline


def verify(pipeline, out, python=sys.executable, status=0, library="albumentations"):
    command = ["export", pipeline, SAMPLES, "--to", library, "--out", out]
    return auglens_json(*command, "--verify", python, status=status)["verification"]


def altered_python(folder, code):
    """An interpreter that runs `code` on the library first."""
    (folder / "sitecustomize.py").write_text(f"import albumentations as A\n{code}")
    script = folder / "python"
    script.write_text(f'#!/bin/sh\nPYTHONPATH="{folder}" exec "{sys.executable}" "$@"\n')
    os.chmod(script, 0o700)
    return script


@pytest.mark.parametrize(
    ("name", "suffix", "count"),
    [("classify", "py", 5), ("detect", "yaml", 7), ("segment", "json", 9)],
)
def test_the_presets_verify(name, suffix, count, tmp_path):
    report = verify(PRESETS / f"{name}.auglens.yaml", tmp_path / f"out.{suffix}")
    assert report["library"].startswith("Albumentations 2.0.8")
    assert [stage["result"] for stage in report["stages"]] == ["same"] * count
    assert all(stage["milliseconds"] > 0 for stage in report["stages"])


def test_a_library_that_differs_is_caught_even_in_a_rare_stage(tmp_path):
    pipeline = write_pipeline(
        tmp_path,
        "[{type: albumentations.OneOf, p: 0.001, stages: [albumentations.Blur, albumentations.D4]},"
        " albumentations.Superpixels]",
    )
    python = altered_python(tmp_path, "A.Blur.apply = lambda self, img, **params: img")
    report = verify(pipeline, tmp_path / "out.py", python, status=1)
    assert [stage["result"] for stage in report["stages"]] == ["different", "same", "not compared"]
    assert not (tmp_path / "out.py").exists()


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import sys; sys.modules['albumentations'] = None", "ModuleNotFoundError"),
        ("import os; os.abort()", "crashed"),
        ("import warnings; A.Normalize.__init__ = lambda *a, **k: warnings.warn('old')", "old"),
    ],
)
def test_a_failure_there_is_reported(code, expected, tmp_path):
    python = altered_python(tmp_path, code)
    report = verify(PRESETS / "classify.auglens.yaml", tmp_path / "out.py", python, status=1)
    assert expected in report["failure"]


def test_a_converted_preset_verifies_in_torchvision(tmp_path):
    report = verify(PRESETS / "classify.auglens.yaml", tmp_path / "out.py", library="torchvision")
    assert report["library"].startswith("torchvision 0.28")
    assert {stage["result"] for stage in report["stages"]} == {"same"}


def test_torchvision_on_pillow_says_how_that_differs(tmp_path):
    (tmp_path / "train.py").write_text(
        "import mine\nfrom torchvision import transforms as T\n"
        "t = T.Compose([T.Resize(64), mine.Odd(3), T.ColorJitter(hue=(0.2, 0.3)),"
        " T.Lambda(lambda x: x), T.ToTensor(), T.Normalize([0.5], [0.5]), T.RandomErasing()])"
    )
    stages = verify(tmp_path / "train.py", tmp_path / "out.py", library="torchvision")["stages"]
    assert [stage["result"][0] for stage in stages] == list("snsnsss")
    assert "on the Pillow image" in stages[2]["note"]


def test_stages_that_need_labels_or_are_the_users_own_verify(tmp_path):
    stages = "[torchvision.ToImage, torchvision.RandomIoUCrop, torchvision.SanitizeBoundingBoxes]"
    report = verify(write_pipeline(tmp_path, stages), tmp_path / "a.py", library="torchvision")
    assert [stage["result"] for stage in report["stages"]] == ["same"] * 3

    stages = "[mine.Odd, {type: albumentations.CropNonEmptyMaskIfExists, height: 64, width: 64}]"
    report = verify(write_pipeline(tmp_path, stages), tmp_path / "b.py")
    assert [stage["result"] for stage in report["stages"]] == ["not compared", "same"]
