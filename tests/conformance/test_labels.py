"""Boxes, keypoints and masks against the real Albumentations, on the same draws."""

import json

import cv2
import numpy as np
import pytest
import yaml

from conformance.cases import BOX_CROPS, CASES, Case, albu, picture
from conformance.labelled import assert_same_rows
from conformance.libraries import Albumentations, walk
from support import PRESETS
from support.cli import auglens_json

FILTERS = {
    "plain": ({}, {}),
    "strict": (
        {
            "min_visibility": 0.6,
            "min_area": 30,
            "min_width": 4,
            "min_height": 5,
            "max_accept_ratio": 4,
        },
        {"remove_invisible": False},
    ),
    "at the end": (
        {"min_visibility": 0.5, "check_each_transform": False},
        {"check_each_transform": False},
    ),
}


def cases_with_labels():
    moving = {each["type"] for each in auglens_json("list") if "boxes" in each["touches"]}
    types = {name for name in moving if name.startswith("albumentations.")} | {
        f"albumentations.{name}"
        for name in ("CoarseDropout", "GridDropout", "Erasing", "PixelDropout")
    }
    return [
        case
        for case in CASES
        if case.stage["type"] in types and "bbox_params" not in case.stage["args"]
    ] + list(map(Case, BOX_CROPS))


def assert_labels_agree(root, labelled, engine, device="cpu", seeds=6):
    folder, labels = labelled
    if "keypoint_params" not in root["args"]:
        labels = {key: value for key, value in labels.items() if key not in ("keypoints", "slots")}
    library = Albumentations(root)
    results, replays = zip(
        *(library.run(seed, picture("rgb"), **labels) for seed in range(seeds)), strict=True
    )
    for trace, result in zip(engine.run_on(folder, [root], replays, device), results, strict=True):
        objects = trace["objects"]
        assert_same_rows(
            [(each["id"], *each["box"]) for each in objects if each["box"]],
            [
                (label, *box)
                for label, box in zip(result["labels"], result["bboxes"].tolist(), strict=True)
            ],
        )
        if "keypoints" in labels:
            assert_same_rows(
                [
                    (3 * each["id"] + slot, x, y)
                    for each in objects
                    for slot, (x, y, visibility) in enumerate(each["keypoints"])
                    if visibility
                ],
                [
                    (slot, *point)
                    for slot, point in zip(
                        result["slots"], result["keypoints"].tolist(), strict=True
                    )
                ],
            )
        kept = {each["id"] for each in objects if each["box"] and each["piece"] == 0}
        dropped = [each["id"] for each in trace["dropped"] if each["piece"] == 0]
        assert sorted([*kept, *dropped]) == labels["labels"]

        mask = np.asarray(result["mask"])
        assert (trace["mask"].shape, trace["mask"].dtype) == (mask.shape, mask.dtype)
        if all(each["args"].get("area_for_downscale") != "image_mask" for each in walk([root])):
            assert np.mean(trace["mask"] == mask) >= 0.999
            for each in objects:
                pixels = int((np.asarray(result["masks"])[each["id"]] == 1).sum())
                assert abs(each["mask_pixels"] - pixels) <= 0.001 * mask.size
        else:  # blended like an image, so the tolerance is an image's
            assert np.mean(np.abs(trace["mask"].astype(int) - mask) <= 1) >= 0.999


def composed(filters, *stages):
    boxes, keypoints = FILTERS[filters]
    return albu(
        "Compose",
        *stages,
        bbox_params={"format": "pascal_voc", "label_fields": ["labels"], **boxes},
        keypoint_params={"format": "xy", "label_fields": ["slots"], **keypoints},
    )


@pytest.mark.parametrize("filters", FILTERS)
@pytest.mark.parametrize("case", [pytest.param(case, id=case.name) for case in cases_with_labels()])
def test_each_stage(case, filters, labelled, engine):
    device = "torch:cpu" if filters == "strict" else "cpu"
    assert_labels_agree(composed(filters, case.stage), labelled, engine, device)


@pytest.mark.parametrize("filters", FILTERS)
def test_a_chain_filters_when_the_library_does(filters, labelled, engine):
    stages = [
        albu("Blur", p=0.3),
        albu("RandomCrop", height=60, width=70),
        albu("OneOf", albu("HorizontalFlip"), albu("RandomScale", scale_limit=0.5), p=0.8),
        albu("PadIfNeeded", min_height=150, min_width=150),
        albu("Affine", rotate=(-50, 50), translate_percent=(-0.4, 0.4), p=0.8),
    ]
    assert_labels_agree(composed(filters, *stages), labelled, engine, seeds=60)


def test_the_detect_preset(labelled, engine):
    [root] = yaml.safe_load((PRESETS / "detect.auglens.yaml").read_text())["stages"]
    for index, each in enumerate(walk([root])):
        each.update(id=str(index), args=each.get("args", {}))
    assert_labels_agree(root, labelled, engine, seeds=20)


@pytest.mark.parametrize(
    ("box", "point", "params", "rule"),
    [
        ((-0.001, 0, 9, 9), (1, 1), {}, "invalid-box"),
        ((-5, 0, 9, 9), (1, 1), {"clip": True}, None),
        ((0, 0, 128.0001, 9), (1, 1), {}, None),
        ((5, 5, 5, 9), (1, 1), {"clip": True}, "invalid-box"),
        ((5, 5, 5, 9), (1, 1), {"filter_invalid_bboxes": True}, None),
        ((0, 0, 9, 9), (128, 1), {}, "invalid-keypoint"),
    ],
)
def test_a_check_fails_exactly_where_the_library_raises(box, point, params, rule, tmp_path):
    root = composed("plain", albu("HorizontalFlip"))
    root["args"]["bbox_params"] |= params
    x1, y1, x2, y2 = box
    annotation = {
        "image_id": 1,
        "category_id": 1,
        "bbox": [x1, y1, x2 - x1, y2 - y1],
        "keypoints": [*point, 2],
    }
    cv2.imwrite(str(tmp_path / "a.png"), picture("rgb"))
    (tmp_path / "coco.json").write_text(
        json.dumps({"images": [{"id": 1, "file_name": "a.png"}], "annotations": [annotation]})
    )
    (tmp_path / "pipeline.yaml").write_text(json.dumps({"stages": [root]}))
    problems = auglens_json("check", tmp_path / "pipeline.yaml", tmp_path, status=None)["problems"]
    assert [each["rule"] for each in problems] == ([rule] if rule else [])

    labels = {"bboxes": [box], "labels": [0], "keypoints": [point], "slots": [0]}
    try:
        Albumentations(root).run(0, picture("rgb"), **labels)
    except ValueError:
        assert rule
    else:
        assert not rule
