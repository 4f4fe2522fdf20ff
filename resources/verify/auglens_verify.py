"""Runs in the user's interpreter: loads an export, and compares each stage with AugLens's.

The one argument is a folder with request.json, to which this adds report.json. A module
auglens_LIBRARY holds what is particular to each library.
"""

from __future__ import annotations

import importlib
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from auglens_agreement import image_difference, noise_difference
from auglens_preview import traced, write_picture


def preview(program: str, stages: list[Any], stage: dict[str, Any], tape: Any, image: Any) -> Any:
    """What AugLens makes of one stage with the library's draws; None if it does not preview it."""
    with tempfile.TemporaryDirectory(dir=Path(sys.argv[1])) as name:
        folder = Path(name)
        (folder / "data").mkdir()
        write_picture(folder / "data", image)
        if stage["type"].endswith("RandomIoUCrop"):
            (folder / "data" / "input.txt").write_text("0 0.5 0.5 0.5 0.5")
        pipeline = {"input": {"color": "unchanged"}, "stages": stages}
        replay = {"stages": [{"id": stage["id"], "quantiles": tape}]}
        return traced(program, folder / "data", pipeline, replay)


def compare(
    library: Any, program: str, stage: dict[str, Any], leaf: Any, image: Any, seed: int
) -> dict[str, str]:
    theirs, tape = library.run_recorded(leaf, image, seed)
    stages, source = library.as_previewed(
        {key: stage[key] for key in ("type", "id", "args")}, leaf, image
    )
    ours = preview(program, stages, stage, tape, source)
    if ours is None:
        return {"result": "not compared", "note": ""}
    if stage["type"].endswith("GaussNoise"):  # OpenCV makes its noise
        note = noise_difference(ours, theirs, source, stage["args"].get("noise_scale_factor", 1))
    else:
        note = image_difference(ours, theirs, source, library.allowed_levels(stage["type"], source))
    if note:
        return {"result": "different", "note": note}
    return {"result": "same", "note": library.remark(leaf, image, seed, theirs)}


def verify_stage(
    library: Any, program: str, stage: dict[str, Any], leaf: Any, inputs: list[Any]
) -> dict[str, Any]:
    findings = [] if stage["known"] else [{"result": "not compared", "note": ""}]
    times = []
    for seed, image in enumerate(inputs):
        try:
            start = time.perf_counter()
            library.run(leaf, image)
            times.append(1000 * (time.perf_counter() - start))
            if stage["known"]:
                findings.append(compare(library, program, stage, leaf, image, seed))
        except Exception as error:  # noqa: BLE001 (whatever the library raises is the finding)
            return {
                "id": stage["id"],
                "result": "different",
                "note": f"{type(error).__name__}: {error}",
            }
    worst = min(findings, key=lambda each: (each["result"], not each["note"]))
    return {"id": stage["id"], **worst, "milliseconds": statistics.median(times)}


def inputs_of(library: Any, pipeline: Any, leaves: list[Any], image: Any) -> list[Any]:
    """A stage that the pipeline skips gets what the last one before it made."""
    seen = library.inputs_of(pipeline, leaves, image)
    inputs = []
    for leaf in leaves:
        given, image = seen.get(id(leaf), (image, image))
        inputs.append(given)
    return inputs


def report(request: Any, folder: Path) -> dict[str, Any]:
    library = importlib.import_module(f"auglens_{request['library']}")
    stages = request["stages"]
    own_types = [
        each["type"] for each in stages if each["type"].split(".")[0] != request["library"]
    ]
    pipeline = library.load(folder / request["export"], own_types, request["own"])
    loaded = list(library.walk(pipeline))
    pairs = [
        (stage, transform)
        for stage, transform in zip(stages, loaded[len(loaded) - len(stages) :])  # noqa: B905 (3.9)
        if not library.is_container(transform)
    ]
    leaves = [leaf for _, leaf in pairs]
    inputs = [
        inputs_of(library, pipeline, leaves, np.load(folder / name)) for name in request["images"]
    ]
    return {
        "library": library.NAME,
        "stages": [
            verify_stage(library, request["program"], stage, leaf, [each[index] for each in inputs])
            for index, (stage, leaf) in enumerate(pairs)
        ],
    }


def main(folder: Path) -> None:
    request = json.loads((folder / "request.json").read_text())
    is_by_stage = request["library"] in ("albumentations", "torchvision")
    make = report if is_by_stage else importlib.import_module("auglens_whole").report
    (folder / "report.json").write_text(json.dumps(make(request, folder)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
