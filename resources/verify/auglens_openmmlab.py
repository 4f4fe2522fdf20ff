"""How verification loads and runs the OpenMMLab toolboxes."""

from __future__ import annotations

import copy
import importlib
import os
import runpy
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from auglens_chain import FLIP_INDICES, Chain, Scene

os.environ.update(NO_ALBUMENTATIONS_UPDATE="1", ALBUMENTATIONS_OFFLINE="1")

PREPROCESSORS = {
    "mmdet": "DetDataPreprocessor",
    "mmpose": "PoseDataPreprocessor",
    "mmseg": "SegDataPreProcessor",
    "mmpretrain": "ClsDataPreprocessor",
}
HALVES = {"upper_body_ids": list(range(11)), "lower_body_ids": list(range(11, 17))}


def unchanged(sample: Any) -> Any:
    return sample


class Toolbox(Chain):
    """`configs` are the library's dicts for `stages`, and `given` is the pipeline's input."""

    def __init__(self, name: str, stages: list[Any], configs: list[Any], given: Any) -> None:
        super().__init__()
        self.name = name
        self.given = given
        self.is_old = name in ("mmpose0", "kneron")
        package = "mmpose" if self.is_old else name
        self.title = f"{package} {importlib.import_module(package).__version__}"
        if self.is_old:
            importlib.import_module("mmpose.datasets.pipelines")
            self.registry = importlib.import_module("mmpose.datasets.builder").PIPELINES
        else:
            importlib.import_module("mmengine.registry").init_default_scope(name)
            self.registry = importlib.import_module(f"{name}.registry").TRANSFORMS
        self.steps = [(stage, self.step(stage, config)) for stage, config in zip(stages, configs)]  # noqa: B905 (3.9)

    def step(self, stage: dict[str, Any], config: Any) -> Any:
        if stage["type"].endswith("DataPreprocessor"):
            return self.watched(stage, self.preprocessor(config))
        if not stage.get("known", True):
            return unchanged
        config = {"type": "Compose", "transforms": config} if isinstance(config, list) else config
        is_wrapper = "Albu" in stage["type"]
        if "stages" in stage and not is_wrapper:
            pairs = zip(stage["stages"], config["transforms"])  # noqa: B905 (3.9)
            config = {**config, "transforms": [self.step(*pair) for pair in pairs]}
        passes = stage.get("family") == "Loading and packing"  # these need the real data set
        with warnings.catch_warnings():
            warnings.simplefilter("ignore" if passes else "error", UserWarning)
            warnings.filterwarnings("ignore", ".* is not pixel-level")  # mmpose says so of Blur too
            transform = self.registry.build(copy.deepcopy(config))
        if passes:
            return self.watched(stage, self.cast if config.get("to_float32") else unchanged)

        def call(sample: Any) -> Any:
            if is_wrapper:
                self.record_albumentations(stage, transform.aug)
            if hasattr(transform, "results_cache"):
                partners = self.partners(stage, is_mixed_too=True)
                transform.results_cache = partners * 5
                transform.max_cached_images = 99
                transform.get_indexes = lambda _: [0, 1, 2] if len(partners) > 1 else 0
            elif hasattr(transform, "get_indexes"):
                sample["mix_results"] = self.partners(stage, is_mixed_too=False)
            if stage["type"] == "mmcv.TransformBroadcaster":  # a clip of one frame
                frames = transform({key: [value] for key, value in sample.items()})
                return {key: value[0] for key, value in frames.items()}
            return transform(sample)

        return self.watched(stage, call)

    @staticmethod
    def cast(sample: Any) -> Any:
        return sample | {"img": sample["img"].astype(np.float32)}

    def preprocessor(self, config: Any) -> Any:
        torch = importlib.import_module("torch")
        models = importlib.import_module(f"{self.name}.registry").MODELS
        kept = {key: value for key, value in config.items() if key != "batch_augments"}
        built = models.build({**kept, "type": PREPROCESSORS[self.name]})

        def call(sample: Any) -> Any:
            image = torch.from_numpy(np.atleast_3d(sample["img"]).transpose(2, 0, 1).copy())
            structures = importlib.import_module(f"{self.name}.structures")
            described = {"mmseg": "SegDataSample", "mmpose": "PoseDataSample"}.get(self.name)
            samples = [getattr(structures, described)()] if described else None
            batch = built({"inputs": [image], "data_samples": samples}, self.name == "mmseg")
            return sample | {"img": batch["inputs"][0]}

        return call

    def sample_of(self, scene: Scene) -> dict[str, Any]:
        shape = scene.image.shape[:2]
        sample = {"img": scene.image, "img_shape": shape, "ori_shape": shape}
        if self.is_old:
            return sample | self.old_person(scene)
        if self.name == "mmpose":
            return sample | {
                **HALVES,
                "flip_indices": list(FLIP_INDICES),
                "bbox": scene.boxes[:1].astype(np.float32),
                "keypoints": scene.keypoints[:1, :, :2].astype(np.float32),
                "keypoints_visible": np.ones((1, 17), np.float32),
            }
        if scene.mask is not None and self.name != "mmpretrain":
            sample |= {"gt_seg_map": scene.mask, "seg_fields": ["gt_seg_map"]}
        if self.name == "mmdet":
            boxes = importlib.import_module("mmdet.structures.bbox").HorizontalBoxes
            sample["gt_bboxes"] = boxes(scene.boxes.astype(np.float32))
            sample["gt_bboxes_labels"] = np.zeros(len(scene.boxes), np.int64)
            sample["gt_ignore_flags"] = np.zeros(len(scene.boxes), bool)
            sample["proposals"] = boxes(scene.boxes.astype(np.float32))
        return sample

    def old_person(self, scene: Scene) -> dict[str, Any]:
        size = np.broadcast_to(self.given.get("image_size", [192, 256]), 2)
        heat = self.given.get("heatmap_size", [48, 64])
        box = np.array(
            [*scene.boxes[0, :2], *(scene.boxes[0, 2:] - scene.boxes[0, :2])], np.float32
        )
        sample = {
            "bbox": box,
            "rotation": 0,
            "joints_3d": (scene.keypoints[0] * [1, 1, 0]).astype(np.float32),
            "joints_3d_visible": np.tile(np.array([1, 1, 0], np.float32), (17, 1)),
            "joints": [scene.keypoints.astype(np.float32)],
            "mask": [np.ones(scene.image.shape[:2], bool)],
            "ann_info": {
                **HALVES,
                "num_joints": 17,
                "image_size": size,
                "heatmap_size": [heat],
                "flip_index": FLIP_INDICES,
                "flip_pairs": [[index, index + 1] for index in range(1, 17, 2)],
                "scale_aware_sigma": False,
            },
        }
        if not any("GetBboxCenterScale" in stage["type"] for stage, _ in self.steps):
            # Before 0.25 the data set does this.
            sides = np.maximum(box[2:], box[:1:-1] * size / size[::-1])
            sample |= {"center": box[:2] + box[2:] / 2, "scale": sides * 1.25 / 200}
        return sample


def load(file: Path, name: str, stages: list[Any], given: Any) -> Toolbox:
    if file.suffix == ".py":
        variables = runpy.run_path(str(file))
    else:
        variables = importlib.import_module("yaml").safe_load(file.read_text())
    configs = variables["train_pipeline"]
    if "data_preprocessor" in variables:
        configs.append(variables["data_preprocessor"])
    return Toolbox(name, stages, configs[len(configs) - len(stages) :], given)
