"""Every transform beside the library's, with its defaults, on one thread."""

import json
import subprocess
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import albumentations as A
import cv2
import numpy as np
import torch
from torchvision import tv_tensors
from torchvision.transforms import v2

from benchmarks.common import SIZES, numbers_from, photo, report
from benchmarks.pipelines import milliseconds_per_sample, settle
from support import BIN

WINDOW = {"height": 256, "width": 256}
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
        "LongestMaxSize": {"max_size": 256},
        "SmallestMaxSize": {"max_size": 256},
        "RandomResizedCrop": {"size": [256, 256]},
        "RandomSizedCrop": {"min_max_height": [200, 400], "size": [256, 256]},
        "Crop": {"x_max": 256, "y_max": 256},
        "RandomScale": {"scale_limit": [0.2, 0.2]},
        "MedianBlur": {"blur_limit": [5, 5]},
        "CropAndPad": {"px": [20, -20, 30, -9]},
        "Pad": {"padding": 32},
        "PadIfNeeded": {"min_height": 1200, "min_width": 1200},
        "Affine": {"rotate": [-30, 30], "scale": [0.8, 1.2]},
    },
    "torchvision": {
        **{
            name: {"size": 256}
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


def write_sample(kind: str, file: Path, folder: Path) -> tuple[Any, dict[str, Any]]:
    """A data set of the input that the transform needs, and the same for the library."""
    image = cv2.imread(str(file), cv2.IMREAD_COLOR_RGB)
    image = image[..., 0].copy() if kind.endswith("ToRGB") else image
    image = image.astype(np.float32) / 255 if kind in NEED_FLOATS else image
    np.save(folder / "photo.npy", image)
    height, width = image.shape[:2]
    if kind.endswith(NEED_BOXES):
        (folder / "photo.txt").write_text("0 0.5 0.5 0.5 0.5")
        return image, {"bboxes": np.multiply([BOX], [width, height, width, height])}
    if kind.endswith("MaskIfExists"):
        mask = (image[..., 0] > 200).astype(np.uint8)
        cv2.imwrite(str(folder / "photo_mask.png"), mask)
        return image, {"mask": mask}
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


def ratio(schema: dict[str, Any], file: Path, parent: Path) -> float:
    library, name = schema["type"].split(".")
    has_gate = any(param.get("draws") == ["applied"] for param in schema["params"])
    arguments = ARGUMENTS[library].get(name, {}) | ({"p": 1} if has_gate else {})
    with (
        tempfile.TemporaryDirectory(dir=parent) as temporary,
        warnings.catch_warnings(action="ignore"),
    ):
        folder = Path(temporary)
        image, labels = write_sample(schema["type"], file, folder)
        stages = [{"type": schema["type"], **arguments}]
        if library == "albumentations" and "bboxes" in labels:
            stages = [
                {
                    "type": "albumentations.Compose",
                    "bbox_params": {"format": "pascal_voc"},
                    "stages": stages,
                }
            ]
        pipeline = parent / "stage.json"
        pipeline.write_text(json.dumps({"input": {"color": "unchanged"}, "stages": stages}))
        build = with_albumentations if library == "albumentations" else with_torchvision
        run = build(name, arguments, image, labels)

        def theirs(count: int) -> float:
            return milliseconds_per_sample(run, image, count)

        count = min(400, max(8, round(40 / theirs(3))))
        rounds = [
            (theirs(count), numbers_from("bench_engine", parent, pipeline, folder, count)[0])
            for _ in range(5)
        ]
        return min(each[0] for each in rounds) / min(each[1] for each in rounds)


def run(folder: Path) -> None:
    settle()
    torch.set_num_threads(1)
    print("Each transform against its library (goal 0.9x): 640×480, 1920×1080")
    listed = json.loads(subprocess.check_output([BIN / "auglens", "list", "--json"]))
    files = [photo(folder, size) for size in SIZES[:2]]
    for schema in listed:
        if schema["type"].split(".")[0] in ARGUMENTS and not schema["container"]:
            report(
                schema["type"], "  ".join(f"{ratio(schema, file, folder):6.1f}x" for file in files)
            )
