"""Every transform beside the library's, with its defaults, on one thread."""

import json
import subprocess
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import albumentations as A
import numpy as np
import torch
from torchvision import tv_tensors
from torchvision.transforms import v2

from benchmarks.common import SIZES, loaded, photographs, report, settle, side_by_side
from support import BIN

WINDOW = {"height": 224, "width": 224}
# For those that have no defaults, whose defaults change nothing on these images, or whose time
# varies too much from one draw to the next.
ARGUMENTS: dict[str, dict[str, dict[str, Any]]] = {
    "albumentations": {
        **dict.fromkeys(
            [
                "Resize",
                "RandomCrop",
                "CenterCrop",
                "CropNonEmptyMaskIfExists",
                "RandomSizedBBoxSafeCrop",
            ],
            WINDOW,
        ),
        "LongestMaxSize": {"max_size": 224},
        "SmallestMaxSize": {"max_size": 224},
        "RandomResizedCrop": {"size": [256, 256]},
        "RandomSizedCrop": {"min_max_height": [150, 250], "size": [224, 224]},
        "Crop": {"x_max": 224, "y_max": 224},
        "RandomScale": {"scale_limit": [0.2, 0.2]},
        "MedianBlur": {"blur_limit": [5, 5]},
        "CropAndPad": {"px": [20, -20, 30, -9]},
        "Pad": {"padding": 32},
        "PadIfNeeded": {
            "min_height": None,
            "min_width": None,
            "pad_height_divisor": 300,
            "pad_width_divisor": 300,
        },
        "Affine": {"rotate": [-30, 30], "scale": [0.8, 1.2]},
    },
    "torchvision": {
        **{
            name: {"size": 224}
            for name in ["Resize", "RandomCrop", "CenterCrop", "RandomResizedCrop"]
        },
        **{name: {"degrees": 30} for name in ["RandomRotation", "RandomAffine"]},
        "RandomZoomOut": {"side_range": [2.5, 2.5]},
        "ScaleJitter": {"target_size": [640, 640], "scale_range": [1.3, 1.3]},
        "Pad": {"padding": 32},
        "ColorJitter": {"brightness": 0.4, "contrast": 0.4, "saturation": 0.4, "hue": 0.1},
        "GaussianBlur": {"kernel_size": 7},
        "RandomPosterize": {"bits": 4},
        "RandomSolarize": {"threshold": 128},
        "RandomAdjustSharpness": {"sharpness_factor": 2},
        "ToDtype": {"dtype": "float32", "scale": True},
        "Normalize": {"mean": [0.5, 0.4, 0.3], "std": [0.2, 0.2, 0.2]},
    },
}
NEED_FLOATS = {"albumentations.FromFloat", "torchvision.Normalize"}
NEED_BOXES = ("SafeCrop", "SafeRandomCrop", "IoUCrop", "BoundingBoxes")
BOX = (0.25, 0.25, 0.75, 0.75)


def inputs_for(kind: str, image: Any) -> tuple[Any, dict[str, Any]]:
    """The image and the labels that the transform needs."""
    image = image[..., 0].copy() if kind.endswith("ToRGB") else image
    image = image.astype(np.float32) / 255 if kind in NEED_FLOATS else image
    height, width = image.shape[:2]
    if kind.endswith(NEED_BOXES):
        return image, {"bboxes": np.multiply([BOX], [width, height, width, height])}
    if kind.endswith("MaskIfExists"):
        return image, {"mask": (image[..., 0] > 200).astype(np.uint8)}
    return image, {}


def with_albumentations(
    name: str, arguments: dict[str, Any], image: Any, labels: dict[str, Any]
) -> Callable[[Any], Any]:
    transform = getattr(A, name)(**arguments)
    if "bboxes" in labels:
        transform = A.Compose([transform], bbox_params={"format": "pascal_voc"})

    def run(_: Any) -> Any:
        result = transform(image=image, **labels)["image"]
        return result.contiguous() if name == "ToTensorV2" else np.ascontiguousarray(result)

    return run


def with_torchvision(
    name: str, arguments: dict[str, Any], image: Any, labels: dict[str, Any]
) -> Callable[[Any], Any]:
    dtype = {"dtype": torch.float32} if name == "ToDtype" else {}
    transform = getattr(v2, name)(**arguments | dtype)
    # As decode_image gives it: the channels first, as a view of interleaved memory.
    given = image if name in ("ToImage", "ToTensor") else torch.from_numpy(image).permute(2, 0, 1)
    given = v2.functional.to_pil_image(image) if name == "PILToTensor" else given
    if name == "ToPILImage":
        return lambda _: transform(given)
    if not labels:
        return lambda _: transform(given).contiguous()
    boxes = tv_tensors.BoundingBoxes(labels["bboxes"], format="XYXY", canvas_size=image.shape[:2])
    return lambda _: transform(given, {"boxes": boxes, "labels": torch.zeros(1)})[0].contiguous()


def arguments_for(schema: dict[str, Any]) -> dict[str, Any]:
    library, name = schema["type"].split(".")
    has_gate = any(param.get("draws") == ["applied"] for param in schema["params"])
    return ARGUMENTS[library].get(name, {}) | ({"p": 1} if has_gate else {})


def ratio(schema: dict[str, Any], image: Any, folder: Path) -> float:
    library, name = schema["type"].split(".")
    image, labels = inputs_for(schema["type"], image)
    stages = [{"type": schema["type"], **arguments_for(schema)}]
    if library == "albumentations" and "bboxes" in labels:
        stages = [
            {
                "type": "albumentations.Compose",
                "bbox_params": {"format": "pascal_voc"},
                "stages": stages,
            }
        ]
    ours = loaded(stages, folder, color="unchanged")
    build = with_albumentations if library == "albumentations" else with_torchvision
    theirs = build(name, arguments_for(schema), image, labels)
    return side_by_side(lambda: ours(image=image, **labels), lambda: theirs(image))


def listed() -> list[dict[str, Any]]:
    schemas = json.loads(subprocess.check_output([BIN / "auglens", "list", "--json"]))
    return [
        each
        for each in schemas
        if each["type"].split(".")[0] in ARGUMENTS and not each["container"]
    ]


def run(folder: Path) -> None:
    settle()
    print("Each transform against its library (goal 0.9x): 256×256, 4000×3000")
    images = [photographs(size)[0] for size in [(256, 256), SIZES[-1]]]
    with warnings.catch_warnings(action="ignore"):
        for schema in listed():
            report(
                schema["type"],
                "  ".join(f"{ratio(schema, image, folder):6.1f}x" for image in images),
            )
