"""The pipelines that are compared with their toolboxes. Every transform needs one."""

import functools

from conformance.cases import albu, stage


def of(library):
    return lambda name, *children, **args: stage(f"{library}.{name}", *children, **args)


cv, det, pose, seg, pre = map(of, ("mmcv", "mmdet", "mmpose", "mmseg", "mmpretrain"))
STATISTICS = {"mean": [123.675, 116.28, 103.53], "std": [58.395, 57.12, 57.375]}
person = functools.partial(pose, "GetBBoxCenterScale")
cut_out = functools.partial(pose, "TopdownAffine", input_size=(48, 64))
EIGEN = {
    "eigval": [55.4625, 4.794, 1.1475],
    "eigvec": [[-0.5836, -0.6948, 0.4203], [-0.5808, -0.0045, -0.814], [-0.5675, 0.7192, 0.4009]],
}
STEPS = [
    {"type": "AutoContrast"},
    {"type": "Equalize"},
    {"type": "Invert"},
    *(
        {"type": name, "magnitude_range": limits}
        for name, limits in {
            "Rotate": (0, 30),
            "Posterize": (4, 0),
            "Solarize": (256, 0),
            "SolarizeAdd": (0, 110),
            "ColorTransform": (0, 0.9),
            "Contrast": (0, 0.9),
            "Brightness": (0, 0.9),
            "Sharpness": (0, 0.9),
            "Shear": (0, 0.3),
            "Translate": (0, 0.45),
        }.items()
    ),
]
BICUBIC = {"pad_val": [104, 116, 124], "interpolation": "bicubic"}

CASES = {
    "mmdet": [
        [det("Resize", scale=(100, 60))],
        [det("Resize", scale=(200, 150), keep_ratio=True, interpolation="bicubic")],
        [det("Resize", scale_factor=(0.5, 1.5), backend="pillow")],
        [cv("RandomResize", scale=(128, 128), ratio_range=(0.5, 2.0), keep_ratio=True)],
        [cv("RandomResize", scale=[(200, 60), (200, 120)], keep_ratio=True)],
        [cv("RandomChoiceResize", scales=[(60, 200), (100, 200), (150, 200)], keep_ratio=True)],
        [det("RandomFlip", prob=0.5)],
        [det("RandomFlip", prob=[0.3, 0.3, 0.3], direction=["horizontal", "vertical", "diagonal"])],
        [det("Pad", size_divisor=32)],
        [det("Pad", size=(150, 100), pad_val={"img": (114, 20, 200)})],
        [det("Pad", pad_to_square=True, pad_val={"img": 114.0, "seg": 7})],
        [det("Pad", size=(150, 100), padding_mode="reflect")],
        [det("RandomCrop", crop_size=(40, 30))],
        [
            det(
                "RandomCrop",
                crop_size=(30, 100),
                crop_type="absolute_range",
                allow_negative_crop=True,
            )
        ],
        [
            det(
                "RandomCrop",
                crop_size=(0.3, 0.6),
                crop_type="relative_range",
                bbox_clip_border=False,
            )
        ],
        [det("RandomCrop", crop_size=(0.7, 0.5), crop_type="relative")],
        [det("MinIoURandomCrop")],
        [det("MinIoURandomCrop", min_ious=(0.0,), min_crop_size=0.5, bbox_clip_border=False)],
        [det("Expand")],
        [det("Expand", mean=STATISTICS["mean"], ratio_range=(1, 2), seg_ignore_label=9, prob=0.9)],
        [det("RandomCrop", crop_size=(90, 60)), det("FilterAnnotations", min_gt_bbox_wh=(8, 8))],
        [det("FilterAnnotations", min_gt_bbox_wh=(99, 99), keep_empty=False)],
        [det("PhotoMetricDistortion")],
        [
            det(
                "PhotoMetricDistortion",
                brightness_delta=60,
                saturation_range=(1.2, 2),
                hue_delta=90,
            )
        ],
        [det("YOLOXHSVRandomAug")],
        [det("YOLOXHSVRandomAug", hue_delta=40, saturation_delta=99, value_delta=5)],
        [det("RandomAffine")],
        [det("RandomAffine", max_rotate_degree=40, border=(-20, -10), bbox_clip_border=False)],
        [det("Mosaic", img_scale=(96, 64))],
        [det("Mosaic", img_scale=(64, 64), center_ratio_range=(0.2, 1.8), pad_val=9, prob=0.7)],
        [det("CachedMosaic", img_scale=(96, 64), bbox_clip_border=False)],
        [det("MixUp", img_scale=(128, 96))],
        [det("MixUp", img_scale=(64, 64), ratio_range=(1, 3), flip_ratio=0.2, pad_val=9)],
        [
            det("CachedMosaic", img_scale=(64, 64)),
            det("CachedMixUp", img_scale=(128, 128), prob=0.8),
        ],
        [
            cv(
                "RandomChoice",
                cv("Compose", det("RandomFlip", prob=0.5), det("Expand")),
                cv("Compose", det("Pad", size_divisor=50)),
                prob=[0.7, 0.3],
            )
        ],
        [cv("RandomApply", det("RandomFlip", prob=1.0), prob=0.6)],
        [cv("TransformBroadcaster", det("RandomFlip", prob=0.5))],
        [det("ProposalBroadcaster", det("Resize", scale=(100, 60)))],
        [
            det(
                "Albu",
                albu("HorizontalFlip", p=0.5),
                albu("RandomCrop", height=60, width=64, p=1),
                bbox_params={
                    "type": "BboxParams",
                    "format": "pascal_voc",
                    "label_fields": ["gt_bboxes_labels", "gt_ignore_flags"],
                    "min_visibility": 0.3,
                },
                keymap={"img": "image", "gt_bboxes": "bboxes"},
            )
        ],
        [det("DataPreprocessor", **STATISTICS, bgr_to_rgb=True, pad_size_divisor=32)],
        [det("DataPreprocessor", pad_size_divisor=50, pad_value=114)],
    ],
    "mmseg": [
        [cv("RandomResize", scale=(200, 64), ratio_range=(0.5, 2.0), keep_ratio=True)],
        [seg("RandomCrop", crop_size=(40, 200))],
        [seg("RandomCrop", crop_size=(30, 40), cat_max_ratio=0.75)],
        [seg("RandomFlip", prob=0.5, direction="vertical")],
        [seg("PhotoMetricDistortion")],
        [seg("PhotoMetricDistortion", contrast_range=(0.2, 2), hue_delta=60)],
        [cv("Pad", size=(150, 100))],
        [seg("DataPreprocessor", **STATISTICS, bgr_to_rgb=True, size=(100, 140))],
    ],
    "mmpose": [
        [person(), cut_out()],
        [person(padding=1.6), cut_out(use_udp=True)],
        [person(), pose("RandomFlip"), cut_out()],
        [person(), pose("RandomFlip", prob=0.9, direction=["vertical", "diagonal"]), cut_out()],
        [person(), pose("RandomHalfBody", prob=0.8), cut_out()],
        [person(), pose("RandomHalfBody", prob=1, min_upper_keypoints=12, padding=2), cut_out()],
        [person(), pose("RandomBBoxTransform"), cut_out()],
        [
            person(),
            pose("RandomBBoxTransform", shift_prob=1, scale_factor=(0.75, 1.25), rotate_factor=30),
            cut_out(use_udp=True),
        ],
        [
            pose("KeypointConverter", num_keypoints=3, mapping=[(4, 0), ((5, 6), 1), (9, 2)]),
            person(),
            cut_out(),
        ],
        [person(), pose("PhotometricDistortion")],
        [person(), pose("PhotometricDistortion", contrast_range=(1.2, 1.6), hue_delta=50)],
        [person(), pose("YOLOXHSVRandomAug"), det("YOLOXHSVRandomAug")],
        [person(), pose("Albumentation", albu("Blur", p=0.5), albu("CoarseDropout", p=1))],
        [person(), pose("DataPreprocessor", **STATISTICS, bgr_to_rgb=True)],
    ],
    "mmpretrain": [
        [cv("Resize", scale=48, interpolation="area")],
        [cv("RandomFlip", prob=0.5)],
        [cv("CenterCrop", crop_size=(51, 40))],
        [cv("Normalize", **STATISTICS)],
        [pre("RandomResizedCrop", scale=64)],
        [pre("RandomResizedCrop", scale=48, backend="pillow", interpolation="bicubic")],
        [
            pre(
                "RandomResizedCrop",
                scale=(40, 64),
                crop_ratio_range=(0.99, 1),
                max_attempts=2,
                backend="pillow",
            )
        ],
        [pre("EfficientNetRandomCrop", scale=48)],
        [pre("EfficientNetRandomCrop", scale=48, min_covered=0.7, crop_padding=8)],
        [pre("EfficientNetCenterCrop", crop_size=48)],
        [pre("ResizeEdge", scale=64)],
        [pre("ResizeEdge", scale=200, edge="long", backend="pillow", interpolation="bicubic")],
        [pre("RandomCrop", crop_size=64)],
        [pre("RandomCrop", crop_size=(90, 128), padding=4, pad_val=114)],
        [pre("RandomErasing")],
        [
            pre(
                "RandomErasing",
                erase_prob=0.9,
                mode="rand",
                max_area_ratio=1 / 3,
                fill_color=STATISTICS["mean"],
                fill_std=STATISTICS["std"],
            )
        ],
        [pre("RandomErasing", erase_prob=0.9, mode="rand")],
        [pre("ColorJitter", brightness=0.4, contrast=0.4, saturation=0.4, backend="cv2")],
        [pre("ColorJitter", brightness=0.4, contrast=0.4, saturation=0.4)],
        [pre("Lighting", **EIGEN)],
        [pre("Lighting", **EIGEN, alphastd=0.5, to_rgb=True)],
        *(
            [
                pre(
                    "RandAugment",
                    policies=[step],
                    num_policies=1,
                    magnitude_level=7,
                    magnitude_std=0.5,
                )
            ]
            for step in STEPS
        ),
        [
            pre(
                "RandAugment",
                policies="timm_increasing",
                num_policies=1,
                magnitude_level=9,
                hparams=BICUBIC,
            )
        ],
        [
            pre(
                "RandAugment",
                policies="simple_increasing",
                num_policies=2,
                magnitude_level=6,
                magnitude_std="inf",
            )
        ],
        [pre("AutoAugment", policies="imagenet", hparams=BICUBIC)],
        [pre("Albumentations", albu("RandomBrightnessContrast", p=0.8))],
        [pre("Albu", albu("ToGray", p=0.5))],
        [pre("DataPreprocessor", **STATISTICS, to_rgb=True)],
    ],
}
