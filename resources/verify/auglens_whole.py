"""Verifies a library whose stages hand each other more than the image: a window, or a partner."""

from __future__ import annotations

import importlib
import json
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from auglens_agreement import image_difference, toolbox_levels
from auglens_chain import Run, coco_of, scene_on, walk
from auglens_preview import traced, write_picture

# These need only the image, so they are compared on the library's, and no rounding adds up.
ON_THEIR_OWN = ("Colour", "Policies", "Dropout", "Tensor")
SEEDS = 3


def nested(flat: Iterator[dict[str, Any]], count: int) -> list[dict[str, Any]]:
    stages = []
    for _, stage in zip(range(count), flat):  # noqa: B905 (3.9)
        inner = nested(flat, stage["children"])
        stages.append(stage | {"stages": inner} if inner or "Albu" in stage["type"] else stage)
    return stages


def native(stage: dict[str, Any]) -> dict[str, Any]:
    inner = {"stages": list(map(native, stage["stages"]))} if "stages" in stage else {}
    return {key: stage[key] for key in ("type", "id", "args")} | inner


def compare(request: Any, folder: Path, stages: list[Any], run: Run) -> dict[str, str]:
    """The last of `stages`."""
    stage = stages[-1]
    visit = run.visits.get(stage["id"])
    if not visit or stage["family"] == "Loading and packing" and "imgsz" not in stage["args"]:
        return {"result": "not compared", "note": ""}
    given = request["input"]
    is_alone = stage["family"] in ON_THEIR_OWN and visit.before.shape[0] > 4
    is_alone |= "Albu" in stage["type"] and "mmdet" not in stage["type"]
    with tempfile.TemporaryDirectory(dir=folder) as name:
        data = Path(name) / "data"
        data.mkdir()
        if is_alone:
            write_picture(data, visit.before)
            stages, given = [stage], {"color": "unchanged"}
        else:
            is_rgb = given.get("color", "rgb") == "rgb"
            cv2.imwrite(str(data / "a.png"), run.scene.image[..., :: -1 if is_rgb else 1])
            if run.scene.mask is not None:
                cv2.imwrite(str(data / "a_mask.png"), run.scene.mask)
            (data / "coco.json").write_text(json.dumps(coco_of({"a.png": run.scene})))
        pipeline = {"input": given, "stages": list(map(native, stages))}
        ours = traced(request["program"], data, pipeline, run.replay())
    if ours is None or visit.after is None:
        return {"result": "not compared", "note": ""}
    levels = toolbox_levels([each["type"] for each in walk(stages)], cv2.__version__)
    note = image_difference(ours, visit.after, visit.before, levels)
    return {"result": "different" if note else "same", "note": note}


def report(request: Any, folder: Path) -> dict[str, Any]:
    name = request["library"]
    library = importlib.import_module(
        "auglens_ultralytics" if name == "ultralytics" else "auglens_openmmlab"
    )
    stages = nested(iter(request["stages"]), len(request["stages"]))
    chain = library.load(folder / request["export"], name, stages, request["input"])
    scenes = [scene_on(np.load(folder / file)) for file in request["images"]]
    scenes = (scenes * SEEDS)[: max(SEEDS, len(scenes))]
    for scene in scenes if name == "mmseg" else []:  # its crops look for several classes
        scene.mask = (scene.image[..., 0] // 64).astype(np.uint8)
    runs = [Run(seed, scene, scene) for seed, scene in enumerate(scenes)]
    for run in runs:
        chain.run(run)
    findings = []
    for end, stage in enumerate(stages, 1):
        each = [compare(request, folder, stages[:end], run) for run in runs]
        worst = min(
            each, key=lambda one: ["different", "same", "not compared"].index(one["result"])
        )
        times = [run.visits[stage["id"]].milliseconds for run in runs if stage["id"] in run.visits]
        is_timed = times and worst["result"] != "not compared"
        findings.append(
            {
                "id": stage["id"],
                **worst,
                "milliseconds": statistics.median(times) if is_timed else 0,
            }
        )
    return {"library": f"{chain.title}, OpenCV {cv2.__version__}", "stages": findings}
