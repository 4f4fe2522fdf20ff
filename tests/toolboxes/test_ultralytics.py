"""Settings are imported, exported, built by the real library and compared on the same draws."""

import json

import cv2
import numpy as np
import pytest
import yaml
from auglens_ultralytics import load
from ultralytics.utils import DEFAULT_CFG_DICT, DEFAULT_CFG_PATH

from support.cli import auglens, auglens_json, write_pipeline
from support.scenes import assert_close, both_sides, boxes_in, keypoints_in

WARPS = {"degrees": 30.0, "shear": 8.0, "translate": 0.3, "hsv_h": 0.0, "hsv_s": 0.0, "hsv_v": 0.0}
STILL = {"mosaic": 0.0, "scale": 0.0, "translate": 0.0}
SETTINGS = [
    WARPS,
    WARPS | {"mosaic": 0.5, "flipud": 0.5, "bgr": 0.5},
    WARPS | {"perspective": 0.001},
    WARPS | {"mixup": 0.8},
    STILL | {"imgsz": 128},
    STILL | {"imgsz": 128, "hsv_h": 0.3, "hsv_s": 0.9, "hsv_v": 0.1},
]


def imported(file, folder):
    auglens("export", file, "--to", "auglens", "--out", folder / "native.json", "--force")
    return json.loads((folder / "native.json").read_text())


@pytest.mark.parametrize("task", ["detect", "segment", "pose"])
@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_same_draws_give_the_same_sample(task, settings, engine, tmp_path):
    (tmp_path / "args.yaml").write_text(yaml.safe_dump({"task": task, "imgsz": 64, **settings}))
    auglens("export", tmp_path / "args.yaml", "--to", "ultralytics", "--out", tmp_path / "cfg.yaml")
    pipeline = imported(tmp_path / "args.yaml", tmp_path)
    stages = [{"args": {}, **stage} for stage in pipeline["stages"]]
    chain = load(tmp_path / "cfg.yaml", "ultralytics", stages, pipeline["input"])
    (tmp_path / "data").mkdir()
    for trace, result in both_sides(engine, tmp_path / "data", chain, stages, pipeline["input"]):
        side = result["img"].shape[1]
        centres, sides = np.split(np.asarray(result["bboxes"]) * side, 2, axis=1)
        theirs = np.hstack([centres - sides / 2, centres + sides / 2])
        if (
            task == "segment"
        ):  # the library sorts by area, and cuts an outline at one of 1,000 points
            assert_close(np.sort(boxes_in(trace), axis=0), np.sort(theirs, axis=0), within=0.5)
        else:
            assert_close(boxes_in(trace), theirs)
        if task == "pose" and len(theirs):
            ours, points = keypoints_in(trace), np.asarray(result["keypoints"])
            seen = points[..., 2] > 0
            assert np.array_equal(ours[..., 2] > 0, seen)
            assert_close(ours[seen][:, :2], points[seen][:, :2] * side)


def test_the_defaults_are_the_librarys(tmp_path):
    (tmp_path / "hyp.yaml").write_text("mosaic: 1.0\n")
    for file in (tmp_path / "hyp.yaml", DEFAULT_CFG_PATH):
        auglens("export", file, "--to", "ultralytics", "--out", tmp_path / "cfg.yaml", "--force")
        written = yaml.safe_load((tmp_path / "cfg.yaml").read_text())
        assert len(written) == 18
        assert written == {key: DEFAULT_CFG_DICT[key] for key in written}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda stages: stages.insert(1, stages.pop(8)), "order is fixed"),
        (lambda stages: stages.insert(5, {"type": "albumentations.Blur"}), "none of them"),
        (lambda stages: stages.pop(3), "always runs LetterBox"),
        (lambda stages: stages[7]["stages"].pop(), "cannot change these steps"),
    ],
)
def test_a_pipeline_that_does_not_fit_is_told_why(change, reason, tmp_path):
    pipeline = imported(DEFAULT_CFG_PATH, tmp_path)
    change(pipeline["stages"])
    file = write_pipeline(tmp_path, pipeline["stages"], input=pipeline["input"])
    report = auglens_json(
        "export", file, "--to", "ultralytics", "--out", tmp_path / "cfg.yaml", status=1
    )
    assert reason in " ".join(report["errors"])


@pytest.mark.parametrize(("pairs", "x"), [("", 16), ("flip_idx: [1, 0]", 32)])
def test_pose_without_flip_idx_never_flips(pairs, x, tmp_path):
    for part in ("images", "labels"):
        (tmp_path / "set" / part).mkdir(parents=True)
    cv2.imwrite(str(tmp_path / "set/images/a.png"), np.zeros((64, 64, 3), np.uint8))
    (tmp_path / "set/labels/a.txt").write_text("0 0.5 0.5 0.8 0.8 0.25 0.5 2 0.5 0.5 2")
    (tmp_path / "set/data.yaml").write_text(
        f"train: images\nnames: [a]\nkpt_shape: [2, 3]\n{pairs}"
    )
    (tmp_path / "args.yaml").write_text(
        yaml.safe_dump(STILL | {"task": "pose", "imgsz": 64, "fliplr": 1.0})
    )
    trace = auglens_json(
        "trace", tmp_path / "args.yaml", tmp_path / "set", "--out", tmp_path / "out"
    )
    assert keypoints_in(trace)[0, 0, 0] == pytest.approx(x)
