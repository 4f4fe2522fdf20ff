"""Inputs and output that the groups share."""

import os
import subprocess
from pathlib import Path

import cv2

from support import BIN, PRESETS, SAMPLES

SIZES = [(640, 480), (1920, 1080), (4000, 3000)]


def preset(name: str) -> Path:
    return PRESETS / f"{name}.auglens.yaml"


def photo(folder: Path, size: tuple[int, int]) -> Path:
    file = folder / f"{size[0]}x{size[1]}.jpg"
    cv2.imwrite(str(file), cv2.resize(cv2.imread(str(SAMPLES / "coffee.jpg")), size))
    return file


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
