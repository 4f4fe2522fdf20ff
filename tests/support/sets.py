"""Writes small data sets."""

import json

import cv2
import numpy as np

EYES = ["left_eye", "right_eye"]


def noise(height, width, seed=0):
    return np.random.default_rng(seed).integers(1, 255, (height, width, 3), np.uint8)


def write_rgb(file, image):
    file.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(file), image[..., ::-1])


def pictures(folder, *images):
    """Each is an RGB array, or the height and width of a noisy one."""
    for index, image in enumerate(images):
        write_rgb(folder / f"{index}.png", noise(*image) if isinstance(image, tuple) else image)
    return folder


def masked(folder, mask, names=()):
    write_rgb(folder / "images" / "0.png", noise(*np.shape(mask)))
    (folder / "masks").mkdir()
    cv2.imwrite(str(folder / "masks" / "0.png"), np.asarray(mask, np.uint8))
    if names:
        (folder / "classes.txt").write_text("\n".join(names))
    return folder


def annotation(box, points=(), outlined=False, category=1):
    x1, y1, x2, y2 = box
    entry = {"category_id": category, "bbox": [x1, y1, x2 - x1, y2 - y1]}
    if points:
        entry["keypoints"] = [value for point in points for value in (*point, 2)]
    if outlined:
        entry["segmentation"] = [[x1, y1, x2, y1, x2, y2, x1, y2]]
    return entry


def coco(folder, *scenes, names=("thing",), joints=()):
    """A scene is a height and width, and a list of annotations."""
    pictures(folder, *(size for size, _ in scenes))
    listed = [each | {"image_id": index} for index, (_, own) in enumerate(scenes) for each in own]
    document = {
        "images": [
            {"id": index, "file_name": f"{index}.png", "height": size[0], "width": size[1]}
            for index, (size, _) in enumerate(scenes)
        ],
        "annotations": [each | {"id": number} for number, each in enumerate(listed, 1)],
        "categories": [
            {"id": number, "name": name} | ({"keypoints": list(joints)} if joints else {})
            for number, name in enumerate(names, 1)
        ],
    }
    (folder / "coco.json").write_text(json.dumps(document))
    return folder
