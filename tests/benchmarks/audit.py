"""An audit against the loop over Albumentations that it replaces, both on all cores."""

import multiprocessing
import os
import runpy
import time
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from benchmarks.common import SIZES, exported, photographs, preset, report, settle
from benchmarks.datasets import measured
from support import BIN

IMAGES = 2000
DRAWS = 2


def write_set(folder: Path, count: int) -> Path:
    """YOLO, with 7 boxes in each picture."""
    folder.mkdir()
    for number, image in enumerate(photographs(SIZES[0])):
        cv2.imwrite(str(folder / f"{number}.jpg"), image[..., ::-1])
    for number in range(count):
        if number >= 6:
            os.link(folder / f"{number % 6}.jpg", folder / f"{number}.jpg")
        rows = np.random.default_rng(number).uniform(
            [0.2, 0.2, 0.02, 0.02], [0.8, 0.8, 0.4, 0.4], (7, 4)
        )
        np.savetxt(folder / f"{number}.txt", np.c_[np.arange(7), rows], "%g")
    return folder


def loop(export: Path, files: list[Path], ready: Any) -> None:
    settle()
    transform = runpy.run_path(str(export))["transform"]
    ready.wait()
    for file in files:
        image = cv2.imread(str(file), cv2.IMREAD_COLOR_RGB)
        rows = np.loadtxt(file.with_suffix(".txt"))
        boxes = np.c_[rows[:, 1:3] - rows[:, 3:] / 2, rows[:, 1:3] + rows[:, 3:] / 2] * (
            SIZES[0] * 2
        )
        for _ in range(DRAWS):
            transform(image=image, bboxes=boxes, labels=rows[:, 0])


def seconds_in_albumentations(data: Path, folder: Path) -> float:
    """Without the time that its processes take to start."""
    context = multiprocessing.get_context("spawn")
    files, cores = sorted(data.glob("*.jpg")), os.cpu_count() or 1
    export, ready = exported(preset("detect"), "albumentations", folder), context.Barrier(cores + 1)
    workers = [
        context.Process(target=loop, args=(export, files[n::cores], ready)) for n in range(cores)
    ]
    for worker in workers:
        worker.start()
    ready.wait()
    start = time.perf_counter()
    for worker in workers:
        worker.join()
    return time.perf_counter() - start


def run(folder: Path) -> None:
    print(f"Audit of detect, {IMAGES} JPEGs of 640×480 with {DRAWS} draws, against Albumentations")
    data, tenth = write_set(folder / "set", IMAGES), write_set(folder / "tenth", IMAGES // 10)
    theirs = seconds_in_albumentations(data, folder)
    command = [BIN / "auglens", "audit", preset("detect"), "--draws", DRAWS]
    for title, options in [("labels only (goal 50x)", ["--labels-only"]), ("full (goal 2x)", [])]:
        _, seconds, megabytes = measured(folder, *command, data, *options)
        _, _, fewer = measured(folder, *command, tenth, *options)
        report(
            title,
            f"{theirs / seconds:4.1f}x ({seconds:.2f} s); "
            f"{megabytes:.0f} MB, and {fewer:.0f} MB for a tenth",
        )
