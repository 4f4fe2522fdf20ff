import json
import runpy

import auglens
import cv2
import numpy as np
import pytest
import torch

from support import PRESETS, SAMPLES
from support.cli import auglens as command
from support.cli import auglens_json, write_pipeline
from support.sets import noise

LABELS = json.loads((SAMPLES / "labels.json").read_text())
IMAGE = noise(100, 100)
CROP = "{type: albumentations.CenterCrop, height: 50, width: 50}"
FLIP = "{type: albumentations.HorizontalFlip, p: 1}"


@pytest.fixture
def load(tmp_path):
    return lambda stages, **options: auglens.load(write_pipeline(tmp_path, stages), **options)


def sample(name, bgr=False):
    (entry,) = [each for each in LABELS["images"] if each["file_name"] == name]
    own = [each for each in LABELS["annotations"] if each["image_id"] == entry["id"]]
    image = cv2.imread(str(SAMPLES / name), cv2.IMREAD_COLOR_BGR if bgr else cv2.IMREAD_COLOR_RGB)
    boxes = [[x, y, x + w, y + h] for x, y, w, h in (each["bbox"] for each in own)]
    return {"image": image, "bboxes": boxes, "labels": [each["id"] for each in own], "name": name}


@pytest.mark.parametrize("name", ["classify", "detect", "segment", "pose", "imagenet", "yolo"])
def test_a_named_sample_is_what_the_window_shows(name, tmp_path):
    file = PRESETS / f"{name}.auglens.yaml"
    samples = [
        sample(each.name, bgr=name in ("imagenet", "yolo"))
        for each in sorted(SAMPLES.glob("*.jpg"))
    ]
    trace = auglens_json(
        "trace", file, SAMPLES, "--item", "coffee.jpg", "--epoch", 3, "--out", tmp_path
    )
    given = samples[3]
    if name == "segment":
        command(
            "trace",
            write_pipeline(tmp_path, []),
            SAMPLES,
            "--item",
            "coffee.jpg",
            "--out",
            tmp_path / "plain",
        )
        given["mask"] = np.load(tmp_path / "plain" / "mask.npy")
    result = auglens.load(file, partners=samples)(**given, epoch=3)
    assert result.keys() == given.keys() - {"name"}
    assert np.array_equal(result["image"], np.load(tmp_path / "image.npy"))
    assert result["labels"] == [int(str(each["id"]).split()[0]) for each in trace["objects"]]
    assert np.ravel(result["bboxes"]) == pytest.approx(
        np.ravel([each["box"] for each in trace["objects"]])
    )
    assert "mask" not in given or np.array_equal(result["mask"], np.load(tmp_path / "mask.npy"))


@pytest.mark.parametrize(
    ("form", "boxes"),
    [
        ("pascal_voc", [[2, 2, 12, 12, 7], [40, 30, 90, 60, 8]]),
        ("coco", [[2, 2, 10, 10, 7], [40, 30, 50, 30, 8]]),
        ("yolo", [[0.1, 0.1, 0.1, 0.1, 7], [0.6, 0.5, 0.5, 0.2, 8]]),
        ("albumentations", [[0.02, 0.02, 0.1, 0.1, 7], [0.4, 0.3, 0.9, 0.6, 8]]),
    ],
)
@pytest.mark.parametrize(
    "points",
    [
        "{format: xy, label_fields: [joints]}",
        "{format: yx, remove_invisible: false, label_fields: [joints]}",
    ],
)
def test_labels_come_back_as_from_albumentations(form, boxes, points, tmp_path):
    settings = (
        f"bbox_params: {{format: {form}, label_fields: [names]}}, keypoint_params: {points}, "
        "additional_targets: {other: image, depth: mask}"
    )
    file = write_pipeline(
        tmp_path, f"[{{type: albumentations.Compose, {settings}, stages: [{CROP}, {FLIP}]}}]"
    )
    command("export", file, "--to", "albumentations", "--out", tmp_path / "a.py")
    given = {
        "image": IMAGE,
        "other": noise(100, 100, 1),
        "depth": IMAGE[..., 0] / np.float32(9),
        "mask": IMAGE[..., 1],
        "masks": IMAGE.transpose(2, 0, 1),
        "bboxes": np.array(boxes, np.float32),
        "names": ["a", "b"],
        "keypoints": [(10, 10, 5), (40, 60, 6)],
        "joints": ["lost", "kept"],
    }
    theirs = runpy.run_path(str(tmp_path / "a.py"))["transform"](**given)
    for source in (file, tmp_path / "a.py"):
        ours = auglens.load(source)(**given)
        assert ours.keys() == theirs.keys()
        for key, value in theirs.items():
            assert type(ours[key]) is type(value), key
            assert (
                ours[key] == value
                if key in ("names", "joints")
                else np.allclose(ours[key], value, atol=1e-5)
            ), key


def test_keypoints_by_object_keep_their_slots_and_swap(load):
    flip = "{type: auglens.FlipWithPairs, pairs: [[0, 1]], keypoint_count: 2, p: 1}"
    points = np.float32([[[5, 5, 2], [6, 6, 2]], [[70, 40, 1], [10, 40, 2]]])
    result = load(f"[{CROP}, {flip}]")(
        image=IMAGE,
        bboxes=[[2, 2, 12, 12], [30, 30, 70, 70]],
        keypoints=points,
        labels=torch.tensor([3, 4]),
    )
    assert result["keypoints"].tolist() == [[[64, 15, 0], [4, 15, 1]]]
    assert result["labels"].tolist() == [4]
    flat = load(f"[{flip}]")(image=IMAGE, keypoints=points[..., :2].reshape(4, 2))["keypoints"]
    assert flat.tolist() == [[93, 6], [94, 5], [89, 40], [29, 40]]


@pytest.mark.parametrize(
    "view",
    [
        lambda image: image[::-1, :, ::-1].copy()[::-1, :, ::-1],
        lambda image: np.asfortranarray(image),
        lambda image: np.pad(image, [(1, 1), (2, 2), (0, 0)])[1:-1, 2:-2],
        lambda image: np.frombuffer(image.tobytes(), np.uint8).reshape(image.shape),
        lambda image: torch.from_numpy(image).permute(2, 0, 1),
        lambda image: torch.from_numpy(image).permute(2, 0, 1).contiguous(),
    ],
)
def test_any_memory_layout(load, view):
    given = view(IMAGE)
    result = load(f"[{FLIP}]")(image=given)["image"]
    assert type(result) is type(given)
    assert np.array_equal(
        result.permute(1, 2, 0) if torch.is_tensor(result) else result, IMAGE[:, ::-1]
    )


@pytest.mark.parametrize("dtype", [bool, np.int16, np.int64, np.uint16, np.float32])
def test_a_mask_keeps_its_type_and_no_result_is_the_callers_memory(load, dtype):
    mask = (IMAGE[..., 0].astype(int) - 9).astype(dtype)
    result = load("[{type: albumentations.Crop, x_max: 100, y_max: 50}]")(
        image=IMAGE, mask=mask, labels=3, bboxes=None
    )
    assert result["mask"].dtype == dtype and np.array_equal(result["mask"], mask[:50])
    assert (result["labels"], result["bboxes"]) == (3, None)
    assert not np.shares_memory(result["image"], IMAGE) and result["image"].flags.writeable


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"name": "a.jpg"}, "needs “epoch”"),
        ({"image": IMAGE[:9]}, "CenterCrop"),
        ({"image": IMAGE.astype(int)}, "not int64"),
        ({"image": IMAGE.transpose(2, 0, 1)}, "3×100×100"),
        ({"image": IMAGE[:0]}, "“image”"),
        ({"mask": IMAGE[:60]}, "100×60"),
        ({"bboxes": [[1, 2, 3]]}, "at least 4"),
        ({"bboxes": [[1, 2, 3, 4, "cat"]]}, "only numbers"),
        ({"bboxes": [[1, 2, 3, np.nan]]}, "not finite"),
        ({"bboxes": [[1, 2, 3, 4]], "labels": [1, 2]}, "2 items for 1"),
    ],
)
def test_a_bad_call_says_why(load, data, words):
    with pytest.raises(auglens.Error, match=words):
        load(f"[{CROP}]")(**{"image": IMAGE} | data)


def test_a_misspelt_label_is_not_passed_through(load):
    with pytest.raises(TypeError, match="'boxes'"):
        load(f"[{CROP}]")(image=IMAGE, boxes=[])


@pytest.mark.parametrize(
    ("stages", "words"),
    [
        ("[{type: mine.Thing}]", "not in the catalogue"),
        ("[{type: albumentations.Blur, p: 2}]", "between 0 and 1"),
        ("[{type: mmpretrain.ColorJitter, hue: 0.1}]", "cannot run"),
        ("[{type: ultralytics.Mosaic}]", "partners"),
    ],
)
def test_what_cannot_run_is_refused_at_load(load, stages, words):
    with pytest.raises(auglens.Error, match=words):
        load(stages)


def test_errors_warn_and_unknown_pairs_raise(load):
    with pytest.warns(UserWarning, match="scaled-twice"):
        load("[{type: albumentations.Normalize}, {type: albumentations.Normalize}]")
    person = {
        "image": IMAGE,
        "bboxes": [[20, 20, 80, 80]],
        "keypoints": np.linspace([30, 25, 2], [70, 75, 2], 17)[None],
    }
    with pytest.raises(auglens.Error, match="flip_pairs"):
        auglens.load(PRESETS / "topdown.auglens.yaml")(**person)
    result = auglens.load(PRESETS / "topdown.auglens.yaml", flip_pairs=[(1, 2)])(**person)
    assert (result["image"].shape, result["keypoints"].shape) == ((3, 256, 192), (1, 17, 3))


@pytest.mark.parametrize(
    "device", ["cpu", "torch:cpu", *(["cuda"] if torch.cuda.is_available() else [])]
)
@pytest.mark.parametrize("name", ["classify", "detect", "segment"])
def test_a_batch_is_its_samples(name, device):
    pipeline = auglens.load(PRESETS / f"{name}.auglens.yaml")
    samples = [sample(each.name) for each in sorted(SAMPLES.glob("*.jpg"))]
    samples = [each | {"mask": each["image"][..., 0].astype(np.int64)} for each in samples]
    batch = pipeline.batch(
        **{key: [each[key] for each in samples] for key in samples[0]}, epoch=1, device=device
    )
    assert batch["index"] == list(range(6)) and batch["mask"].dtype == torch.int64
    for index, each in enumerate(samples):
        alone = pipeline.batch(
            **{key: [value] for key, value in each.items()}, epoch=1, device=device
        )
        single = pipeline(**each, epoch=1)
        assert torch.equal(batch["image"][index], alone["image"][0])
        assert device != "cpu" or torch.equal(batch["image"][index], single["image"])
        levels = (batch["image"][index].cpu() - single["image"]).abs() * 0.224 * 255
        assert (levels < 1.5).float().mean() > 0.999
        assert (batch["mask"][index].cpu() == single["mask"]).float().mean() > 0.999
        assert (batch["bboxes"][index], batch["labels"][index]) == (
            single["bboxes"],
            single["labels"],
        )


def test_a_batch_names_what_is_ragged_and_leaves_out_what_is_dropped(load):
    images = [IMAGE, IMAGE[:9], IMAGE]
    with pytest.raises(auglens.Error, match="sample 0.*sample 1"):
        load(f"[{FLIP}]").batch(image=images)
    with pytest.raises(auglens.Error, match="missing"):
        load(f"[{FLIP}]").batch(image=images, device="cuda:99")
    dropping = load("[{type: auglens.DropIfSmaller}]")
    batch = dropping.batch(image=images, labels=[4, 5, 6])
    assert (batch["index"], batch["labels"], batch["image"].shape) == (
        [0, 2],
        [4, 6],
        (2, 100, 100, 3),
    )
    assert dropping(image=images[1]) == {}
