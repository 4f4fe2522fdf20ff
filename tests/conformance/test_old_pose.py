"""The geometry of mmpose 0.29, on the same draws."""

import os
import sys

import mmcv
import numpy as np
import pytest
from auglens_openmmlab import Toolbox

from conformance.cases import mm
from support import ROOT, mmpose0
from support.cli import auglens
from support.scenes import assert_close, both_sides, config_of, keypoints_in

TOP_DOWN = {"image_size": [48, 64]}
BOTTOM_UP = {"image_size": 64, "heatmap_size": 16}
WARP = {"rot_factor": 30, "scale_factor": [0.75, 1.5], "trans_factor": 40}
CASES = [
    [mm("TopDownGetBboxCenterScale", padding=1.5), mm("TopDownAffine")],
    [
        mm("TopDownGetBboxCenterScale"),
        mm("TopDownRandomShiftBboxCenter", prob=0.8),
        mm("TopDownAffine"),
    ],
    [mm("TopDownGetBboxCenterScale"), mm("TopDownRandomFlip"), mm("TopDownAffine", use_udp=True)],
    [mm("TopDownHalfBodyTransform", prob_half_body=0.8), mm("TopDownAffine")],
    [
        mm("TopDownRandomFlip", flip_prob=0.8),
        mm("TopDownGetRandomScaleRotation"),
        mm("TopDownAffine"),
    ],
    [
        mm("TopDownGetRandomScaleRotation", rot_factor=20, scale_factor=0.2),
        mm("TopDownAffine", use_udp=True),
    ],
    [mm("BottomUpRandomAffine", **WARP, scale_type="short"), mm("BottomUpRandomFlip")],
    [mm("BottomUpRandomAffine", **WARP, scale_type="long")],
]
PASSING = [
    "BottomUpGenerateTarget",
    "BottomUpGenerateHeatmapTarget",
    "BottomUpGenerateOffsetTarget",
    "GetKeypointCenterArea",
]


@pytest.mark.parametrize("stages", CASES, ids=lambda case: "+".join(s["type"][8:] for s in case))
def test_same_draws_give_the_same_sample(stages, engine, tmp_path, monkeypatch):
    monkeypatch.setattr(np, "int", int, raising=False)  # the library predates NumPy 1.24
    is_bottom_up = "BottomUp" in stages[0]["type"]
    given = (BOTTOM_UP if is_bottom_up else TOP_DOWN) | {
        "color": "bgr",
        "labels": ["boxes", "keypoints"],
    }
    chain = Toolbox("mmpose0", stages, [config_of(each, "mmpose0") for each in stages], given)
    for trace, result in both_sides(engine, tmp_path, chain, stages, given):
        # Bottom-up keypoints are in the heat map's pixels.
        theirs = result["joints"][0] * 4 if is_bottom_up else result["joints_3d"]
        assert_close(keypoints_in(trace)[..., :2], np.asarray(theirs)[..., :2])


@pytest.mark.parametrize("name", PASSING)
def test_what_passes_through_is_the_librarys_own(name):
    assert name in mmpose0.transforms.PIPELINES


def test_a_whole_config_is_recognised_exported_and_verified(tmp_path):
    (tmp_path / "old.py").write_text(
        "data = dict(train=dict(data_cfg=dict(image_size=[48, 64]), pipeline=[dict(type=n) for n in"
        " ('LoadImageFromFile', 'TopDownGetBboxCenterScale', 'TopDownAffine', 'ToTensor')]))"
    )
    (tmp_path / "sitecustomize.py").write_text("import support.mmpose0")
    path = {"PYTHONPATH": f"{tmp_path}{os.pathsep}{ROOT / 'tests'}"}
    options = ["--to", "mmpose0", "--out", tmp_path / "child.py", "--verify", sys.executable]
    done = auglens("export", tmp_path / "old.py", *options, env=os.environ | path)
    assert done.stdout.count(": same") == 3
    train = mmcv.Config.fromfile(tmp_path / "child.py").data.train
    assert train == mmcv.Config.fromfile(tmp_path / "old.py").data.train
