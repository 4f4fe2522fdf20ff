"""Runs in the user's interpreter: loads an export, and compares each stage with AugLens's.

The one argument is a folder with request.json, to which this adds report.json.
"""

from __future__ import annotations

import json
import os
import runpy
import statistics
import subprocess
import sys
import time
import warnings
from pathlib import Path
from typing import Any

os.environ.update(NO_ALBUMENTATIONS_UPDATE="1", ALBUMENTATIONS_OFFLINE="1")

import albumentations as A
import cv2
import numpy as np
from auglens_agreement import image_difference, noise_difference
from auglens_recorders import record, walk_albumentations

THROUGH_HSV = ("ColorJitter", "HueSaturationValue")
WARPS = ("Affine", "Rotate", "ShiftScaleRotate")


def load(file: Path) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", "ShiftScaleRotate is a special case")  # given always
        if file.suffix == ".py":
            return runpy.run_path(str(file))["transform"]
        return A.load(file, data_format=file.suffix[1:])


def inputs_of(pipeline: Any, leaves: list[Any], image: Any) -> list[Any]:
    """Runs the whole pipeline. A stage that it skips gets what the last one before it made."""
    seen = {}

    def watch(leaf: Any) -> None:
        def apply(given: Any, **params: Any) -> Any:
            kept = np.array(given)
            result = leaf.apply(given, **params)
            seen[id(leaf)] = (kept, np.array(np.asarray(result)))
            return result

        leaf._key2func["image"] = apply

    no_labels: dict[str, Any] = {}
    for name, processor in pipeline.processors.items():
        no_labels.update({key: [] for key in [name, *(processor.params.label_fields or [])]})
    for leaf in leaves:
        watch(leaf)
    pipeline(image=image.copy(), **no_labels)
    inputs = []
    for leaf in leaves:
        leaf._key2func["image"] = leaf.apply
        given, image = seen.get(id(leaf), (image, image))
        inputs.append(given)
    return inputs


def preview(
    program: str, folder: Path, stage: dict[str, Any], tape: list[float], image: Any
) -> Any:
    """What AugLens makes of one stage with the library's draws; None if it does not preview it."""
    file = folder / "stage" / ("input.png" if image.shape[2:] == (4,) else "input.npy")
    file.parent.mkdir(exist_ok=True)
    if file.suffix == ".png":
        cv2.imwrite(str(file), cv2.cvtColor(image, cv2.COLOR_RGBA2BGRA))
    else:
        np.save(file, image)
    forced = {**stage, "args": {**stage["args"], "p": 1}}
    compose = {
        "type": "albumentations.Compose",
        "bbox_params": {"format": "coco"},
        "stages": [forced],
    }
    (folder / "stage.json").write_text(
        json.dumps({"input": {"color": "unchanged"}, "stages": [compose]})
    )
    (folder / "draws.json").write_text(
        json.dumps({"stages": [{"id": stage["id"], "quantiles": tape}]})
    )
    options = ["--replay", folder / "draws.json", "--channel-axis", "last", "--out", folder / "out"]
    command = [program, "trace", folder / "stage.json", file, "--json", *options]
    done = subprocess.run(list(map(str, command)), capture_output=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.decode(errors="replace").strip())
    return (
        np.load(folder / "out" / "image.npy")
        if json.loads(done.stdout)["stages"][1]["previewed"]
        else None
    )


def difference(stage: dict[str, Any], ours: Any, theirs: Any, source: Any) -> str:
    name = stage["type"]
    if name.endswith("Noise"):
        return noise_difference(ours, theirs, source, stage["args"].get("noise_scale_factor", 1))
    if name.endswith(THROUGH_HSV) and source.shape[1] % 64:
        return image_difference(ours, theirs, source, levels=4)
    is_old_warp = name.endswith(WARPS) and cv2.__version__.startswith("4.")
    return image_difference(ours, theirs, source, levels=10 if is_old_warp else 1)


def verify_stage(
    program: str, folder: Path, stage: dict[str, Any], leaf: Any, inputs: list[Any]
) -> dict[str, Any]:
    report = {"id": stage["id"], "result": "same", "note": ""}
    times = []
    for seed, image in enumerate(inputs):
        tape = record(leaf, seed) if stage["known"] else None
        given = image.copy()
        try:
            start = time.perf_counter()
            theirs = leaf(image=given, bboxes=np.zeros((0, 4)), force_apply=True)["image"]
            times.append(1000 * (time.perf_counter() - start))
            described = {key: stage[key] for key in ("type", "id", "args")}
            ours = None if tape is None else preview(program, folder, described, tape, image)
        except Exception as error:  # noqa: BLE001 (whatever the library raises is the finding)
            return {**report, "result": "different", "note": f"{type(error).__name__}: {error}"}
        if ours is None:
            report["result"] = "not compared"
        elif note := difference(stage, ours, np.asarray(theirs), image):
            report.update(result="different", note=note)
    return {**report, "milliseconds": statistics.median(times)}


def main(folder: Path) -> None:
    request = json.loads((folder / "request.json").read_text())
    pipeline = load(folder / request["export"])
    loaded = list(walk_albumentations(pipeline))
    stages = request["stages"]
    pairs = [
        (stage, transform)
        for stage, transform in zip(stages, loaded[len(loaded) - len(stages) :])  # noqa: B905 (3.9)
        if not isinstance(transform, A.BaseCompose)
    ]
    leaves = [leaf for _, leaf in pairs]
    inputs = [inputs_of(pipeline, leaves, np.load(folder / name)) for name in request["images"]]
    report = {
        "library": f"Albumentations {A.__version__}, OpenCV {cv2.__version__}",
        "stages": [
            verify_stage(request["program"], folder, stage, leaf, [each[index] for each in inputs])
            for index, (stage, leaf) in enumerate(pairs)
        ],
    }
    (folder / "report.json").write_text(json.dumps(report))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
