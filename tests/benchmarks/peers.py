"""The presets as each library writes them. As a program, it times one for every line of input.

Each runs in a process of its own, since two of them have one name.
"""

import importlib
import itertools
import runpy
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import auglens
import numpy as np
import torch

from benchmarks.common import exported, milliseconds_per_call, photographs, preset, settle

Call = Callable[[Any, dict[str, Any]], object]
MEAN, STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]


def labels_for(name: str, image: Any) -> dict[str, Any]:
    height, width = image.shape[:2]
    if name == "detect":
        corners = np.random.default_rng(0).uniform(0, 0.6, (10, 2))
        boxes = np.hstack([corners, corners + 0.3]) * [width, height, width, height]
        return {"bboxes": boxes.astype(np.float32), "labels": np.arange(10)}
    return {"mask": image[..., 0] // 32} if name == "segment" else {}


def ours(name: str, folder: Path) -> Call:
    pipeline = auglens.load(preset(name))
    return lambda image, labels: pipeline(image=image, **labels)


def albumentations(name: str, folder: Path) -> Call:
    transform = runpy.run_path(str(exported(preset(name), "albumentations", folder)))["transform"]
    return lambda image, labels: transform(image=image, **labels)["image"].contiguous()


def albumentations_x(name: str, folder: Path) -> Call:
    """Its arguments have other names. It would report usage unless told not to."""
    a = importlib.import_module("albumentations")
    stages = {
        "classify": lambda: [
            a.RandomResizedCrop((224, 224)),
            a.HorizontalFlip(),
            a.ColorJitter((0.6, 1.4), (0.6, 1.4), (0.6, 1.4), (-0.1, 0.1), p=1),
        ],
        "detect": lambda: [
            a.LongestMaxSize(640),
            a.PadIfNeeded(640, 640, fill=114),
            a.Affine(
                scale=(0.5, 1.5),
                keep_ratio=True,
                translate_percent=(-0.1, 0.1),
                rotate=(-10, 10),
                fill=114,
                p=1,
            ),
            a.HueSaturationValue(p=1),
            a.HorizontalFlip(),
        ],
        "segment": lambda: [
            a.RandomScale((-0.5, 1.0), p=1),
            a.PadIfNeeded(512, 512, fill_mask=255),
            a.RandomCrop(512, 512),
            a.HorizontalFlip(),
            a.RandomBrightnessContrast(p=1),
            a.GaussNoise((0.01, 0.05)),
            a.GaussianBlur(),
        ],
    }[name]()
    boxes = a.BboxParams("pascal_voc", ["labels"], min_visibility=0.3) if name == "detect" else None
    transform = a.Compose(
        [*stages, a.Normalize(), a.ToTensorV2()], bbox_params=boxes, telemetry=False, strict=True
    )
    return lambda image, labels: transform(image=image, **labels)["image"].contiguous()


def torchvision(name: str, folder: Path) -> Call:
    """On uint8 tensors with the channels last in memory, and floats only at the end."""
    v2 = importlib.import_module("torchvision.transforms.v2")
    wrap = importlib.import_module("torchvision.tv_tensors")
    stages = {
        "classify": [
            v2.RandomResizedCrop(224, antialias=False),
            v2.RandomHorizontalFlip(),
            v2.ColorJitter(0.4, 0.4, 0.4, 0.1),
        ],
        "detect": [
            v2.Resize(None, max_size=640, antialias=False),
            v2.CenterCrop(640),
            v2.RandomAffine(10, (0.1, 0.1), (0.5, 1.5), interpolation=2, fill=114),
            v2.ColorJitter(0.1, 0, 0.1, 0.1),
            v2.RandomHorizontalFlip(),
            v2.SanitizeBoundingBoxes(),
        ],
        "segment": [
            v2.RandomResize(240, 960, antialias=False),
            v2.RandomCrop(512, pad_if_needed=True),
            v2.RandomHorizontalFlip(),
            v2.ColorJitter(0.2, 0.2),
            v2.RandomApply([v2.GaussianNoise(sigma=0.03)]),
            v2.RandomApply([v2.GaussianBlur(13, (0.5, 3))]),
        ],
    }[name]
    transform = v2.Compose(
        [*stages, v2.ToDtype(torch.float32, scale=True), v2.Normalize(MEAN, STD, inplace=True)]
    )

    def call(image: Any, labels: dict[str, Any]) -> object:
        target = {}
        if "bboxes" in labels:
            target["boxes"] = wrap.BoundingBoxes(
                labels["bboxes"], format="XYXY", canvas_size=image.shape[:2]
            )
            target["labels"] = torch.from_numpy(labels["labels"])
        if "mask" in labels:
            target["mask"] = wrap.Mask(labels["mask"])
        return transform(wrap.Image(torch.from_numpy(image).permute(2, 0, 1)), target)[
            0
        ].contiguous()

    return call


def kornia_chain(name: str) -> Any:
    k = importlib.import_module("kornia.augmentation")
    stages = {
        "classify": [
            k.RandomResizedCrop((224, 224)),
            k.RandomHorizontalFlip(),
            k.ColorJitter(0.4, 0.4, 0.4, 0.1),
        ],
        "detect": [
            k.LongestMaxSize(640),
            k.PadTo((640, 640)),
            k.RandomAffine(10, (0.1, 0.1), (0.5, 1.5), p=1),
            k.ColorJiggle(0.1, 0, 0.1, 0.1),
            k.RandomHorizontalFlip(),
        ],
        "segment": [
            k.RandomResizedCrop((512, 512), (0.25, 1)),
            k.RandomHorizontalFlip(),
            k.ColorJitter(0.2, 0.2),
            k.RandomGaussianNoise(std=0.03),
            k.RandomGaussianBlur(13, (0.5, 3)),
        ],
    }[name]
    keys = {"classify": [], "detect": ["bbox_xyxy"], "segment": ["mask"]}[name]
    return k.AugmentationSequential(*stages, k.Normalize(MEAN, STD), data_keys=["input", *keys])


def in_kornia(chain: Any, images: Any, labels: list[dict[str, Any]]) -> Any:
    """`images` is a uint8 tensor with the channels last, on the device."""
    targets = [
        torch.from_numpy(np.stack([each[key] for each in labels])).to(images.device).float()
        for key in ("bboxes", "mask")
        if key in labels[0]
    ]
    with torch.inference_mode():
        result = chain(
            images.permute(0, 3, 1, 2).float().div_(255),
            *[each[:, None] if "mask" in labels[0] else each for each in targets],
        )
    return (result[0] if targets else result).contiguous()


def kornia(name: str, folder: Path) -> Call:
    chain = kornia_chain(name)
    return lambda image, labels: in_kornia(chain, torch.from_numpy(image[None]), [labels])


def dali(name: str, folder: Path) -> Call:
    """It moves no boxes under a rotation, and its hue is a matrix, both of which flatter it."""
    library = importlib.import_module("nvidia.dali")
    fn, types = library.fn, library.types
    pipeline = library.Pipeline(
        batch_size=1,
        num_threads=1,
        device_id=None,
        prefetch_queue_depth=1,
        exec_async=False,
        exec_pipelined=False,
    )
    with pipeline:
        image = fn.external_source(name="image", layout="HWC", no_copy=True)
        mirror, others = fn.random.coin_flip(), []

        def between(low: float, high: float, **shape: Any) -> Any:
            return fn.random.uniform(range=[low, high], **shape)

        if name == "classify":
            image = fn.random_resized_crop(image, size=224, antialias=False)
            image = fn.color_twist(
                image,
                brightness=between(0.6, 1.4),
                contrast=between(0.6, 1.4),
                saturation=between(0.6, 1.4),
                hue=between(-36, 36),
            )
        elif name == "detect":
            image = fn.crop(
                fn.resize(image, resize_longer=640, antialias=False),
                crop=[640, 640],
                out_of_bounds_policy="pad",
                fill_values=114,
            )
            zoom = between(0.5, 1.5)
            turned = fn.transforms.rotation(
                fn.transforms.scale(scale=fn.stack(zoom, zoom), center=[320, 320]),
                angle=between(-10, 10),
                center=[320, 320],
            )
            image = fn.warp_affine(image, matrix=turned, inverse_map=False, fill_value=114)
            image = fn.hsv(
                image, hue=between(-40, 40), saturation=between(0.9, 1.1), value=between(0.9, 1.1)
            )
        else:
            mask = fn.external_source(name="mask", layout="HWC", no_copy=True)
            window = {
                "crop": [512, 512],
                "crop_pos_x": between(0, 1),
                "crop_pos_y": between(0, 1),
                "out_of_bounds_policy": "pad",
            }
            side = between(240, 960)
            image = fn.crop(fn.resize(image, resize_shorter=side, antialias=False), **window)
            others = [
                fn.flip(
                    fn.crop(
                        fn.resize(mask, resize_shorter=side, interp_type=types.INTERP_NN), **window
                    ),
                    horizontal=mirror,
                )
            ]
            image = fn.brightness_contrast(
                image, brightness_shift=between(-0.2, 0.2), contrast=between(0.8, 1.2)
            )
            image = fn.gaussian_blur(
                image, sigma=between(0.1, 1.75)
            )  # for a blur half of the time; the noise is left out
        image = fn.crop_mirror_normalize(
            image,
            mean=[255 * each for each in MEAN],
            std=[255 * each for each in STD],
            mirror=mirror,
        )
        pipeline.set_outputs(image, *others)

    def call(image: Any, labels: dict[str, Any]) -> object:
        pipeline.feed_input("image", [image])
        if "mask" in labels:
            pipeline.feed_input("mask", [labels["mask"][..., None]])
        return np.asarray(pipeline.run()[0][0])

    return call


PEERS = {
    "AugLens": ours,
    "Albumentations": albumentations,
    "AlbumentationsX": albumentations_x,
    "torchvision": torchvision,
    "Kornia": kornia,
    "DALI": dali,
}


def main(peer: str, name: str, width: str, height: str, folder: str) -> None:
    warnings.simplefilter("ignore")
    call = PEERS[peer](name, Path(folder))
    settle()
    images = photographs((int(width), int(height)))
    samples = itertools.cycle([(image, labels_for(name, image)) for image in images])
    for seconds in sys.stdin:
        print(milliseconds_per_call(lambda: call(*next(samples)), float(seconds)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
