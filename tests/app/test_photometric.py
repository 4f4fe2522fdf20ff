"""Pinned pipelines against the recorded output of the original Python code."""

import numpy as np
import pytest

from support import DATA
from support.cli import auglens

FOLDER = DATA / "photometric"


@pytest.mark.parametrize("device", ["cpu", "torch:cpu"])
@pytest.mark.parametrize("number", [f"{n:02}" for n in range(1, 11)])
def test_matches_the_recording(number, device, tmp_path):
    pipeline = FOLDER / f"{number}.auglens.yaml"
    auglens("trace", pipeline, FOLDER / "input.png", "--out", tmp_path, "--device", device)
    ours, recorded = np.load(tmp_path / "image.npy"), np.load(FOLDER / f"{number}.npy")
    assert (ours.shape, ours.dtype) == (recorded.shape, recorded.dtype)
    text = pipeline.read_text()
    level = 1 / 256 if "kneron.NormalizeTensor" in text else 1
    difference = np.round(np.abs(ours.astype(np.float64) - recorded) / level, 2)
    assert np.mean(difference == 0) >= 0.98
    assert difference.max() <= 2


def test_both_of_knerons_stages_are_recorded():
    text = "".join(file.read_text() for file in FOLDER.glob("*.yaml"))
    assert "kneron.ToTensor" in text
    assert "kneron.NormalizeTensor" in text
