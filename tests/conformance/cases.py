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


def tv(name, *children, **args):
    return stage(f"torchvision.{name}", *children, **args)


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
    Case(albu("SomeOf", *three(), albu("RandomGamma", p=0.8), n=4, replace=True)),
    Case(albu("RandomOrder", albu("OneOf", *three()), albu("D4"), n=3, replace=True)),
    *(
        Case(albu(name), EVERY_KIND)
        for name in (
            "Perspective",
            "GridDistortion",
            "OpticalDistortion",
            "RandomGridShuffle",
            "UnsharpMask",
            "SaltAndPepper",
            "GridDropout",
            "PixelDropout",
            "Erasing",
        )
    ),
    *(
        Case(albu(name), USUAL)
        for name in (
            "MultiplicativeNoise",
            "Equalize",
            "AutoContrast",
            "RandomToneCurve",
            "Downscale",
            "ElasticTransform",
        )
    ),
    *(Case(albu(name), ("rgb", "float", "uint16")) for name in ("PlanckianJitter", "ISONoise")),
    Case(albu("Transpose", p=0.3)),
    Case(albu("Perspective", fit_output=True, fill=(9, 99, 199), fill_mask=255, p=1)),
    Case(albu("Perspective", scale=0.2, keep_size=False, border_mode=4, interpolation=2, p=1)),
    Case(albu("Perspective", fit_output=True, fill=99, keep_size=False, interpolation=4, p=1)),
    Case(albu("ElasticTransform", alpha=120, sigma=6, p=1), EVERY_KIND),
    Case(
        albu(
            "ElasticTransform",
            alpha=300,
            sigma=20,
            border_mode=2,
            keypoint_remapping_method="direct",
            p=1,
        )
    ),
    Case(
        albu(
            "ElasticTransform",
            alpha=40,
            approximate=True,
            same_dxdy=True,
            noise_distribution="uniform",
            fill=77,
            p=1,
        )
    ),
    Case(
        albu(
            "GridDistortion", num_steps=7, distort_limit=0.6, normalized=False, interpolation=2, p=1
        )
    ),
    Case(
        albu("GridDistortion", num_steps=13, keypoint_remapping_method="direct", border_mode=1, p=1)
    ),
    Case(albu("OpticalDistortion", distort_limit=0.7, fill_mask=255, interpolation=4, p=1)),
    Case(albu("OpticalDistortion", distort_limit=(-0.3, 0.6), mode="fisheye", p=1)),
    Case(albu("RandomGridShuffle", grid=(4, 7), p=1)),
    Case(albu("CropAndPad", px=9), EVERY_KIND),
    Case(albu("CropAndPad", px=(-20, 20), keep_size=False, border_mode=4)),
    Case(albu("CropAndPad", px=(-3, 5, 0, -9), fill=(10, 200), fill_mask=255, interpolation=2)),
    Case(albu("CropAndPad", px=((-9, 9), (0, 4), (-30, -2), (1, 2)), fill=(1, 99, 200))),
    Case(albu("CropAndPad", percent=(-0.7, 0.2), sample_independently=False, keep_size=False)),
    Case(albu("CropAndPad", percent=([-0.1, 0.0, 0.2],) * 4)),
    Case(albu("CropNonEmptyMaskIfExists", height=20, width=30), EVERY_KIND),
    Case(albu("CropNonEmptyMaskIfExists", height=9, width=11, ignore_values=[20, 50])),
    Case(albu("Equalize", mode="pil", p=1), USUAL),
    Case(albu("Equalize", by_channels=False, p=1)),
    Case(albu("AutoContrast", cutoff=7, method="pil", p=1), ("rgb", "rgba")),
    Case(albu("AutoContrast", cutoff=2, ignore=1, p=1)),
    Case(albu("RandomToneCurve", scale=0.4, per_channel=True, p=1), ("rgb", "grey", "rgba")),
    Case(
        albu(
            "PlanckianJitter",
            mode="cied",
            temperature_limit=(4500, 9000),
            sampling_method="gaussian",
            p=1,
        )
    ),
    Case(albu("UnsharpMask", blur_limit=(7, 13), alpha=1, threshold=3, p=1)),
    Case(albu("UnsharpMask", sigma_limit=3, p=1)),
    Case(albu("Sharpen", method="gaussian", kernel_size=9, sigma=1.7, p=1), USUAL),
    Case(albu("ISONoise", color_shift=(0.5, 1), intensity=(0.5, 3), p=1)),
    Case(albu("MultiplicativeNoise", multiplier=(0.5, 1.5), per_channel=True, p=1), USUAL),
    Case(albu("MultiplicativeNoise", multiplier=(0.5, 1.5), elementwise=True, p=1), USUAL),
    Case(albu("MultiplicativeNoise", elementwise=True, per_channel=True, p=1)),
    Case(albu("SaltAndPepper", amount=(0.5, 1), salt_vs_pepper=(0, 0.2), p=1)),
    *(
        Case(
            albu(
                "Downscale",
                scale_range=(0.2, 0.9),
                interpolation_pair={"downscale": mode, "upscale": 1},
                p=1,
            )
        )
        for mode in (0, 1, 2, 3, 6)
    ),
    Case(
        albu(
            "GridDropout", ratio=0.3, unit_size_range=(5, 20), fill=(1, 2, 200), fill_mask=255, p=1
        )
    ),
    Case(albu("GridDropout", holes_number_xy=(3, 7), random_offset=False, shift_xy=(2, 19), p=1)),
    *(
        Case(albu("CoarseDropout", fill=name, p=1), USUAL)
        for name in ("random", "random_uniform", "inpaint_telea", "inpaint_ns")
    ),
    Case(albu("Erasing", scale=(0.05, 0.5), ratio=(0.8, 2), fill="random", fill_mask=9, p=1)),
    Case(albu("PixelDropout", dropout_prob=0.45, drop_value=None, mask_drop_value=255, p=1), USUAL),
    Case(albu("PixelDropout", dropout_prob=0.2, per_channel=True, drop_value=(1, 200, 3), p=1)),
    *(
        Case(albu("ToGray", method=name, p=1), ("rgb", "float"))
        for name in ("from_lab", "desaturation", "average", "max", "pca")
    ),
    Case(albu("Posterize", num_bits=[(1, 3), (4, 4), (2, 7)], p=1)),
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


def tv_three():
    return tv("RandomInvert", p=0.7), tv("RandomPosterize", bits=2, p=1), tv("RandomVerticalFlip")


COLOURED = ("rgb", "grey", "float", "uint16")
BY_KIND = {"Image": (124, 116, 104), "Mask": 255}

CASES += [
    Case(tv("RandomApply", *tv_three(), p=0.8)),
    Case(tv("RandomChoice", *tv_three(), tv("Identity"))),
    Case(tv("RandomChoice", tv("RandomApply", *tv_three()), tv("Grayscale"), p=[3, 1])),
    Case(tv("RandomOrder", *tv_three())),
    Case(tv("RandomHorizontalFlip"), ("rgb", "grey", "rgba", "float")),
    Case(tv("RandomVerticalFlip", p=1), EVERY_KIND),
    Case(tv("Resize", size=33), EVERY_KIND),
    Case(tv("Resize", size=[70], max_size=80)),
    Case(tv("Resize", size=None, max_size=201)),
    *(
        Case(tv("Resize", size=size, interpolation=mode, antialias=antialias), USUAL)
        for mode, antialias in [
            ("nearest", True),
            ("nearest-exact", True),
            ("bilinear", True),
            ("bilinear", False),
            ("bicubic", True),
            ("bicubic", None),
            ("lanczos", True),
        ]
        for size in [(41, 96), (150, 201)]
    ),
    Case(tv("CenterCrop", size=19), EVERY_KIND),
    Case(tv("CenterCrop", size=(113, 33))),
    Case(tv("RandomCrop", size=20), EVERY_KIND),
    Case(tv("RandomCrop", size=(100, 70), padding=(3, 1), pad_if_needed=True, fill=BY_KIND)),
    Case(tv("RandomCrop", size=24, padding=4, padding_mode="reflect")),
    Case(tv("RandomResizedCrop", size=48), EVERY_KIND),
    Case(tv("RandomResizedCrop", size=(32, 40), scale=(0.9, 1), ratio=(0.3, 0.6), interpolation=3)),
    Case(tv("Pad", padding=5, fill=80), EVERY_KIND),
    Case(tv("Pad", padding=(1, -2, -13, 4), fill=BY_KIND)),
    *(Case(tv("Pad", padding=(3, 9), padding_mode=mode)) for mode in ("edge", "symmetric")),
    Case(tv("ScaleJitter", target_size=(100, 60)), EVERY_KIND),
    Case(tv("ScaleJitter", target_size=(64, 64), scale_range=(0.5, 3), interpolation="nearest")),
    Case(tv("RandomZoomOut"), EVERY_KIND),
    Case(tv("RandomZoomOut", fill={"Image": (1, 2, 200), "others": 0}, side_range=(1.2, 2), p=1)),
    Case(tv("RandomIoUCrop")),
    Case(
        tv("RandomIoUCrop", min_scale=0.1, max_scale=0.8, sampler_options=[0.2, 0.6, 1], trials=5)
    ),
    Case(tv("SanitizeBoundingBoxes")),
    Case(tv("SanitizeBoundingBoxes", min_size=4, min_area=200)),
    Case(tv("RandomRotation", degrees=40), EVERY_KIND),
    Case(tv("RandomRotation", degrees=170, expand=True, interpolation="bilinear", fill=BY_KIND)),
    Case(tv("RandomRotation", degrees=(10, 50), center=(20, 5), fill=7)),
    *(Case(tv("RandomRotation", degrees=(turn, turn), expand=True)) for turn in (90, 180, -90)),
    Case(tv("RandomAffine", degrees=30), EVERY_KIND),
    Case(
        tv(
            "RandomAffine",
            degrees=(5, 50),
            translate=(0.1, 0.3),
            scale=(0.7, 1.4),
            shear=15,
            interpolation="bilinear",
        ),
        USUAL,
    ),
    Case(
        tv(
            "RandomAffine",
            degrees=9,
            shear=(-5, 20, 3, 15),
            center=(20, 5),
            interpolation="bilinear",
            fill=None,
        )
    ),
    Case(tv("RandomPerspective"), EVERY_KIND),
    Case(tv("RandomPerspective", distortion_scale=0.8, p=1, interpolation="nearest", fill=99)),
    Case(tv("ColorJitter")),
    Case(tv("ColorJitter", brightness=0.4, contrast=0.4, saturation=0.4, hue=0.1), COLOURED),
    Case(tv("ColorJitter", brightness=0, saturation=(0, 2), hue=(0.2, 0.5))),
    Case(tv("RandomPhotometricDistort"), COLOURED),
    Case(tv("RandomPhotometricDistort", contrast=(1, 3), p=0.9)),
    *(
        Case(tv(name), COLOURED)
        for name in (
            "Grayscale",
            "RandomGrayscale",
            "RandomAutocontrast",
            "RandAugment",
            "TrivialAugmentWide",
            "AutoAugment",
        )
    ),
    *(
        Case(tv(name), EVERY_KIND)
        for name in (
            "RandomInvert",
            "RandomEqualize",
            "RandomErasing",
            "RandomChannelPermutation",
            "ToImage",
        )
    ),
    Case(tv("Grayscale", num_output_channels=3), USUAL),
    Case(tv("RandomGrayscale", p=1)),
    Case(tv("RandomPosterize", bits=3), EVERY_KIND),
    Case(tv("RandomSolarize", threshold=100.5), ("rgb", "grey", "rgba", "uint16")),
    Case(tv("RandomSolarize", threshold=0.5, p=1), ("float",)),
    Case(tv("RandomAdjustSharpness", sharpness_factor=2), COLOURED),
    Case(tv("RandomAdjustSharpness", sharpness_factor=0.3, p=1)),
    Case(tv("GaussianBlur", kernel_size=5), EVERY_KIND),
    Case(tv("GaussianBlur", kernel_size=(3, 11), sigma=4)),
    Case(tv("RandomErasing", p=1, scale=(0.15, 0.9), value=(1, 200, 3))),
    Case(tv("RandomErasing", p=1, value="random", inplace=True), USUAL),
    Case(tv("RandAugment", num_ops=3, magnitude=20, fill=(124, 116, 104))),
    Case(tv("TrivialAugmentWide", num_magnitude_bins=12, interpolation="bilinear", fill=128)),
    *(Case(tv("AutoAugment", policy=name)) for name in ("cifar10", "svhn")),
    Case(tv("ToTensor"), USUAL),
    Case(tv("PILToTensor"), ("rgb", "grey")),
    Case(tv("Compose", tv("ToImage"), tv("ToPILImage"), tv("ToTensor")), USUAL),
    Case(tv("ToDtype", dtype="float32"), EVERY_KIND),
    *(
        Case(tv("ToDtype", dtype=name, scale=True), EVERY_KIND)
        for name in ("float64", "uint8", "uint16")
    ),
    Case(tv("ToDtype", dtype={"Image": "float32", "Mask": "int64", "others": None}, scale=True)),
    Case(tv("Normalize", mean=[0.5], std=[0.25], inplace=True), ("float",)),
    Case(
        tv("Compose", tv("ToDtype", dtype="float32", scale=True), tv("Normalize", **IMAGENET)),
        USUAL,
    ),
]
