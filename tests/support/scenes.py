"""Runs a library's chain and our engine on the same labelled images and draws."""

import json

import cv2
import numpy as np
import pytest
from auglens_agreement import image_difference
from auglens_chain import Run, coco_of, scene_on

from support import SAMPLES

# Off the grid: where an edge meets a crop's exactly, float32 rounding decides in the library.
BOXES = [(0.271, 0.133, 0.713, 0.881), (0.021, 0.053, 0.203, 0.311), (0.811, 0.703, 0.843, 0.771)]


def write_scenes(folder, with_mask=False):
    """A sample, and a partner of another size."""
    scenes = {}
    for name, source, size in (("a", "coffee", (128, 90)), ("b", "astronaut", (70, 101))):
        image = cv2.resize(
            cv2.imread(str(SAMPLES / f"{source}.jpg")), size, interpolation=cv2.INTER_AREA
        )
        cv2.imwrite(str(folder / f"{name}.png"), image)
        scene = scenes[f"{name}.png"] = scene_on(image, BOXES)
        scene.polygons = [box[[0, 1, 2, 1, 0, 3]].reshape(3, 2) for box in scene.boxes]
        if with_mask:
            scene.mask = np.zeros(image.shape[:2], np.uint8)
            for number, outline in enumerate(scene.polygons, 1):
                cv2.fillPoly(scene.mask, [outline.astype(np.int32)], number)
            cv2.imwrite(str(folder / f"{name}_mask.png"), scene.mask)
    (folder / "coco.json").write_text(json.dumps(coco_of(scenes)))
    return list(scenes.values())


def config_of(stage, toolbox):
    library, name = stage["type"].split(".")
    is_borrowed = library != toolbox and library in ("mmdet", "mmpose", "mmseg", "mmpretrain")
    config = {"type": stage["type"] if is_borrowed else name, **stage["args"]}
    if library == "mmcv":
        config["type"] = f"mmengine.{name}"
    if "stages" in stage:
        config["transforms"] = [config_of(each, toolbox) for each in stage["stages"]]
    return config


def both_sides(engine, folder, chain, stages, given, device="cpu", seeds=12, with_mask=False):
    """For each seed that keeps the sample, our trace and the library's result; the pixels agree."""
    scenes = write_scenes(folder, with_mask)
    runs = [Run(seed, *scenes) for seed in range(seeds)]
    results = [chain.run(run) for run in runs]
    replays = [run.replay(partner_index=1) for run in runs]
    traces = engine.run_on(folder, stages, replays, device, {"color": "bgr", **given})
    pairs = []
    for trace, result in zip(traces, results, strict=True):
        assert all(stage["previewed"] for stage in trace["stages"])
        outcome = trace["stopped"] and next(s["outcome"] for s in trace["stages"] if "reason" in s)
        assert outcome == (None if result else "dropped"), trace["stopped"]
        if result:
            assert (
                image_difference(trace["image"], np.asarray(result["img"]), scenes[0].image) == ""
            )
            pairs.append((trace, result))
    assert pairs
    return pairs


def assert_close(ours, theirs, within=0.01):
    assert np.ravel(ours).tolist() == pytest.approx(np.ravel(theirs).tolist(), abs=within)


def boxes_in(trace):
    return [each["box"] for each in trace["objects"]]


def keypoints_in(trace):
    return np.array([each["keypoints"] for each in trace["objects"]])
