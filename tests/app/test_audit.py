import base64
import html.parser
import json
import math
import random
import runpy
import shutil

import cv2
import numpy as np
import pytest

from support import PRESETS, SAMPLES
from support.cli import auglens, auglens_json, write_pipeline
from support.sets import annotation, coco, noise, pictures, write_rgb

CROPPING = """
- type: albumentations.Compose
  bbox_params: {format: coco, label_fields: [labels], min_visibility: 0.4, min_area: 30}
  stages:
    - {type: albumentations.Affine, scale: [0.6, 1.8], rotate: [-25, 25], p: 0.7}
    - {type: albumentations.RandomCrop, height: 64, width: 64}
    - {type: albumentations.CoarseDropout, hole_height_range: [8, 30], hole_width_range: [8, 30]}
"""


@pytest.fixture
def scenes(tmp_path):
    """Small objects of one class, and large ones of another."""
    generator = np.random.default_rng(1)
    scenes = []
    for size in [(90, 120), (100, 70), (128, 128)] * 4:
        corners = generator.uniform(0, 30, (4, 2)) * [size[1] / 64, size[0] / 64]
        sides = [7, 7, 35, 35]
        objects = [
            annotation((x, y, x + side, y + side), category=1 + (side > 7))
            for (x, y), side in zip(corners, sides, strict=True)
        ]
        scenes.append((size, objects))
    coco(tmp_path / "data", *scenes, names=("small", "large"))
    return scenes


def test_survival_agrees_with_a_loop_over_albumentations(tmp_path, scenes):
    draws = 150
    pipeline = write_pipeline(tmp_path, CROPPING)
    auglens("export", pipeline, "--to", "albumentations", "--out", tmp_path / "a.py")
    transform = runpy.run_path(str(tmp_path / "a.py"))["transform"]
    transform.set_random_state(np.random.default_rng(0), random.Random(1))
    kept = [
        transform(
            image=noise(*size),
            bboxes=[each["bbox"] for each in objects],
            labels=[each["category_id"] for each in objects],
        )["labels"]
        for size, objects in scenes * draws
    ]

    audit = auglens_json("audit", pipeline, tmp_path / "data", "--draws", draws, "--labels-only")
    assert (audit["samples"], audit["failed"], audit["objects_in"]) == (len(kept), 0, 4 * len(kept))
    for ours, theirs in [
        (audit["objects_out"], [len(each) for each in kept]),
        (audit["classes"][0]["kept"], [each.count(1) for each in kept]),
        (audit["classes"][1]["kept"], [each.count(2) for each in kept]),
        (audit["empty"], [not each for each in kept]),
    ]:
        assert abs(ours - sum(theirs)) < 4 * np.std(theirs) * math.sqrt(2 * len(kept))
    assert [each["in"] for each in audit["sizes"][:4]] == [2 * len(kept), 0, 0, 2 * len(kept)]
    assert (
        sum(sum(each["lost"].values()) for each in audit["stages"])
        == audit["objects_in"] - audit["objects_out"]
    )


@pytest.mark.parametrize("name", ["detect", "yolo", "topdown", "segment"])
def test_labels_alone_give_the_same_counts_and_runs_repeat(name):
    command = ("audit", PRESETS / f"{name}.auglens.yaml", SAMPLES, "--draws", 5)
    full, alone = auglens_json(*command), auglens_json(*command, "--labels-only")
    for key in ("samples", "objects_in", "objects_out", "classes", "stages", "shapes", "keypoints"):
        assert full[key] == alone[key]
    assert full == auglens_json(*command)
    assert alone["mean"] is None


def test_the_worst_sample_is_the_one_that_trace_shows(tmp_path, scenes):
    pipeline = write_pipeline(tmp_path, CROPPING)
    worst = auglens_json("audit", pipeline, tmp_path / "data", "--draws", 9)["worst"]["most_lost"][
        0
    ]
    trace = auglens_json(
        "trace",
        pipeline,
        tmp_path / "data",
        "--item",
        worst["file"],
        "--epoch",
        worst["epoch"],
        "--out",
        tmp_path / "out",
    )
    assert len(trace["dropped"]) == worst["score"] > 0


@pytest.mark.parametrize("color", ["rgb", "bgr"])
def test_pixel_figures(tmp_path, color):
    images = [noise(40, 60, seed) // np.uint8([1, 2, 4]) + 1 for seed in range(3)]
    stages = """
    - {type: albumentations.RandomBrightnessContrast, brightness_limit: [0.2, 0.2],
       contrast_limit: 0, p: 1}
    - {type: albumentations.PadIfNeeded, min_height: 60, min_width: 60}
    - {type: albumentations.Normalize}
    """
    audit = auglens_json(
        "audit",
        write_pipeline(tmp_path, stages, input={"color": color}),
        pictures(tmp_path / "data", *images),
    )
    brighter = np.minimum(np.array(images, int) + 51, 255)
    padded = np.pad(brighter, [(0, 0), (10, 10), (0, 0), (0, 0)]).reshape(-1, 3) / 255
    assert audit["padding"] == pytest.approx(1 / 3, abs=1e-6)
    assert audit["clipping"] == pytest.approx((brighter == 255).mean(), abs=1e-6)
    assert audit["mean"] == pytest.approx(padded.mean(0), abs=1e-6)
    assert audit["std"] == pytest.approx(padded.std(0), abs=1e-6)


@pytest.mark.parametrize(
    "stage",
    [
        "{type: albumentations.Affine, scale: [0.5, 0.9], rotate: [10, 70], p: 1}",
        "{type: albumentations.Perspective, fit_output: true, scale: [0.2, 0.2], p: 1}",
        "{type: torchvision.RandomRotation, degrees: [20, 60], expand: true}",
        "{type: ultralytics.Mosaic, imgsz: 64}",
    ],
)
def test_padding_is_the_share_that_the_border_painted(tmp_path, stage):
    pipeline = write_pipeline(tmp_path, f"[{stage}]")
    data = pictures(tmp_path / "data", np.full((48, 64, 3), 255, np.uint8))
    auglens("trace", pipeline, data, "--out", tmp_path / "out")
    painted = (np.load(tmp_path / "out" / "image.npy") < 128).mean()
    assert auglens_json("audit", pipeline, data)["padding"] == pytest.approx(painted, abs=0.02)
    assert painted > 0.1


def test_files_that_would_crash_and_thresholds(tmp_path, scenes):
    command = ("audit", write_pipeline(tmp_path, CROPPING), tmp_path / "data", "--draws", 3)
    kept = auglens_json(*command)["survival"]
    auglens(*command, "--min-survival", kept - 0.01, "--max-padding", 0.9)
    assert "--min-survival" in auglens(*command, "--min-survival", kept + 0.01, status=1).stderr
    auglens(*command, "--labels-only", "--max-clipping", 0.1, status=2)

    write_rgb(tmp_path / "data" / "1.png", noise(100, 60))
    (tmp_path / "data" / "2.png").write_bytes((tmp_path / "data" / "2.png").read_bytes()[:900])
    audit = auglens_json(*command, status=1)
    assert [(each["file"], each["stage"] is None) for each in audit["failures"]] == [
        ("1.png", False),
        ("2.png", True),
    ]
    assert (audit["samples"], audit["failed"]) == (36, 6)
    auglens(*command, "--max-failed", 6)


def test_a_suggested_range_meets_its_goal_and_a_wider_one_does_not(tmp_path):
    data = coco(tmp_path / "data", ((100, 100), [annotation((49, 49, 51, 51))]))
    shift = "[{type: albumentations.Affine, translate_px: [-5, 5], p: 1}]"
    command = ("audit", write_pipeline(tmp_path, shift), data, "--min-survival", 0.25)
    found = auglens_json(*command, "--suggest", "Affine.translate_px")
    # It stays in for shifts within 51 on each axis, so (51 / reach)² of the draws keep it.
    assert found["value"][1] - found["value"][0] == pytest.approx(2 * 102, rel=0.06)
    assert found["survival"] >= 0.25
    assert "no range" in auglens(*command, "--suggest", "Affine.p", status=1).stderr
    assert "Affine" in auglens(*command, "--suggest", "Warp.scale", status=1).stderr


def test_a_range_that_stays_under_a_clipping(tmp_path):
    data = pictures(tmp_path / "data", np.full((8, 8, 3), 204, np.uint8))
    stage = "[{type: albumentations.RandomBrightnessContrast, contrast_limit: 0, p: 1}]"
    found = auglens_json(
        "audit",
        write_pipeline(tmp_path, stage),
        data,
        "--max-clipping",
        0,
        "--suggest",
        "RandomBrightnessContrast.brightness_limit",
    )
    # 204 is 0.8 of white. The search's 96 draws miss an overshoot of 0.05 less than once in 100.
    assert found["value"] == pytest.approx([-0.8, 0.2], abs=0.05)


def test_the_report_stands_alone_and_names_stay_text(tmp_path):
    name = '<img src=x onerror="a()">&amp;'
    data = coco(tmp_path / "data", ((80, 80), [annotation((1, 1, 9, 9))]), names=(name,))
    shutil.copy(data / "0.png", data / f"{name}.png")
    (data / "coco.json").write_text(
        (data / "coco.json").read_text().replace('"0.png"', json.dumps(f"{name}.png"))
    )
    auglens(
        "audit",
        write_pipeline(tmp_path, CROPPING),
        data,
        "--draws",
        9,
        "--html",
        tmp_path / "a.html",
    )

    tags, text = [], []
    parser = html.parser.HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = text.append
    parser.feed((tmp_path / "a.html").read_text())
    assert name in text and any(each.startswith(f"{name}.png, epoch") for each in text)
    assert not [tag for tag, _ in tags if tag in ("script", "link", "a")]
    sources = [attributes["src"] for _, attributes in tags if "src" in attributes]
    assert sources
    for source in sources:
        assert source.startswith("data:image/jpeg;base64,")
        data = np.frombuffer(base64.b64decode(source.split(",")[1]), np.uint8)
        assert cv2.imdecode(data, cv2.IMREAD_COLOR).shape == (64, 64, 3)
