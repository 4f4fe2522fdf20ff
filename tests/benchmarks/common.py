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
    (folder / str(size[0])).mkdir(exist_ok=True)
    file = folder / str(size[0]) / "photo.jpg"
    cv2.imwrite(str(file), cv2.resize(cv2.imread(str(SAMPLES / "coffee.jpg")), size))
    return file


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
