"""How verification loads and runs Ultralytics."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest import mock

os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", NO_ALBUMENTATIONS_UPDATE="1")

import numpy as np
import ultralytics
from auglens_chain import FLIP_INDICES, Chain, Scene
from ultralytics.cfg import get_cfg
from ultralytics.data import YOLODataset, augment, base


def flattened(transform: Any) -> Iterator[Any]:
    if isinstance(transform, augment.Compose):
        for each in transform.transforms:
            yield from flattened(each)
        return
    if isinstance(transform, augment.RandomPerspective):
        yield transform.pre_transform
        transform.pre_transform = None
    yield transform


class Training(Chain):
    """The steps that the library's own data set builds from `settings`."""

    title = f"Ultralytics {ultralytics.__version__}"

    def __init__(self, stages: list[Any], settings: Any, given: Any) -> None:
        super().__init__()
        labels = given.get("labels", [])
        self.dataset = YOLODataset.__new__(YOLODataset)
        vars(self.dataset).update(
            imgsz=settings.imgsz,
            augment=True,
            rect=False,
            cache=None,
            use_segments="masks" in labels,
            use_keypoints="keypoints" in labels,
            use_obb=False,
            data={"flip_idx": FLIP_INDICES, "kpt_shape": [17, 3]},
        )
        built = flattened(self.dataset.build_transforms(settings))
        for stage in stages:
            name = stage["type"].split(".")[1]
            direction = stage["args"].get("direction", "horizontal")
            fitting = (
                each
                for each in built
                if type(each).__name__ == name
                and getattr(each, "direction", direction) == direction
            )
            call = self.resize if name == "LoadImage" else self.step(stage, next(fitting))
            self.steps.append((stage, self.watched(stage, call)))

    def resize(self, sample: Any) -> Any:
        holder = SimpleNamespace(
            ims=[None],
            im_files=[""],
            npy_files=[mock.Mock(exists=lambda: False)],
            cv2_flag=None,
            imgsz=self.dataset.imgsz,
            augment=False,
        )
        with mock.patch.object(base, "imread", return_value=sample["img"]):
            image, original, resized = base.BaseDataset.load_image(holder, 0)
        return sample | {"img": image, "ori_shape": original, "resized_shape": resized}

    def step(self, stage: dict[str, Any], transform: Any) -> Any:
        def call(sample: Any) -> Any:
            if isinstance(transform, augment.LetterBox) and "mosaic_border" in sample:
                return sample
            if isinstance(transform, augment.CopyPaste | augment.CutMix):
                self.current.tapes[self.current.role + stage["id"]].append(0.999999)
                return sample  # they are not previewed
            if isinstance(transform, augment.Albumentations) and transform.transform:
                self.record_albumentations(stage, transform.transform)
            if isinstance(transform, augment.BaseMixTransform):
                partners = self.partners(stage, isinstance(transform, augment.MixUp))
                transform.pre_transform = None
                transform.get_indexes = lambda: range(len(partners))
                transform.dataset = SimpleNamespace(get_image_and_label=partners.__getitem__)
            return transform(sample)

        return call

    def sample_of(self, scene: Scene) -> dict[str, Any]:
        size = np.array(scene.image.shape[1::-1])
        outlines = scene.polygons if self.dataset.use_segments and scene.polygons else []
        points = (scene.keypoints / [*size, 1]).astype(np.float32)
        sample = {
            "img": scene.image,
            "im_file": "",
            "cls": np.zeros((len(scene.boxes), 1), np.float32),
            "bboxes": (scene.boxes / np.tile(size, 2)).astype(np.float32),
            "segments": [(outline / size).astype(np.float32) for outline in outlines],
            "keypoints": points if self.dataset.use_keypoints else None,
            "bbox_format": "xyxy",
            "normalized": True,
        }
        return dict(self.dataset.update_labels_info(sample))


def load(file: Path, name: str, stages: list[Any], given: Any) -> Training:
    return Training(stages, get_cfg(overrides=ultralytics.utils.YAML.load(file)), given)
