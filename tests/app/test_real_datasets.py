"""Public data sets, read in place, against values that other readers computed."""

import json
from collections import Counter

import numpy as np
import pytest

from support import REAL_DATA
from support.cli import auglens_json, write_pipeline

pytestmark = pytest.mark.skipif(
    not REAL_DATA.exists(), reason="the real data sets are not beside the checkout"
)
SETS = json.loads((REAL_DATA / "expected.json").read_text())["sets"] if REAL_DATA.exists() else {}


def assert_object(ours, expected):
    assert ours["label"] == expected["label"]
    assert ours["id"] == expected.get("id", ours["id"])
    assert ours["box"] == pytest.approx(expected["xyxy"], abs=0.001)
    if "polygon_points" in expected:
        assert len(ours["polygons"][0]) == 2 * expected["polygon_points"]
    if expected.get("segmentation", "").startswith("rle"):
        assert (ours["mask_pixels"], ours["mask_box"]) == (
            expected["mask_pixels"],
            expected["mask_xyxy"],
        )
    elif "mask_pixels" in expected:  # rasterisers differ along the outline
        x1, y1, x2, y2 = expected["mask_xyxy"]
        assert abs(ours["mask_pixels"] - expected["mask_pixels"]) <= (x2 - x1 + y2 - y1) / 2
    if "keypoints_visible" in expected:
        assert sum(point[2] == 2 for point in ours["keypoints"]) == expected["keypoints_visible"]
    if first := expected.get("first_visible_keypoint"):
        assert ours["keypoints"][first["index"]] == [*first["xy"], 2]


@pytest.mark.parametrize("name", SETS)
def test_a_set_gives_its_expected_values(name, tmp_path):
    expected = SETS[name]
    scan = auglens_json("scan", REAL_DATA / name, "--decode")
    assert scan["format"] == expected["format"]
    assert {
        each["name"]: ([each["width"], each["height"]], each["objects"]) for each in scan["images"]
    } == {
        image: (each["size"], each.get("objects", 0))
        for image, each in expected["per_image"].items()
    }
    assert len(scan["classes"]) == expected.get("categories", len(scan["classes"]))
    orphans = expected.get("label_files_without_image", [])
    assert [each["file"] for each in scan["problems"] if "no picture" in each["message"]] == orphans
    assert len(scan["problems"]) == len(orphans) + len(expected.get("zero_area_boxes", []))

    pipeline = write_pipeline(tmp_path, [])
    everything = []
    for image, facts in expected["per_image"].items():
        objects = auglens_json(
            "trace", pipeline, REAL_DATA / name, "--item", image, "--out", tmp_path
        )["objects"]
        everything += objects
        for ours, theirs in zip(objects, facts.get("first_objects", []), strict=False):
            assert_object(ours, theirs)
        for ours, theirs in zip(
            [each for each in objects if each["crowd"]], facts.get("crowd", []), strict=True
        ):
            assert_object(ours, theirs)
        if pixels := facts.get("SegmentationClass", facts).get("pixels_per_id"):
            ids, counts = np.unique(np.load(tmp_path / "mask.npy"), return_counts=True)
            assert dict(zip(map(str, ids), counts, strict=True)) == pixels
        if instances := facts.get("SegmentationObject"):
            assert [each["mask_pixels"] for each in objects] == [
                instances["pixels_per_id"][str(each["id"])] for each in objects
            ]

    assert len(everything) == expected.get("objects", 0)
    per_class = Counter(each["label"] for each in everything)
    assert per_class == expected.get("objects_per_class", per_class)
    flags = Counter(point[2] for each in everything for point in each["keypoints"])
    assert [flags[2], flags[1], flags[0]] == [
        expected.get(f"keypoints_{kind}", 0) for kind in ("visible", "occluded", "unlabelled")
    ]


@pytest.mark.parametrize(
    ("location", "options", "kind", "images"),
    [
        ("coco-instances/annotations/instances_val2017.json", [], "coco", 10),
        ("yolo-polygons/data.yaml", ["--split", "valid"], "yolo", 2),
        ("yolo-polygons/test/images", [], "yolo", 2),
        ("yolo-boxes/images/val2017", [], "yolo", 3),
        ("voc-bccd", ["--split", "test"], "voc", 1),
        ("voc-2012/JPEGImages", [], "voc", 2),
        ("masks-semantic/semantic_segmentation/config.yaml", ["--split", "val"], "masks", 3),
    ],
)
def test_other_ways_in(location, options, kind, images):
    scan = auglens_json("scan", REAL_DATA / location, *options)
    assert (scan["format"], len(scan["images"])) == (kind, images)
