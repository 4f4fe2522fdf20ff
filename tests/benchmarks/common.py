"""Inputs and output that the groups share."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import auglens
import cv2
import numpy as np
import torch

from support import BIN, PRESETS, SAMPLES

PEERS_FOLDER = Path(sys.prefix) / "peers"
SIZES = [(640, 480), (1920, 1080), (4000, 3000)]


def preset(name: str) -> Path:
    return PRESETS / f"{name}.auglens.yaml"


def photo(folder: Path, size: tuple[int, int]) -> Path:
    (folder / str(size[0])).mkdir(exist_ok=True)
    file = folder / str(size[0]) / "photo.jpg"
    cv2.imwrite(str(file), cv2.resize(cv2.imread(str(SAMPLES / "coffee.jpg")), size))
    return file


def photographs(size: tuple[int, int]) -> list[Any]:
    """The samples at that size, decoded."""
    files = sorted(SAMPLES.glob("*.jpg"))
    return [cv2.resize(cv2.imread(str(file), cv2.IMREAD_COLOR_RGB), size) for file in files]


def loaded(stages: list[Any], folder: Path, **given: Any) -> auglens.Pipeline:
    (folder / "stages.json").write_text(json.dumps({"input": given, "stages": stages}))
    return auglens.load(folder / "stages.json")


def exported(pipeline: Path, library: str, folder: Path) -> Path:
    file = folder / f"{pipeline.name.split('.')[0]}_{library}.py"
    command = [BIN / "auglens", "export", pipeline, "--to", library, "--out", file, "--force"]
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return file


def settle() -> None:
    """Puts the Python side on one thread, with its allocator warm."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    # Freeing a large block makes glibc keep later ones, as in a long training run. Without this,
    # NumPy spends most of its time on page faults, which would flatter us.
    np.ones(30 << 20, np.uint8)


def milliseconds_per_call(call: Callable[[], object], seconds: float) -> float:
    start = time.perf_counter()
    count = 0
    while count == 0 or time.perf_counter() - start < seconds:
        call()
        count += 1
    return (time.perf_counter() - start) * 1000 / count


def side_by_side(
    ours: Callable[[], object], theirs: Callable[[], object], seconds: float = 0.02
) -> float:
    """Their median time over ours, in alternating rounds after one that warms both."""
    rounds = [
        (milliseconds_per_call(ours, seconds), milliseconds_per_call(theirs, seconds))
        for _ in range(4)
    ]
    own, other = map(statistics.median, zip(*rounds[1:], strict=True))
    return float(other / own)


def labelled_photo(folder: Path, size: tuple[int, int]) -> Path:
    """A data set of that photo with 20 outlined objects."""
    file = photo(folder, size)
    corners = [(0.02 * n, 0.1 * (n % 7)) for n in range(20)]
    rows = [
        f"{n % 5} {x} {y} {x + 0.4} {y + 0.1} {x + 0.2} {y + 0.3}"
        for n, (x, y) in enumerate(corners)
    ]
    file.with_suffix(".txt").write_text("\n".join(rows))
    return file.parent


def environment(folder: Path) -> dict[str, str]:
    """Keeps the window off the screen and away from the user's settings."""
    return os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(folder)}


def numbers_from(program: str, folder: Path, *arguments: object) -> list[float]:
    command = [str(BIN / program), *map(str, arguments)]
    done = subprocess.run(
        command, env=environment(folder), capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise RuntimeError(f"{program} failed: {done.stderr}")
    return [float(word) for word in done.stdout.split()]


def report(what: str, result: str) -> None:
    print(f"  {what:<48} {result}", flush=True)
