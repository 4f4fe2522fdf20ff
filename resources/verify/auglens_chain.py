"""Runs stages that share NumPy's and Python's generators, with a tape for each stage."""

from __future__ import annotations

import contextlib
import copy
import importlib
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any
from unittest import mock

import numpy as np
from auglens_recorders import NumpyRecorder, PythonRecorder, Tape

MOSAIC_DRAWS = ("top_right", "bottom_left", "bottom_right")


@dataclass
class Scene:
    """An image with its labels, in pixels."""

    image: Any
    boxes: Any
    keypoints: Any
    """For each box, rows of x, y and visibility."""
    mask: Any = None
    polygons: Any = None


FLIP_INDICES = [0, *(index + 1 if index % 2 else index - 1 for index in range(1, 17))]
KEYPOINT_NAMES = ["nose"] + [
    f"{side}_{part}"
    for part in ("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")
    for side in ("left", "right")
]


def scene_on(image: Any, shares: Any = ((0.27, 0.13, 0.71, 0.88),)) -> Scene:
    """Made-up people with COCO's keypoints, in boxes that are given as shares of the image."""
    boxes = np.array(shares) * np.tile(image.shape[1::-1], 2)
    places = np.array([((7 * index % 17 + 0.6) / 18, (index + 0.7) / 18) for index in range(17)])
    points = boxes[:, None, :2] + places * (boxes[:, None, 2:] - boxes[:, None, :2])
    return Scene(image, boxes, np.dstack([points, np.full(points.shape[:2], 2)]))


def coco_of(scenes: dict[str, Scene]) -> dict[str, Any]:
    """The scenes' labels, by the names of their files."""
    annotations: list[Any] = []
    for number, scene in enumerate(scenes.values()):
        for index, box in enumerate(scene.boxes):
            outline = [] if scene.polygons is None else [scene.polygons[index].ravel().tolist()]
            annotations.append(
                {
                    "id": len(annotations),
                    "image_id": number,
                    "category_id": 1,
                    "bbox": [*box[:2], *(box[2:] - box[:2])],
                    "keypoints": scene.keypoints[index].ravel().tolist(),
                    "segmentation": outline,
                }
            )
    return {
        "images": [{"id": number, "file_name": name} for number, name in enumerate(scenes)],
        "categories": [{"id": 1, "name": "person", "keypoints": KEYPOINT_NAMES}],
        "annotations": annotations,
    }


class GlobalRecorder(NumpyRecorder):
    """For the functions of numpy.random, as the toolboxes call them."""

    def uniform(self, low: float = 0, high: float = 1, size: Any = None) -> Any:
        if size is None or np.size(size) > 2:
            return super().uniform(low, high, size)
        return np.reshape([self.uniform(low, high) for _ in range(np.prod(size))], size)

    def rand(self, *shape: int) -> Any:
        return self.uniform(size=shape or None)

    def randn(self) -> Any:
        return self.normal(0, 1)

    def normal(self, loc: Any, scale: Any, size: Any = ()) -> Any:
        if np.size(size) > 2:
            return self.noise().normal(loc, scale, size)
        return super().normal(loc, scale, size)

    def randint(self, low: Any, high: Any = None, size: int | None = None) -> Any:
        if size is not None:
            return np.array([self.randint(low, high) for _ in range(size)])
        return super().randint(int(low), None if high is None else int(high))

    def choice(self, options: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        if isinstance(options, int):
            return super().choice(options, size, replace, p)
        if size is not None:
            return np.array([self.choice(options) for _ in range(size)])
        if p is None:
            return options[self.randint(len(options))]
        if options[-1] is None:  # a flip: whether, and then which
            if self.uniform() >= 1 - p[-1]:
                return None
            options, p = options[:-1], np.divide(p[:-1], sum(p[:-1]))
            if len(options) == 1:
                return options[0]
        return options[super().choice(len(options), p=p)]

    def beta(self, a: float, b: float) -> Any:
        return importlib.import_module("scipy.stats").beta.ppf(self.uniform(), a, b)

    def permutation(self, count: int) -> Any:
        return super().choice(count, size=count, replace=False)


@contextlib.contextmanager
def drawing_onto(tape: Tape, seed: int) -> Iterator[None]:
    ours, python = GlobalRecorder(seed, tape), PythonRecorder(seed, tape)
    names = ("uniform", "rand", "randn", "normal", "randint", "choice", "beta", "permutation")
    calls = {name: getattr(ours, name) for name in names}
    truncated = importlib.import_module("scipy.stats").truncnorm
    with (
        mock.patch.multiple(np.random, **calls, random=ours.rand, random_sample=ours.rand),
        mock.patch.multiple(random, random=python.random, uniform=python.uniform),
        mock.patch.object(
            truncated, "rvs", lambda low, high, size: truncated.ppf(ours.rand(*size), low, high)
        ),
    ):
        yield


@dataclass
class Visit:
    before: Any
    after: Any
    milliseconds: float


@dataclass
class Run:
    """One sample's way through a chain. `partner` is what every mixing stage is given."""

    seed: int
    scene: Scene
    partner: Scene
    role: str = ""
    tapes: dict[str, Tape] = field(default_factory=dict)
    visits: dict[str, Visit] = field(default_factory=dict)

    def next_seed(self) -> int:
        return self.seed * 1000 + len(self.tapes)

    def replay(self, partner_index: int = 0) -> dict[str, Any]:
        draws = dict.fromkeys([*MOSAIC_DRAWS, "partner"], partner_index) | {"person": 0}
        return {
            "stages": [
                {"id": name, "quantiles": list(tape), "draws": draws}
                for name, tape in self.tapes.items()
            ]
        }


class Chain:
    """A library's stages, each under its id in AugLens."""

    def __init__(self) -> None:
        self.steps: list[tuple[dict[str, Any], Callable[[Any], Any]]] = []
        self.current: Run

    def sample_of(self, scene: Scene) -> dict[str, Any]:
        raise NotImplementedError

    def watched(self, stage: dict[str, Any], call: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def step(sample: Any) -> Any:
            run = self.current
            before = np.array(np.asarray(sample["img"]))
            tape = run.tapes[run.role + stage["id"]] = Tape()
            with drawing_onto(tape, run.next_seed()):
                start = time.perf_counter()
                sample = call(sample)
                taken = 1000 * (time.perf_counter() - start)
            after = None if sample is None else np.array(np.asarray(sample["img"]))
            run.visits[run.role + stage["id"]] = Visit(before, after, taken)
            return sample

        return step

    def record_albumentations(self, stage: dict[str, Any], composed: Any) -> None:
        library = importlib.import_module("auglens_albumentations")
        run = self.current
        for inner, transform in zip(walk(stage["stages"]), list(library.walk(composed))[1:]):  # noqa: B905 (3.9)
            run.tapes[run.role + inner["id"]] = library.record(transform, run.next_seed())

    def partners(self, stage: dict[str, Any], is_mixed_too: bool) -> list[Any]:
        """They have been through the stages before this one, or those before any that mixes."""
        run = self.current
        ends = [
            index
            for index, (each, _) in enumerate(self.steps)
            if (
                each is stage
                if is_mixed_too
                else "Mosaic" in each["type"] or "MixUp" in each["type"]
            )
        ]
        made = []
        for draw in MOSAIC_DRAWS if "Mosaic" in stage["type"] else ["partner"]:
            role = f"{run.role}{stage['id']}/{draw}/"
            made.append(self.run(Run(run.seed, run.partner, run.partner, role, run.tapes), ends[0]))
        self.current = run
        return made

    def run(self, run: Run, end: int | None = None) -> Any:
        """None if a stage has dropped the sample."""
        self.current = run
        sample = self.sample_of(copy.deepcopy(run.scene))
        for _, step in self.steps[:end]:
            sample = None if sample is None else step(sample)
        return sample


def walk(stages: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for stage in stages:
        yield stage
        yield from walk(stage.get("stages", []))
