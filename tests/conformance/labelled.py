"""One image with every kind of label."""

import json

import cv2
import numpy as np
import pycocotools.mask
import pytest

from conformance.cases import picture

WIDTH, HEIGHT = 128, 90
# Off the grid: where an edge meets a crop's exactly, float32 rounding decides in the library.
BOXES = [
    (10.3, 12.1, 40.7, 70.2),
    (0, 0, 128, 90),
    (100.6, 3.3, 127.4, 9.1),
    (60.1, 40.2, 63.3, 44.1),
    (30.2, 50.3, 90.1, 88.4),
]
KEYPOINTS = [
    [(x1 + 0.25, y1 + 0.5), ((x1 + x2) / 2, y2 - 1), (x2 - 0.5, y1 + 1)] for x1, y1, x2, y2 in BOXES
]


def instance_masks():
    masks = np.zeros((len(BOXES), HEIGHT, WIDTH), np.uint8)
    for mask, box in zip(masks, np.round(BOXES).astype(int), strict=True):
        cv2.fillPoly(mask, [box[[0, 1, 2, 1, 0, 3]].reshape(3, 2)], 1)
    return masks


def write_labelled(folder):
    """A data set of one image, and the same as the library takes it."""
    masks = instance_masks()
    classes = (masks * np.arange(1, 6, dtype=np.uint8)[:, None, None] * 10).max(0)
    cv2.imwrite(str(folder / "a.png"), picture("rgb")[..., ::-1])
    cv2.imwrite(str(folder / "a_mask.png"), classes)
    annotations = []
    for index, (x1, y1, x2, y2) in enumerate(BOXES):
        rle = pycocotools.mask.encode(np.asfortranarray(masks[index]))
        annotations.append(
            {
                "id": index,
                "image_id": 1,
                "category_id": 1,
                "bbox": [x1, y1, x2 - x1, y2 - y1],
                "keypoints": [number for point in KEYPOINTS[index] for number in (*point, 2)],
                "segmentation": rle | {"counts": rle["counts"].decode()},
            }
        )
    coco = {"images": [{"id": 1, "file_name": "a.png"}], "annotations": annotations}
    (folder / "coco.json").write_text(json.dumps(coco))
    return folder, {
        "mask": classes,
        "masks": masks,
        "bboxes": np.array(BOXES, np.float32),
        "labels": list(range(len(BOXES))),
        "keypoints": np.array(KEYPOINTS, np.float32).reshape(-1, 2),
        "slots": list(range(3 * len(BOXES))),
    }


def assert_same_rows(ours, theirs):
    """In any order; a row is an identity, then coordinates."""
    remaining = list(theirs)
    for row in ours:
        nearest = min(
            remaining, key=lambda other: np.abs(np.subtract(row, other)).max(), default=None
        )
        assert nearest == pytest.approx(row, abs=0.01)
        remaining.remove(nearest)
    assert not remaining
