"""Every Albumentations transform beside the library's, with its defaults, on one thread."""

import json
import statistics
import subprocess
import warnings
from pathlib import Path
from typing import Any

import albumentations as A
import cv2

from benchmarks.common import SIZES, numbers_from, photo, report
from benchmarks.pipelines import milliseconds_per_sample, settle
from support import BIN

WINDOW = {"height": 256, "width": 256}
# For those that have no defaults, or whose defaults change nothing on these images.
ARGUMENTS: dict[str, dict[str, Any]] = {
    **dict.fromkeys(["Resize", "RandomCrop", "CenterCrop"], WINDOW),
    "LongestMaxSize": {"max_size": 256},
    "SmallestMaxSize": {"max_size": 256},
    "RandomResizedCrop": {"size": [256, 256]},
    "RandomSizedCrop": {"min_max_height": [200, 400], "size": [256, 256]},
    "Crop": {"x_max": 256, "y_max": 256},
    "Pad": {"padding": 32},
    "PadIfNeeded": {"min_height": 1200, "min_width": 1200},
    "Affine": {"rotate": [-30, 30], "scale": [0.8, 1.2]},
}
# These need boxes, floats or grey.
LEFT_OUT = {"BBoxSafeRandomCrop", "RandomSizedBBoxSafeCrop", "FromFloat", "ToRGB"}


def ratio(name: str, file: Path, folder: Path) -> float:
    arguments = ARGUMENTS.get(name, {}) | {"p": 1}
    pipeline = folder / "stage.json"
    pipeline.write_text(json.dumps([{"type": f"albumentations.{name}", **arguments}]))
    with warnings.catch_warnings(action="ignore"):
        transform = getattr(A, name)(**arguments)
    image = cv2.imread(str(file), cv2.IMREAD_COLOR_RGB)

    def theirs(count: int) -> float:
        return milliseconds_per_sample(lambda each: transform(image=each), image, count)

    count = min(400, max(12, round(40 / theirs(3))))
    return statistics.median(
        theirs(count) / numbers_from("bench_engine", folder, pipeline, file, count)[0]
        for _ in range(3)
    )


def run(folder: Path) -> None:
    settle()
    print("Each transform against Albumentations (goal 0.9x): 640×480, 1920×1080")
    listed = json.loads(subprocess.check_output([BIN / "auglens", "list", "--json"]))
    files = [photo(folder, size) for size in SIZES[:2]]
    for schema in listed:
        library, name = schema["type"].split(".")
        if library == "albumentations" and not schema["container"] and name not in LEFT_OUT:
            report(name, "  ".join(f"{ratio(name, file, folder):6.1f}x" for file in files))
