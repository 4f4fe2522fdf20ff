"""Batches of 64 against Kornia on the same device, from decoded pictures in host memory."""

import functools
import sys
import warnings
from pathlib import Path
from typing import Any

import auglens
import numpy as np
import torch

from benchmarks.common import PEERS_FOLDER, SIZES, photographs, preset, report, side_by_side
from benchmarks.peers import in_kornia, kornia_chain, labels_for

CORES = torch.get_num_threads()


def ratio(name: str, device: str) -> float:
    images = (photographs(SIZES[0]) * 11)[:64]
    labels = [labels_for(name, image) for image in images]
    columns: dict[str, Any] = {key: [each[key] for each in labels] for key in labels[0]}
    ours = functools.partial(
        auglens.load(preset(name)).batch, image=images, device=device, **columns
    )
    chain, stacked = kornia_chain(name), torch.from_numpy(np.stack(images))
    place = "cuda" if device == "cuda" else "cpu"
    # Reading a value waits for the device.
    return side_by_side(
        lambda: ours()["image"][0, 0, 0, 0].item(),
        lambda: in_kornia(chain, stacked.to(place), labels)[0, 0, 0, 0].item(),
    )


def run(folder: Path) -> None:
    sys.path.append(str(PEERS_FOLDER))
    torch.set_num_threads(CORES)
    print("Batches of 64 at 640×480 against Kornia, on all cores (goal 2x)")
    for device in ["torch:cpu", *(["cuda"] if torch.cuda.is_available() else [])]:
        for name in ("classify", "detect", "segment"):
            with warnings.catch_warnings(action="ignore"):
                report(f"{device} {name}", f"{ratio(name, device):4.1f}x")
