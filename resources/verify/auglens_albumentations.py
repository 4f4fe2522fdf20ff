"""How verification loads, records and runs Albumentations."""

from __future__ import annotations

import os
import runpy
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

os.environ.update(NO_ALBUMENTATIONS_UPDATE="1", ALBUMENTATIONS_OFFLINE="1")

import albumentations as A
import cv2
import numpy as np
from auglens_recorders import NumpyRecorder, PythonRecorder, Tape

NAME = f"Albumentations {A.__version__}, OpenCV {cv2.__version__}"
THROUGH_HSV = ("ColorJitter", "HueSaturationValue")
WARPS = ("Affine", "Rotate", "Perspective", "Distortion", "ElasticTransform")


class SeedRecorder(NumpyRecorder):
    """For transforms that draw a seed, and make their noise with a generator of their own."""

    def integers(self, low: int, high: Any, size: int | None = None, dtype: Any = int) -> Any:
        is_seed = np.ndim(high) == 0 and high == 2**32 - 1
        return self.noise() if is_seed else super().integers(low, high, size, dtype)


class PixelRecorder(NumpyRecorder):
    def choice(self, options: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        return self.noise().distinct(options, size)


RECORDERS = {
    **dict.fromkeys(["CoarseDropout", "GridDropout", "Erasing", "ISONoise"], SeedRecorder),
    "SaltAndPepper": PixelRecorder,
}


def record(transform: Any, seed: int) -> Tape:
    """Makes one transform draw onto a new tape."""
    tape = Tape()
    transform.py_random = PythonRecorder(seed, tape)
    transform.random_generator = RECORDERS.get(type(transform).__name__, NumpyRecorder)(seed, tape)
    return tape


def is_container(transform: Any) -> bool:
    return isinstance(transform, A.BaseCompose)


def walk(transform: Any) -> Iterator[Any]:
    """Parents before their children."""
    yield transform
    for child in transform.transforms if is_container(transform) else []:
        yield from walk(child)


def load(file: Path, own_types: Any = (), own_names: Any = ()) -> Any:
    """What is the user's own does nothing here."""
    for name in own_types:
        A.core.serialization.SERIALIZABLE_REGISTRY[name] = lambda *_, **__: A.NoOp()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", "ShiftScaleRotate is a special case")  # given always
        if file.suffix != ".py":
            return A.load(file, data_format=file.suffix[1:])
        functions = dict.fromkeys(own_names, unchanged)
        return runpy.run_path(str(file), functions)["transform"]


def unchanged(value: Any, **_: Any) -> Any:
    return value


def inputs_of(pipeline: Any, leaves: list[Any], image: Any) -> dict[int, tuple[Any, Any]]:
    """Runs the whole pipeline; for each leaf that ran, by its id(), what it got and made."""
    seen = {}

    def watch(leaf: Any) -> None:
        def apply(given: Any, **params: Any) -> Any:
            kept = np.array(given)
            result = leaf.apply(given, **params)
            seen[id(leaf)] = (kept, np.array(np.asarray(result)))
            return result

        leaf._key2func["image"] = apply

    labels: dict[str, Any] = {}
    for name, processor in pipeline.processors.items():
        labels.update({key: [] for key in [name, *(processor.params.label_fields or [])]})
    if any(isinstance(leaf, A.CropNonEmptyMaskIfExists) for leaf in leaves):
        labels["mask"] = np.zeros(image.shape[:2], np.uint8)
    for leaf in leaves:
        watch(leaf)
    pipeline(image=image.copy(), **labels)
    for leaf in leaves:
        leaf._key2func["image"] = leaf.apply
    return seen


def run(leaf: Any, image: Any) -> Any:
    """Whatever its probability is."""
    labels = {"bboxes": np.zeros((0, 4))}
    if isinstance(leaf, A.CropNonEmptyMaskIfExists):
        labels["mask"] = np.zeros(image.shape[:2], np.uint8)
    return np.asarray(leaf(image=image.copy(), **labels, force_apply=True)["image"])


def run_recorded(leaf: Any, image: Any, seed: int) -> tuple[Any, Tape]:
    generators = leaf.py_random, leaf.random_generator
    tape = record(leaf, seed)
    result = run(leaf, image)
    leaf.py_random, leaf.random_generator = generators
    return result, tape


def as_previewed(stage: dict[str, Any], leaf: Any, image: Any) -> tuple[list[Any], Any]:
    """The stages that stand for run() in AugLens, and their input."""
    forced = {**stage, "args": {**stage["args"], "p": 1}}
    root = {"type": "albumentations.Compose", "bbox_params": {"format": "coco"}, "stages": [forced]}
    return [root], image


def allowed_levels(name: str, source: Any) -> int:
    if name.endswith(THROUGH_HSV) and source.shape[1] % 64:
        return 4
    return 10 if name.endswith(WARPS) and cv2.__version__.startswith("4.") else 1


def remark(leaf: Any, image: Any, seed: int, result: Any) -> str:
    return ""
