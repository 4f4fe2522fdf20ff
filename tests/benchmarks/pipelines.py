"""Whole pipelines through Python against the same steps in other libraries, on one thread."""

import contextlib
import functools
import itertools
import os
import random
import runpy
import statistics
import subprocess
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import auglens
import numpy as np

from benchmarks import transforms
from benchmarks.common import (
    PEERS_FOLDER,
    SIZES,
    exported,
    loaded,
    photographs,
    preset,
    report,
    settle,
    side_by_side,
)
from benchmarks.peers import PEERS
from support import mmpose0

ROUNDS = 5


def start(peer: str, name: str, size: tuple[int, int], folder: Path) -> subprocess.Popen[str]:
    path = os.environ["PYTHONPATH"].split(os.pathsep)
    path += [str(PEERS_FOLDER)] if peer in ("AlbumentationsX", "Kornia", "DALI") else []
    quiet = {
        "ALBUMENTATIONS_OFFLINE": "1",
        "ALBUMENTATIONS_NO_TELEMETRY": "1",
        "OMP_NUM_THREADS": "1",
    }
    return subprocess.Popen(
        [sys.executable, "-m", "benchmarks.peers", peer, name, *map(str, size), str(folder)],
        env=os.environ | quiet | {"PYTHONPATH": os.pathsep.join(path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def one_round(process: subprocess.Popen[str], seconds: float) -> float:
    """NaN for a peer that does not run here; it has printed why."""
    assert process.stdin and process.stdout
    with contextlib.suppress(BrokenPipeError):
        os.write(process.stdin.fileno(), f"{seconds}\n".encode())
    return float(process.stdout.readline() or "nan")


def against_peers(name: str, size: tuple[int, int], folder: Path) -> float:
    with contextlib.ExitStack() as stack:
        processes = [stack.enter_context(start(peer, name, size, folder)) for peer in PEERS]
        for process in processes:
            one_round(process, 0.05)
        rounds = [[one_round(process, 0.3) for process in processes] for _ in range(ROUNDS)]
    own, *others = map(statistics.median, zip(*rounds, strict=True))
    ratio = float(np.nanmin(others) / own)
    times = ", ".join(
        f"{peer} {time:.2f}" for peer, time in zip(PEERS, [own, *others], strict=True)
    )
    report(f"{size[0]}×{size[1]} {name}", f"{ratio:4.1f}x ({times} ms)")
    return ratio


def pose_in_numpy(folder: Path) -> Callable[[Any], object]:
    """mmpose's own classes, then Kneron's two stages, which have no package."""
    listed = runpy.run_path(str(exported(preset("pose"), "kneron", folder)))["train_pipeline"]
    with warnings.catch_warnings(action="ignore"):  # mmpose takes OneOf for a spatial stage
        compose = mmpose0.transforms.Compose(
            [each for each in listed if each["type"] in ("PhotometricDistortion", "Albumentation")]
        )

    def run(image: Any) -> object:
        pixels = compose({"img": image})["img"]
        return np.ascontiguousarray(pixels.transpose(2, 0, 1), np.float32) / 256 - 0.5

    return run


def ratio_on(
    size: tuple[int, int], ours: auglens.Pipeline, theirs: Callable[[Any], object], seconds: float
) -> float:
    images = itertools.cycle(photographs(size))
    return side_by_side(lambda: ours(image=next(images)), lambda: theirs(next(images)), seconds)


def run(folder: Path) -> None:
    print("Against the fastest peer (goal: geometric mean 4x, none under 2.5x)")
    for size in SIZES[:2]:
        ratios = [against_peers(name, size, folder) for name in ("classify", "detect", "segment")]
        report(f"{size[0]}×{size[1]} geometric mean", f"{statistics.geometric_mean(ratios):4.1f}x")
    settle()
    print("pose against NumPy and Albumentations (goal 10x)")
    for size in SIZES[:2]:
        report(
            f"{size[0]}×{size[1]}",
            f"{ratio_on(size, auglens.load(preset('pose')), pose_in_numpy(folder), 0.8):4.1f}x",
        )


def tensor_from(transform: Any, image: Any) -> object:
    return transform(image=image)["image"].contiguous()


def run_random(folder: Path) -> None:
    """Three to six transforms with their defaults, then the usual end."""
    settle()
    print("Seeded random pipelines against Albumentations, 640×480 (goal: geometric mean 2.5x)")
    unfit = (
        *transforms.NEED_BOXES,
        "MaskIfExists",
        "Float",
        "Normalize",
        "ToTensorV2",
        "ToRGB",
        "NoOp",
    )
    pool = [
        each
        for each in transforms.listed()
        if each["type"].startswith("albu") and not each["type"].endswith(unfit)
    ]
    ratios: list[float] = []
    for seed in range(40):
        chance = random.Random(seed)
        picked = chance.sample(pool, chance.randint(3, 6))
        stages = [
            {"type": each["type"], **transforms.arguments_for(each), "p": chance.choice([0.5, 1])}
            for each in picked
        ]
        stages += [{"type": "albumentations.Normalize"}, {"type": "albumentations.ToTensorV2"}]
        # One that crops more than an earlier stage has left cannot run on either side.
        with (
            warnings.catch_warnings(action="ignore"),
            contextlib.suppress(auglens.Error, subprocess.CalledProcessError),
        ):
            ours = loaded(stages, folder)
            theirs = runpy.run_path(
                str(exported(folder / "stages.json", "albumentations", folder))
            )["transform"]
            ratios.append(ratio_on(SIZES[0], ours, functools.partial(tensor_from, theirs), 0.12))
            report(
                ", ".join(each["type"].split(".")[1] for each in picked)[:48], f"{ratios[-1]:4.1f}x"
            )
    report(f"geometric mean of {len(ratios)}", f"{statistics.geometric_mean(ratios):4.1f}x")
