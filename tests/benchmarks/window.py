"""How long the window keeps its user waiting."""

import statistics
import subprocess
import time
from pathlib import Path

from benchmarks.common import (
    SIZES,
    environment,
    labelled_photo,
    numbers_from,
    photo,
    preset,
    report,
)
from support import BIN

DRAGS = [
    ("pose", "PhotometricDistortion", "saturation_range"),
    ("classify", "RandomResizedCrop", "scale"),
    ("classify", "ColorJitter", "hue"),
    ("detect", "Affine", "scale"),
    ("segment", "RandomScale", "scale_limit"),
    ("imagenet", "RandomResizedCrop", "crop_ratio_range"),
    ("yolo", "RandomPerspective", "scale"),
]


def seconds_to_first_picture(folder: Path, *arguments: Path) -> float:
    logging = {"QT_LOGGING_RULES": "auglens.timing.debug=true", "QT_FORCE_STDERR_LOGGING": "1"}
    start = time.perf_counter()
    with subprocess.Popen(
        [BIN / "auglens", *arguments], env=environment(folder) | logging, stderr=subprocess.PIPE
    ) as process:
        if not any(b"first picture" in line for line in process.stderr or []):
            raise RuntimeError("the window closed without showing a picture")
        taken = time.perf_counter() - start
        process.kill()
    return taken


def run(folder: Path) -> None:
    print("Start to first picture (goal 0.5 s)")
    for what, arguments in [("the samples", []), ("4000×3000 JPEG", [photo(folder, SIZES[-1])])]:
        times = [seconds_to_first_picture(folder, *arguments) for _ in range(7)]
        report(what, f"{statistics.median(times):.2f} s")

    print("Slider to paint (goal p95 16 ms, and 50 ms at 12 MP)")
    for size in SIZES:
        for drag in DRAGS:
            time_drag(folder, size, *drag)
    print("Slider to the last of 16 variations (goal p95 50 ms)")
    for drag in DRAGS:
        time_drag(folder, SIZES[0], *drag, "variations")


def time_drag(folder: Path, size: tuple[int, int], name: str, *target: str) -> None:
    dataset = (photo if name in ("pose", "classify", "imagenet") else labelled_photo)(folder, size)
    times = numbers_from("bench_window", folder, preset(name), dataset, *target)
    p95 = statistics.quantiles(times, n=20)[-1]
    report(
        f"{size[0]}×{size[1]} {name} {target[1]}",
        f"p95 {p95:5.1f} ms, median {statistics.median(times):5.1f} ms",
    )
