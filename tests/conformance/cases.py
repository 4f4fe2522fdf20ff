"""The stages that are compared with their libraries. Every transform needs one."""

import itertools
from dataclasses import dataclass

import cv2
import numpy as np

from support import SAMPLES

_numbers = itertools.count()


def stage(full_type, *children, **args):
    described = {"type": full_type, "id": f"s{next(_numbers)}", "args": args}
    return described | ({"stages": list(children)} if children else {})


def albu(name, *children, **args):
    return stage(f"albumentations.{name}", *children, **args)


def mm(name, *children, **args):
    return stage(f"mmpose0.{name}", *children, **args)


def picture(kind, width=128, height=90):
    """Widths are multiples of 64, because OpenCV rounds HSV differently in a row's tail."""
    rgb = cv2.imread(str(SAMPLES / "coffee.jpg"), cv2.IMREAD_COLOR_RGB)
    rgb = cv2.resize(rgb, (width, height), interpolation=cv2.INTER_AREA)
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    return {
        "rgb": rgb,
        "grey": grey,
        "rgba": np.dstack([rgb, grey[::-1]]),
        "float": rgb.astype(np.float32) / 255,
        "uint16": rgb.astype(np.uint16) * 257,
    }[kind]


@dataclass
class Case:
    stage: dict
    kinds: tuple = ("rgb",)

    @property
    def name(self):
        args = ",".join(f"{key}={value}" for key, value in self.stage["args"].items())
        return f"{self.stage['type']}({args})".replace(" ", "")


EVERY_KIND = ("rgb", "grey", "rgba", "float", "uint16")
USUAL = ("rgb", "grey", "float")
IMAGENET = {"mean": [0.485, 0.456, 0.406], "std": [0.229, 0.224, 0.225]}
TURN = {"rotate": (-40, 40), "scale": (0.7, 1.3), "p": 1}

BOX_CROPS = [
    albu("BBoxSafeRandomCrop", erosion_rate=0.6),
    albu("RandomSizedBBoxSafeCrop", height=30, width=41, erosion_rate=0.3),
]


def three():
    return albu("InvertImg", p=0.7), albu("Posterize", num_bits=2, p=1), albu("VerticalFlip")


CASES = [
    *(Case(albu("Compose", crop, bbox_params={"format": "coco"})) for crop in BOX_CROPS),
    Case(albu("Sequential", *three())),
    Case(albu("SomeOf", *three(), n=2, p=0.9)),
    Case(albu("RandomOrder", *three(), n=3)),
    Case(albu("OneOrOther", albu("InvertImg", p=0.1), albu("VerticalFlip"), p=0.3)),
    Case(
        albu(
            "OneOf",
            albu("SomeOf", *three(), p=0.5),
            albu("NoOp"),
            albu("OneOrOther", albu("Blur"), albu("D4")),
            p=1,
        )
    ),
    *(
        Case(albu(name), EVERY_KIND)
        for name in ("VerticalFlip", "Transpose", "RandomRotate90", "D4", "InvertImg", "ToFloat")
    ),
    *(
        Case(albu(name), EVERY_KIND)
        for name in ("Rotate", "SafeRotate", "ShiftScaleRotate", "Solarize", "CoarseDropout")
    ),
    *(Case(albu(name), EVERY_KIND) for name in ("Sharpen", "Emboss", "MotionBlur", "Defocus")),
    *(
        Case(albu(name), USUAL)
        for name in ("RandomGamma", "RGBShift", "CLAHE", "Posterize", "ToGray", "ToRGB", "ToSepia")
    ),
    Case(albu("Rotate", limit=170, crop_border=True, p=1)),
    Case(albu("Rotate", limit=(10, 50), border_mode=4, rotate_method="ellipse", p=1)),
    Case(albu("SafeRotate", limit=180, border_mode=2, p=1)),
    Case(albu("ShiftScaleRotate", shift_limit_y=(0.1, 0.3), scale_limit=0.5, fill=9, p=1)),
    Case(albu("SmallestMaxSize", max_size=[33, 140]), USUAL),
    Case(albu("SmallestMaxSize", max_size_hw=(50, 100))),
    Case(albu("CenterCrop", height=19, width=33), EVERY_KIND),
    Case(albu("CenterCrop", height=111, width=33, pad_if_needed=True, fill=7)),
    Case(albu("Crop", x_min=7, y_min=2, x_max=51, y_max=23)),
    Case(albu("Crop", x_min=7, x_max=151, y_max=99, pad_if_needed=True, pad_position="random")),
    Case(albu("RandomSizedCrop", min_max_height=(10, 120), size=(40, 50), w2h_ratio=1.3)),
    Case(albu("Pad", padding=5, fill=80), EVERY_KIND),
    Case(albu("Pad", padding=(3, 9), border_mode=2)),
    Case(albu("Pad", padding=(1, 2, 30, 4), border_mode=1)),
    Case(albu("RandomGamma", gamma_limit=250, p=1), USUAL),
    Case(albu("RGBShift", r_shift_limit=0.5, g_shift_limit=(10, 90), p=1), USUAL),
    Case(albu("CLAHE", clip_limit=(2, 9), tile_grid_size=(3, 5), p=1)),
    Case(albu("Posterize", num_bits=(1, 6), p=1)),
    Case(albu("Solarize", threshold_range=(0.1, 0.9), p=1), USUAL),
    Case(albu("ToGray", num_output_channels=1, p=1), ("rgb", "float", "uint16")),
    Case(albu("ToRGB", num_output_channels=4), ("grey",)),
    Case(albu("ChannelDropout"), ("rgb", "rgba", "float", "uint16")),
    Case(albu("ChannelDropout", channel_drop_range=(1, 2), fill=99, p=1)),
    Case(albu("ToFloat", max_value=100.0)),
    Case(albu("FromFloat"), ("float",)),
    Case(albu("FromFloat", dtype="uint16", max_value=4095.0), ("float",)),
    Case(albu("Sharpen", alpha=(0.9, 0.5), lightness=(0, 2), p=1)),
    Case(albu("Emboss", alpha=(0.5, 1), strength=(0, 2), p=1)),
    Case(albu("MotionBlur", blur_limit=(9, 21), allow_shifted=False, angle_range=(10, 80), p=1)),
    Case(albu("Defocus", radius=(7, 12), alias_blur=(0, 0), p=1)),
    Case(albu("ImageCompression"), ("rgb", "grey", "rgba", "float")),
    Case(albu("ImageCompression", compression_type="webp", quality_range=(5, 60), p=1), USUAL),
    Case(
        albu(
            "CoarseDropout",
            num_holes_range=(3, 12),
            hole_height_range=(5, 60),
            hole_width_range=(9, 50),
            fill=(1, 200, 3),
            fill_mask=255,
            p=1,
        )
    ),
    Case(albu("Compose", albu("HorizontalFlip"), albu("Blur", p=0.3), p=0.8)),
    Case(albu("OneOf", albu("Blur", p=0.2), albu("HorizontalFlip", p=0.6), p=0.7)),
    Case(albu("OneOf", albu("Compose", albu("Blur"), p=0.1), albu("ChannelShuffle"), p=1)),
    Case(albu("HorizontalFlip"), EVERY_KIND),
    *(
        Case(albu("Resize", height=height, width=width, interpolation=mode), USUAL)
        for mode in range(7)
        for height, width in [(41, 77), (150, 201)]
    ),
    Case(albu("Resize", height=40, width=200, area_for_downscale="image"), EVERY_KIND),
    Case(albu("RandomResizedCrop", size=(48, 56)), EVERY_KIND),
    Case(albu("RandomResizedCrop", size=(32, 32), scale=(0.9, 1), ratio=(0.3, 0.6))),
    Case(albu("LongestMaxSize", max_size=77), EVERY_KIND),
    Case(albu("LongestMaxSize", max_size=[50, 128, 301], area_for_downscale="image_mask")),
    Case(albu("LongestMaxSize", max_size_hw=(41, None))),
    Case(albu("LongestMaxSize", max_size_hw=(200, 150))),
    Case(albu("RandomScale"), EVERY_KIND),
    Case(albu("RandomScale", scale_limit=(-0.5, 1.0), area_for_downscale="image", p=1)),
    Case(albu("PadIfNeeded", min_height=101, min_width=141, fill=114, fill_mask=255), EVERY_KIND),
    Case(albu("PadIfNeeded", min_height=None, pad_height_divisor=32, min_width=9, fill=(1, 2, 3))),
    *(
        Case(
            albu("PadIfNeeded", min_height=120, min_width=401, position=position, border_mode=mode)
        )
        for mode, position in enumerate(
            ["top_left", "top_right", "random", "bottom_left", "bottom_right"]
        )
    ),
    Case(albu("RandomCrop", height=20, width=55), EVERY_KIND),
    Case(albu("RandomCrop", height=120, width=60, pad_if_needed=True, pad_position="random")),
    Case(albu("RandomCrop", height=60, width=170, pad_if_needed=True, border_mode=4)),
    Case(albu("Affine")),
    Case(albu("Affine", **TURN, rotate_method="ellipse")),
    Case(albu("Affine", **TURN, fit_output=True, border_mode=4)),
    Case(albu("Affine", **TURN, shear=(-15, 15), translate_percent=(-0.2, 0.2)), EVERY_KIND),
    Case(albu("Affine", **TURN, fit_output=True, fill=(10, 200, 90))),
    Case(albu("Affine", **TURN, keep_ratio=True, translate_px={"x": (-20, 5)}, fill=114)),
    Case(albu("Affine", scale=(0.5, 3), balanced_scale=True, p=1)),
    Case(albu("Affine", scale={"y": (0.5, 0.8)}, shear={"x": (5, 20)}, rotate=30, p=1)),
    *(Case(albu("Affine", **TURN, border_mode=mode)) for mode in range(1, 5)),
    *(Case(albu("Affine", **TURN, interpolation=mode)) for mode in (0, 2, 3, 4)),
    Case(albu("RandomBrightnessContrast"), EVERY_KIND),
    Case(albu("RandomBrightnessContrast", brightness_limit=(0.1, 0.3), contrast_limit=0.5, p=1)),
    Case(albu("RandomBrightnessContrast", brightness_by_max=False, p=1), USUAL),
    Case(albu("RandomBrightnessContrast", ensure_safe_range=True, p=1), USUAL),
    Case(albu("RandomBrightnessContrast", brightness_by_max=False, ensure_safe_range=True, p=1)),
    Case(albu("ColorJitter"), USUAL),
    Case(albu("ColorJitter", brightness=0.4, contrast=0.4, saturation=0.4, hue=0.1, p=1), USUAL),
    Case(albu("ColorJitter", brightness=0, contrast=0, saturation=(0, 2), hue=0, p=1)),
    Case(albu("HueSaturationValue"), USUAL),
    Case(albu("HueSaturationValue", hue_shift_limit=0, sat_shift_limit=99, val_shift_limit=0, p=1)),
    Case(albu("GaussianBlur"), EVERY_KIND),
    Case(albu("GaussianBlur", blur_limit=8, sigma_limit=5, p=1)),
    Case(albu("GaussNoise"), ("rgb", "grey", "rgba", "float")),
    Case(
        albu("GaussNoise", std_range=(0.002, 0.02), mean_range=(-0.1, 0.1), per_channel=False, p=1)
    ),
    Case(albu("GaussNoise", std_range=(0.1, 0.2), noise_scale_factor=0.6, p=1), USUAL),
    Case(albu("ChannelShuffle"), EVERY_KIND),
    Case(albu("Blur"), EVERY_KIND),
    Case(albu("Blur", blur_limit=(5, 15), p=1)),
    Case(albu("MedianBlur"), ("rgb", "grey", "rgba", "float")),
    Case(albu("MedianBlur", blur_limit=3, p=1)),
    Case(albu("Normalize"), ("rgb", "grey")),
    Case(albu("Normalize", mean=0.5, std=0.25, max_pixel_value=1.0), ("float",)),
    *(
        Case(albu("Normalize", normalization=mode), USUAL)
        for mode in ("image", "image_per_channel", "min_max", "min_max_per_channel")
    ),
    Case(albu("ToTensorV2"), USUAL),
    Case(mm("PhotometricDistortion")),
    Case(mm("PhotometricDistortion", brightness_delta=80, contrast_range=(0.2, 2), hue_delta=60)),
    Case(
        mm("Albumentation", albu("ChannelShuffle"), albu("OneOf", albu("Blur"), albu("MedianBlur")))
    ),
    Case(mm("Compose", mm("ToTensor"), mm("NormalizeTensor", **IMAGENET))),
    Case(mm("LoadImageFromFile", to_float32=True)),
    Case(mm("TopDownGenerateTarget")),
    Case(mm("TopDownGenerateTargetRegression")),
    Case(mm("Collect", keys=["img"], meta_keys=["image_file"])),
]
