"""Layouts and label files as people have them."""

import json

import cv2
import numpy as np
import pytest

from support import DATA, PRESETS, SAMPLES
from support.cli import auglens, auglens_json, write_pipeline

AWKWARD = DATA / "awkward" / "files"
PICTURE = cv2.imencode(".png", np.zeros((100, 200, 3), np.uint8))[1].tobytes()
MASK = cv2.imencode(".png", np.full((100, 200), 7, np.uint8))[1].tobytes()
ROW = "0 0.5 0.5 0.2 0.4\n"
BOX = [80, 30, 120, 70]


def voc(*objects, size=(200, 100)):
    boxes = "\n".join(
        f"<object><name>{name}</name><bndbox><xmin>{x1}</xmin><ymin>{y1}</ymin>"
        f"<xmax>{x2}</xmax><ymax>{y2}</ymax></bndbox></object>"
        for name, (x1, y1, x2, y2) in objects
    )
    sides = f"<size><width>{size[0]}</width><height>{size[1]}</height></size>"
    return f"<annotation>\n{sides}\n{boxes}\n</annotation>"


def coco(*annotations, name="a.png"):
    common = {"id": 1, "image_id": 1, "category_id": 5, "bbox": [80, 30, 40, 40]}
    lines = ",\n".join(json.dumps(common | each) for each in annotations or [{}])
    images = json.dumps([{"id": 1, "file_name": name}])
    categories = json.dumps([{"id": 5, "name": "cat"}])
    return f'{{"annotations": [\n{lines}\n], "images": {images}, "categories": {categories}}}'


@pytest.fixture
def make(tmp_path):
    def write(files):
        for name, content in files.items():
            file = tmp_path / "set" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "set"

    return write


@pytest.fixture
def trace(tmp_path):
    def run(dataset, *options, stages=(), **top):
        pipeline = write_pipeline(tmp_path, stages or [], **top)
        return auglens_json("trace", pipeline, dataset, "--out", tmp_path / "out", *options)

    return run


def summary(dataset, *options, status=0):
    scan = auglens_json("scan", dataset, *options, status=status)
    return scan["format"], {each["name"]: each["objects"] for each in scan["images"]}


def messages(dataset, *options, status=1):
    return [
        f"{each['file']}: {each['message']}"
        for each in auglens_json("scan", dataset, *options, status=status)["problems"]
    ]


@pytest.mark.parametrize(
    "files",
    [
        {
            "labels/a.txt": "\ufeff\r\n0.0\t5e-1  .5 +0.2 4E-1 \r\n\r\n",
            "data.yaml": "\ufeffnames: {'0': cat}\r\n",
        },
        {"labels/a.TXT": "# cat\r0 0.5 0.5 0.2 0.4 0.93\r", "classes.txt": "cat\r\n"},
        {"labels/a.txt": "0 0.4 0.3 0.6 0.3 0.6 0.7", "obj.names": "cat"},
        {
            "Annotations/a.XML": "\ufeff"
            + voc((" cat ", [" 8e1", "30.0", 120, 70])).replace("\n", "\r\n")
        },
        {
            "x.json": "\ufeff"
            + coco({"image_id": "1", "category_id": 5.0, "bbox": ["80", 3e1, 40, 40]})
        },
        {"x.JSON": coco({"bbox": [], "segmentation": [[80, 30, 120, 30, 120, 70]]})},
        {"x.json": coco({"area": float("nan")}, name="C:\\work\\images\\A.JPG")},
    ],
)
def test_label_files_read_as_clean_ones(files, make, trace):
    [found] = trace(make({"images/a.png": PICTURE, **files}))["objects"]
    assert (found["label"], found["box"]) == ("cat", pytest.approx(BOX))


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("labels/a.txt", ROW + "\n0 0.5 0.5 0.2\n", "labels/a.txt: line 3: it has 4 numbers"),
        (
            "labels/a.txt",
            "0 0,5 0,5 0,2 0,4\n" + ROW,
            "labels/a.txt: line 1: “0,5” is not a number",
        ),
        (
            "labels/a.txt",
            ROW + "0 100 50 40 40",
            "labels/a.txt: line 2: the coordinates look like pixels",
        ),
        ("a.xml", voc(("cat", BOX), ("dog", ["x", 1, 2, 3])), "a.xml: line 4: <xmin>"),
        ("x.json", coco({}, {"bbox": [1, 2, 3]}), "x.json: line 3: “bbox”"),
        ("x.json", coco({"bbox": [1, None, 3, 4]}, {}), "x.json: line 2: “bbox”"),
        ("x.json", coco({}, {"image_id": 9}), "x.json: line 3: no image"),
    ],
)
def test_a_bad_row_is_named_and_the_rest_loads(name, content, expected, make):
    dataset = make({"images/a.png": PICTURE, name: content})
    [message] = messages(dataset)
    assert message.startswith(expected)
    assert list(summary(dataset, status=1)[1].values()) == [1]


def test_a_broken_file_is_named_and_the_rest_loads(make):
    dataset = make(
        {
            "a.png": PICTURE,
            "b.png": PICTURE,
            "a.xml": voc(("cat", BOX))[:-20],
            "b.xml": voc(("cat", BOX)),
        }
    )
    assert messages(dataset)[0].startswith("a.xml: line 3: this is not valid XML")
    assert summary(dataset, status=1) == ("voc", {"a.png": 0, "b.png": 1})


def test_a_cut_off_coco_file_says_where(make):
    assert messages(make({"a.png": PICTURE, "x.json": coco({}, {})[:150]}))[0].startswith(
        "x.json: line 3"
    )


def test_a_bad_segmentation_leaves_the_box(make, trace):
    dataset = make(
        {
            "a.png": PICTURE,
            "x.json": coco({"segmentation": {"size": [100, 200], "counts": [5, 99999]}}),
        }
    )
    assert "do not fit" in messages(dataset, "--decode")[0]
    assert trace(dataset)["objects"][0]["box"] == BOX


@pytest.mark.parametrize(
    "config",
    [
        "train: images/train\nval: [images/val]",
        "path: /home/else/set\ntrain: images/train\nval: images/val",
        "train: D:\\data\\set\\images\\train\nval: ../images/val/",
        "train: train.txt\nval: images/val",
        "nc: 1",
    ],
)
def test_yolo_splits_survive_stale_paths(config, make):
    dataset = make(
        {
            "data.yaml": f"names: [cat]\n{config}",
            "train.txt": "/old/images/train/a.png\r\n",
            "images/train/a.png": PICTURE,
            "images/val/a.png": PICTURE,
            "labels/val/a.txt": ROW,
        }
    )
    assert messages(dataset, status=0) == []
    assert summary(dataset, "--split", "train") == ("yolo", {"images/train/a.png": 0})
    assert summary(dataset / "data.yaml", "--split", "val") == ("yolo", {"images/val/a.png": 1})
    assert "It has train, val" in auglens("scan", dataset, "--split", "tset", status=1).stderr


def test_an_orphan_label_is_not_given_to_another_folders_picture(make):
    dataset = make(
        {
            "images/x/a.png": PICTURE,
            "images/y/b.png": PICTURE,
            "labels/y/a.txt": ROW,
            "labels/y/b.txt": ROW,
        }
    )
    assert summary(dataset) == ("yolo", {"images/x/a.png": 0, "images/y/b.png": 1})
    assert messages(dataset, status=0) == ["labels/y/a.txt: there is no picture of this name"]


@pytest.mark.parametrize(
    ("config", "numbers"),
    [
        ("kpt_shape: [3, 3]", "0.5 0.5 2 0 0 0 0.6 0.7 2"),
        ("kpt_shape: [3, 2]", "0.5 0.5 0 0 0.6 0.7"),
        ("", "0.5 0.5 2 0 0 0 0.6 0.7 2"),
    ],
)
def test_yolo_poses(config, numbers, make, trace):
    dataset = make(
        {
            "images/a.png": PICTURE,
            "labels/a.txt": f"{ROW.strip()} {numbers}",
            "data.yaml": f"names: [cat]\nflip_idx: [0, 2, 1]\n{config}",
        }
    )
    assert trace(dataset)["objects"][0]["keypoints"] == [[100, 50, 2], [0, 0, 0], [120, 70, 2]]
    assert auglens_json("scan", dataset)["classes"][0]["flip_pairs"] == [[1, 2]]


def test_coco_files_of_several_splits_are_one_set(make):
    dataset = make(
        {
            f"{split}/{name}": content
            for split in ("train", "valid")
            for name, content in [("a.png", PICTURE), ("_annotations.coco.json", coco())]
        }
    )
    assert summary(dataset) == ("coco", {"train/a.png": 1, "valid/a.png": 1})
    assert summary(dataset, "--split", "val") == ("coco", {"valid/a.png": 1})


@pytest.mark.parametrize(
    ("files", "flag", "choice", "kind"),
    [
        ({"boxes.json": coco(), "people.json": coco()}, "--labels", "people.json", "coco"),
        ({"x.json": coco(), "labels/a.txt": ROW}, "--labels", "labels", "yolo"),
        (
            {"images/a.xml": voc(("cat", BOX)), "images/a.txt": ROW},
            "--labels",
            "images/a.xml",
            "voc",
        ),
        ({"masks/a.png": MASK, "masks_v2/a.png": MASK}, "--masks", "masks_v2", "masks"),
        ({"x.json": coco(), "imgs/a.png": PICTURE}, "--images", "imgs", "coco"),
    ],
)
def test_an_ambiguous_layout_is_settled_by_a_flag(files, flag, choice, kind, make):
    dataset = make({"images/a.png": PICTURE, **files})
    refusal = auglens("scan", dataset, status=1).stderr
    assert flag in refusal
    assert str(dataset / choice) in refusal
    found, images = summary(dataset, flag, dataset / choice)
    assert (found, len(images)) == (kind, 1)


@pytest.mark.parametrize(
    ("picture", "mask"),
    [
        ("images/a.jpg", "masks/a.png"),
        ("a.png", "a_mask.png"),
        ("img_dir/val/a.png", "ann_dir/val/a.png"),
        ("leftImg8bit/val/x/a_leftImg8bit.png", "gtFine/val/x/a_gtFine_labelIds.png"),
    ],
)
def test_masks_are_paired_and_never_listed(picture, mask, make, trace, tmp_path):
    dataset = make({picture: PICTURE, mask: MASK})
    assert summary(dataset) == ("masks", {picture: 0})
    trace(dataset)
    assert np.unique(np.load(tmp_path / "out" / "mask.npy")).tolist() == [7]


def test_masks_may_be_anywhere(make):
    dataset = make({"x/a.png": PICTURE, "y/a.png": MASK})
    assert summary(dataset / "x", "--masks", dataset / "y") == ("masks", {"a.png": 0})
    assert summary(dataset, "--masks", dataset / "y") == ("masks", {"x/a.png": 0})


@pytest.mark.parametrize("name", ["mask_palette_255.png", "mask_palette_shared_colour.png"])
def test_a_palette_mask_gives_its_indices(name, make, trace, tmp_path):
    trace(
        make(
            {
                "images/a.jpg": (AWKWARD / "UPPER.JPG").read_bytes(),
                "masks/a.png": (AWKWARD / name).read_bytes(),
            }
        )
    )
    ids, counts = np.unique(np.load(tmp_path / "out" / "mask.npy"), return_counts=True)
    expected = json.loads((AWKWARD.parent / "expected.json").read_text())[name]["pixels_per_index"]
    assert dict(zip(map(str, ids), counts, strict=True)) == expected


def test_a_mask_that_cannot_be_used_is_named(make):
    colours = cv2.imencode(".png", np.full((100, 200, 3), (1, 2, 3), np.uint8))[1].tobytes()
    small = cv2.imencode(".png", np.zeros((5, 5), np.uint8))[1].tobytes()
    dataset = make(
        {
            "images/a.png": PICTURE,
            "images/b.png": PICTURE,
            "masks/a.png": colours,
            "masks/b.png": small,
        }
    )
    first, second = messages(dataset, "--decode")
    assert "masks/a.png: the mask holds colours" in first
    assert "masks/b.png: the mask is 5×5" in second


def test_class_folders_are_no_masks_and_captions_no_labels(make):
    dataset = make(
        {
            "train/with_mask/1.jpg": PICTURE,
            "train/plain/1.jpg": PICTURE,
            "train/plain/1.txt": "a face",
            "val/plain/2.jpg": PICTURE,
        }
    )
    scan = auglens_json("scan", dataset)
    assert (scan["format"], scan["splits"]) == ("classes", ["train", "val"])
    assert [each["classes"] for each in scan["images"]] == [["plain"], ["with_mask"], ["plain"]]


def test_exif_is_flagged_against_the_labels_and_other_loaders(make):
    turned = (AWKWARD / "exif_6.jpg").read_bytes()
    scan = auglens_json(
        "scan",
        make(
            {
                "a.jpg": turned,
                "a.xml": voc(size=(64, 96)),
                "b.jpg": turned,
                "b.xml": voc(size=(96, 64)),
            }
        ),
    )
    [problem] = scan["problems"]
    assert problem["file"] == "a.jpg"
    assert "EXIF" in problem["message"]
    assert [note["file"] for note in scan["notes"] if "Pillow" in note["message"]] == [
        "a.jpg",
        "b.jpg",
    ]


def test_a_lost_object_says_where_and_why(make, trace):
    dataset = make(
        {"a.png": PICTURE, "x.json": coco({"id": "big", "bbox": [91, 0, 50, 50]}, {"id": 2})}
    )
    stages = """[{type: albumentations.Compose,
        bbox_params: {format: coco, min_visibility: 0.3}, stages: [
        {type: albumentations.RandomCrop, height: 100, width: 100, pin: {left: 0}},
        {type: albumentations.Affine, rotate: 45, scale: 0.5, p: 1}]}]"""
    result = trace(dataset, stages=stages)
    [lost] = result["dropped"]
    assert (lost["id"], lost["stage"], lost["reason"]) == (
        "big",
        "RandomCrop",
        "18% visible, threshold 30%",
    )
    assert result["objects"][0]["history"] == [
        "clipped at RandomCrop: 50% visible",
        "box area grew 125% at Affine",
    ]


def test_polygons_follow_the_pixels(make, trace):
    dataset = make(
        {"a.png": PICTURE, "x.json": coco({"segmentation": [[80, 30, 120, 30, 120, 70, 80, 70]]})}
    )
    stages = """[{type: albumentations.RandomCrop, height: 100, width: 100, pin: {left: 0}},
        {type: albumentations.PadIfNeeded, min_height: 100, min_width: 130, position: top_left},
        {type: albumentations.HorizontalFlip, p: 1},
        {type: albumentations.Affine, rotate: 180, p: 1}]"""
    [found] = trace(dataset, stages=stages)["objects"]
    corners = np.reshape(found["polygons"], (-1, 2))
    assert [*corners.min(0), *corners.max(0)] == pytest.approx([80, 30, 100, 70])
    assert (found["mask_box"], found["mask_pixels"]) == ([80, 30, 100, 70], 800)


def test_labels_for_reference_raise_nothing(make, tmp_path):
    dataset = make({"a.png": PICTURE, "x.json": coco({"bbox": [5, 5, 0, 0]})})
    detect = PRESETS / "detect.auglens.yaml"
    assert auglens_json("check", detect, dataset, status=1)["problems"][0]["rule"] == "invalid-box"
    (tmp_path / "p.yaml").write_text(detect.read_text().replace("[boxes]}", "[]}"))
    assert auglens_json("check", tmp_path / "p.yaml", dataset)["problems"] == []


@pytest.mark.parametrize("preset", sorted(PRESETS.iterdir()))
def test_presets_run_on_the_samples(preset, tmp_path):
    auglens("check", preset, SAMPLES)
    result = auglens_json("trace", preset, SAMPLES, "--out", tmp_path)
    own = [each for each in result["objects"] + result["dropped"] if " of " not in str(each["id"])]
    assert len(own) == (1 if preset.name.startswith("topdown") else 4)
    assert np.load(tmp_path / "mask.npy").shape == np.load(tmp_path / "image.npy").shape[1:]
