"""Asks AugLens for its side of a comparison."""

from __future__ import annotations

import importlib
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np


def write_picture(folder: Path, image: Any) -> None:
    if image.shape[2:] != (4,):
        np.save(folder / "input.npy", image)
        return
    # An array has one or three channels. Each library brings one of these two.
    if "cv2" in sys.modules:
        sys.modules["cv2"].imwrite(str(folder / "input.png"), image[..., [2, 1, 0, 3]])
    else:
        importlib.import_module("PIL.Image").fromarray(image).save(folder / "input.png")


def traced(program: str, data: Path, pipeline: Any, replay: Any) -> Any:
    """What the pipeline makes of the image in `data`; None if a stage is not previewed."""
    folder = data.parent
    (folder / "stages.json").write_text(json.dumps(pipeline))
    (folder / "draws.json").write_text(json.dumps(replay))
    options = ["--replay", folder / "draws.json", "--channel-axis", "last", "--out", folder / "out"]
    command = [program, "trace", folder / "stages.json", data, "--json", *options]
    done = subprocess.run(list(map(str, command)), capture_output=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.decode(errors="replace").strip())
    is_previewed = all(stage["previewed"] for stage in json.loads(done.stdout)["stages"])
    return np.load(folder / "out" / "image.npy") if is_previewed else None
