"""`export --verify`, in the real library and in ones that misbehave."""

import os
import sys

import pytest

from support import PRESETS, SAMPLES
from support.cli import auglens_json, write_pipeline


def verify(pipeline, out, python=sys.executable, status=0):
    command = ["export", pipeline, SAMPLES, "--to", "albumentations", "--out", out]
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
