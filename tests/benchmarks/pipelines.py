"""Whole pipelines against the same steps in Python, on one thread."""

import runpy
import statistics
import subprocess
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from benchmarks.common import SIZES, numbers_from, photo, preset, report
from support import BIN, mmpose0

Pipeline = Callable[[Any], object]


def exported(name: str, library: str, folder: Path) -> dict[str, Any]:
    file = folder / f"{name}.py"
    command = [BIN / "auglens", "export", preset(name), "--to", library, "--out", file]
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return runpy.run_path(str(file))


def pose_in_numpy(folder: Path) -> Pipeline:
    """mmpose's own classes, then Kneron's two stages, which have no package."""
    wanted = ("PhotometricDistortion", "Albumentation")
    stages = [
        each
        for each in exported("pose", "kneron", folder)["train_pipeline"]
        if each["type"] in wanted
    ]
    with warnings.catch_warnings(action="ignore"):  # mmpose takes OneOf for a spatial stage
        compose = mmpose0.transforms.Compose(stages)

    def run(image: Any) -> object:
        pixels = compose({"img": image})["img"]
        return np.ascontiguousarray(pixels.transpose(2, 0, 1), np.float32) / 256 - 0.5

    return run


def in_albumentations(name: str, folder: Path) -> Pipeline:
    transform = exported(name, "albumentations", folder)["transform"]
    return lambda image: transform(image=image)


def milliseconds_per_sample(pipeline: Pipeline, image: Any, count: int) -> float:
    start = time.perf_counter()
    for _ in range(count):
        pipeline(image)
    return (time.perf_counter() - start) * 1000 / count


def settle() -> None:
    """Puts the Python side on one thread, with its allocator warm."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    # Freeing a large block makes glibc keep later ones, as in a long training run. Without this,
    # NumPy spends most of its time on page faults, which would flatter us.
    np.ones(30 << 20, np.uint8)


def run(folder: Path) -> None:
    settle()
    for name, title, pipeline in [
        ("pose", "NumPy (goal 8x)", pose_in_numpy(folder)),
        ("classify", "Albumentations", in_albumentations("classify", folder)),
    ]:
        print(f"{name} against {title}, per sample on one thread")
        for size, count in zip(SIZES[:2], (300, 60), strict=True):
            file = photo(folder, size)
            image = cv2.imread(str(file), cv2.IMREAD_COLOR_RGB)
            rounds = [
                (
                    numbers_from("bench_engine", folder, preset(name), file, count)[0],
                    milliseconds_per_sample(pipeline, image, count),
                )
                for _ in range(5)
            ]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            report(
                f"{size[0]}×{size[1]}",
                f"{theirs / ours:4.1f}x ({ours:.2f} against {theirs:.2f} ms)",
            )
