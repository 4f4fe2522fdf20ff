"""Builds a pipeline in its real library and runs it, recording each stage's random calls."""

import warnings
from unittest import mock

import albumentations as A
import cv2
import numpy as np
import torch
from auglens_albumentations import record
from auglens_albumentations import walk as walk_albumentations
from auglens_chain import walk
from auglens_recorders import NumpyRecorder, Tape
from auglens_torchvision import Recorder
from auglens_torchvision import walk as walk_torchvision
from torchvision import tv_tensors
from torchvision.transforms import v2

from support import mmpose0


def record_albumentations(transforms, ids, seed):
    pairs = enumerate(zip(transforms, ids, strict=True))
    return {name: record(transform, seed * 1000 + place) for place, (transform, name) in pairs}


def no_labels(transform, image):
    """What a pipeline that expects labels gets for an image without any."""
    boxes = {"bboxes": []} if "bboxes" in getattr(transform, "processors", {}) else {}
    needs_mask = any(
        isinstance(each, A.CropNonEmptyMaskIfExists) for each in walk_albumentations(transform)
    )
    return boxes | ({"mask": np.zeros(image.shape[:2], np.uint8)} if needs_mask else {})


def as_replay(tapes):
    return {"stages": [{"id": name, "quantiles": list(tape)} for name, tape in tapes.items()]}


class Albumentations:
    def __init__(self, stage):
        self.transform = self.build(stage)
        self.ids = [each["id"] for each in walk([stage])]

    def build(self, stage):
        children = (
            {"transforms": [self.build(each) for each in stage["stages"]]}
            if "stages" in stage
            else {}
        )
        with warnings.catch_warnings(action="ignore"):
            return getattr(A, stage["type"].split(".")[1])(**children, **stage.get("args", {}))

    def run(self, seed, image, **labels):
        tapes = record_albumentations(walk_albumentations(self.transform), self.ids, seed)
        with warnings.catch_warnings(action="ignore"):
            result = self.transform(image=image.copy(), **no_labels(self.transform, image) | labels)
        return result | {"image": np.asarray(result["image"])}, as_replay(tapes)


def run_torchvision(transform, ids, seed, run):
    """`ids` are those of the last transforms of the walk."""
    recorder = Recorder(list(walk_torchvision(transform))[-len(ids) :], seed)
    with recorder, warnings.catch_warnings(action="ignore"):
        return run(), as_replay(dict(zip(ids, recorder.tapes, strict=True)))


class Torchvision:
    def __init__(self, stage):
        self.transform = self.build(stage)
        self.ids = [each["id"] for each in walk([stage])]

    def value(self, name, value):
        if isinstance(value, dict):
            return {
                getattr(tv_tensors, kind, kind): self.value(name, each)
                for kind, each in value.items()
            }
        if name == "dtype" and value:
            return getattr(torch, value)
        return v2.AutoAugmentPolicy(value) if name == "policy" else value

    def build(self, stage):
        args = {name: self.value(name, value) for name, value in stage["args"].items()}
        if "stages" in stage:
            args["transforms"] = [self.build(each) for each in stage["stages"]]
        with warnings.catch_warnings(action="ignore"):
            return getattr(v2, stage["type"].split(".")[1])(**args)

    def run(self, seed, image, **target):
        kinds = {type(each) for each in walk_torchvision(self.transform)}
        given = v2.functional.to_image(image.copy())
        if v2.PILToTensor in kinds:
            given = v2.functional.to_pil_image(image)
        elif v2.ToTensor in kinds and v2.ToPILImage not in kinds:
            given = image.copy()
        if not target and kinds & {v2.RandomIoUCrop, v2.SanitizeBoundingBoxes}:
            boxes = tv_tensors.BoundingBoxes(
                torch.zeros(0, 4), format="XYXY", canvas_size=image.shape[:2]
            )
            target = {"boxes": boxes, "labels": torch.zeros(0)}
        (result, target), replay = run_torchvision(
            self.transform, self.ids, seed, lambda: self.transform(given, target)
        )
        return target | {"image": np.asarray(result)}, replay


class Mmpose:
    def __init__(self, stage, folder):
        self.stages = list(walk([stage]))
        self.compose = mmpose0.transforms.Compose([self.config(stage)])
        self.file = folder / "loaded.png"

    def config(self, stage):
        config = {"type": stage["type"].split(".")[1], **stage.get("args", {})}
        if "stages" in stage:
            config["transforms"] = [self.config(each) for each in stage["stages"]]
        return config

    def record(self, transform, stages, seed):
        """Yields the tapes of the Albumentations stages that `transform` holds."""
        next(stages)
        if hasattr(transform, "aug"):
            inner = list(walk_albumentations(transform.aug))[1:]
            yield from record_albumentations(
                inner, [next(stages)["id"] for _ in inner], seed
            ).items()
        else:
            for child in getattr(transform, "transforms", []):
                yield from self.record(child, stages, seed)

    def run(self, seed, image):
        tapes = dict(self.record(self.compose.transforms[0], iter(self.stages), seed))
        tape = Tape()  # mmpose has one generator, so a case has one stage that draws
        tapes |= {each["id"]: tape for each in self.stages if each["id"] not in tapes}
        cv2.imwrite(str(self.file), image[..., ::-1])
        with mock.patch.object(mmpose0.transforms, "random", NumpyRecorder(seed, tape)):
            result = self.compose(
                {"img": image.copy(), "image_file": str(self.file), **self.annotations()}
            )
        return {"image": np.asarray(result["img"]), "keys": list(result)}, as_replay(tapes)

    @staticmethod
    def annotations():
        """What a data set class supplies to the stages that make targets."""
        return {
            "joints_3d": np.full((2, 3), 9, np.float32),
            "joints_3d_visible": np.ones((2, 3), np.float32),
            "ann_info": {
                "num_joints": 2,
                "image_size": np.array([64, 48]),
                "heatmap_size": np.array([16, 12]),
                "joint_weights": np.ones((2, 1), np.float32),
                "use_different_joint_weights": False,
            },
        }


def library_for(stage, folder):
    if stage["type"].startswith("mmpose0."):
        return Mmpose(stage, folder)
    return Torchvision(stage) if stage["type"].startswith("torchvision.") else Albumentations(stage)
