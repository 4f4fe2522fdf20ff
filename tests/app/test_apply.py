import json
import resource
import signal
import subprocess
import time

import cv2
import numpy as np
import pytest
from pycocotools.coco import COCO

from support import BIN, PRESETS, REAL_DATA, SAMPLES
from support.cli import auglens, auglens_json, write_pipeline
from support.sets import EYES, annotation, coco, masked, noise, pictures, write_rgb

MOVING = """
- {type: albumentations.Affine, scale: [0.8, 1.5], rotate: [-9, 9], fill_mask: 255, p: 1}
- {type: albumentations.ColorJitter, p: 1}
"""
DETECT = PRESETS / "detect.auglens.yaml"


def files_in(folder):
    return {
        str(file.relative_to(folder)): file.read_bytes()
        for file in folder.rglob("*")
        if file.is_file()
    }


def records_in(folder):
    return [
        json.loads(line)
        for file in sorted(folder.glob("draws/*"))
        for line in file.read_text().splitlines()
    ]


def made(kind, folder):
    if kind == "coco":
        return SAMPLES
    if kind == "masks":
        return masked(folder, np.arange(48 * 64).reshape(48, 64) // 700, ["a", "b", "c", "d", "e"])
    if kind == "classes":
        for name in ("cat/a.png", "cat/a.jpg", "dog/a.png"):
            write_rgb(folder / "train" / name, noise(30, 40))
        return folder
    if kind == "voc":
        pictures(folder / "JPEGImages", (60, 80))
        box = "<bndbox><xmin>20</xmin><ymin>20</ymin><xmax>50</xmax><ymax>40</ymax></bndbox>"
        (folder / "Annotations").mkdir()
        (folder / "Annotations" / "0.xml").write_text(
            f"<annotation><object><name>a&amp;b</name><difficult>1</difficult>{box}</object></annotation>"
        )
        return folder
    pictures(folder / "images" / "val", (60, 80))
    (folder / "labels" / "val").mkdir(parents=True)
    row = {
        "yolo": "1 0.5 0.5 0.3 0.3",
        "yolo pose": "1 0.5 0.5 0.3 0.3 0.4 0.4 2 0.6 0.5 1",
        "yolo outlines": "1 0.3 0.3 0.7 0.4 0.5 0.7",
    }[kind]
    (folder / "labels" / "val" / "0.txt").write_text(row)
    pose = "kpt_shape: [2, 3]\nflip_idx: [1, 0]" if "pose" in kind else ""
    (folder / "data.yaml").write_text(f"val: images/val\nnames: [a, b]\n{pose}")
    return folder


def assert_read_back_as_traced(data, tmp_path, stages=MOVING):
    pipeline, out = write_pipeline(tmp_path, stages), tmp_path / "out"
    result = auglens_json("apply", pipeline, data, "--out", out, "--copies", 2)
    before, after = auglens_json("scan", data), auglens_json("scan", out, "--decode")
    assert result["written"] == len(after["images"]) == 2 * len(before["images"])
    assert (after["format"], after["problems"]) == (before["format"], [])
    assert {each["name"]: each["flip_pairs"] for each in after["classes"]}.items() <= {
        each["name"]: each["flip_pairs"] for each in before["classes"]
    }.items()
    assert {split for each in after["images"] for split in each["splits"]} <= set(before["splits"])

    (tmp_path / "none").mkdir()
    nothing = write_pipeline(tmp_path / "none", [])
    for record in records_in(out)[1:4:2]:
        shown = auglens_json(
            "trace",
            pipeline,
            data,
            "--item",
            record["item"],
            "--epoch",
            record["epoch"],
            "--out",
            tmp_path / "a",
        )
        read = auglens_json(
            "trace", nothing, out, "--item", record["file"], "--out", tmp_path / "b"
        )
        for file in (tmp_path / "a").glob("*.npy"):
            assert np.array_equal(np.load(file), np.load(tmp_path / "b" / file.name))
        within = 0.5 if before["format"] == "voc" else 0.01
        for ours, theirs in zip(read["objects"], shown["objects"], strict=True):
            assert (ours["label"], ours["crowd"]) == (theirs["label"], theirs["crowd"])
            assert ours.get("mask_pixels", 0) == pytest.approx(
                theirs.get("mask_pixels", 0), rel=0.1, abs=20
            )
            if not (
                ours["polygons"] and before["format"] == "yolo"
            ):  # there, the outline is the box
                assert ours["box"] == pytest.approx(theirs["box"], abs=within)
            visible = [point if point[2] else [0, 0, 0] for point in theirs["keypoints"]]
            assert np.ravel(ours["keypoints"]) == pytest.approx(np.ravel(visible), abs=0.01)
    return out


@pytest.mark.parametrize(
    "kind", ["coco", "yolo", "yolo pose", "yolo outlines", "voc", "masks", "classes"]
)
def test_each_format_reads_back_as_it_was_traced(kind, tmp_path):
    out = assert_read_back_as_traced(made(kind, tmp_path / "data"), tmp_path)
    if kind == "coco":
        written = COCO(out / "annotations" / "instances.json")
        assert all(
            written.annToMask(each).sum() == pytest.approx(each["area"], rel=0.1, abs=50)
            for each in written.anns.values()
        )
    if kind == "voc":
        assert "<difficult>1<" in (out / "Annotations" / "0_0.xml").read_text()


@pytest.mark.skipif(not REAL_DATA.exists(), reason="the public data sets are not here")
@pytest.mark.parametrize(
    "name",
    [
        "coco-keypoints",
        "coco-rle",
        "voc-2012",
        "voc-bccd",
        "masks-semantic",
        "yolo-boxes",
        "yolo-polygons",
    ],
)
def test_real_sets_read_back(name, tmp_path):
    assert_read_back_as_traced(
        REAL_DATA / name,
        tmp_path,
        "[{type: albumentations.VerticalFlip, p: 0}, {type: albumentations.Pad, padding: 9}]",
    )


@pytest.mark.parametrize("color", ["rgb", "bgr"])
def test_tensor_stages_are_left_out_and_colours_stay(tmp_path, color):
    pipeline = write_pipeline(
        tmp_path,
        "[{type: albumentations.Normalize}, {type: albumentations.ToTensorV2}]",
        input={"color": color},
    )
    done = auglens(
        "apply", pipeline, pictures(tmp_path / "data", (9, 9)), "--out", tmp_path / "out"
    )
    assert "Normalize, ToTensorV2" in done.stderr
    assert np.array_equal(cv2.imread(str(tmp_path / "out/images/0_0.png"))[..., ::-1], noise(9, 9))


def test_mirrored_keypoints_are_never_written_under_the_wrong_side(tmp_path):
    data = coco(
        tmp_path / "data",
        ((100, 100), [annotation((9, 9, 90, 90), [(70, 40), (20, 40)])]),
        joints=EYES,
    )
    flip = [{"type": "albumentations.HorizontalFlip", "p": 1}]
    auglens("apply", write_pipeline(tmp_path, flip), data, "--out", tmp_path / "out")
    assert COCO(tmp_path / "out/annotations/instances.json").anns[1]["keypoints"] == [
        79,
        40,
        2,
        29,
        40,
        2,
    ]
    passed = [
        {"type": "albumentations.Compose", "keypoint_params": {"format": "xy"}, "stages": flip}
    ]
    done = auglens(
        "apply", write_pipeline(tmp_path, passed), data, "--out", tmp_path / "other", status=1
    )
    assert "left and right" in done.stderr and not (tmp_path / "other").exists()


def test_a_file_that_fails_is_named_and_the_rest_written(tmp_path):
    pipeline = write_pipeline(
        tmp_path, "[{type: albumentations.RandomCrop, height: 20, width: 20}]"
    )
    result = auglens_json(
        "apply",
        pipeline,
        pictures(tmp_path / "data", (30, 30), (9, 9)),
        "--out",
        tmp_path / "out",
        "--jpeg",
        90,
        status=1,
    )
    assert (result["written"], [each["file"] for each in result["failures"]]) == (1, ["1.png"])
    assert (tmp_path / "out/images/0_0.jpg").exists()


def test_output_folders(tmp_path):
    data, pipeline = pictures(tmp_path / "data", (9, 9)), write_pipeline(tmp_path, MOVING)
    command = ("apply", pipeline, data, "--out")
    auglens(*command, tmp_path / "out")
    first = files_in(tmp_path / "out")
    assert (
        "cannot be resumed"
        in auglens(*command, tmp_path / "out", "--seed", 9, "--resume", status=1).stderr
    )
    for _ in range(2):
        auglens(*command, f"{tmp_path}/out/", "--seed", 9)
    archives = sorted(tmp_path.glob("out_archived_????????_??????"))
    assert len(archives) == 2 and files_in(archives[0]) == first != files_in(tmp_path / "out")

    (tmp_path / "out" / "notes.txt").write_text("mine")
    (tmp_path / "own" / "images").mkdir(parents=True)
    before = files_in(tmp_path)
    for folder, words in [
        ("out", "notes.txt"),
        ("own", "left alone"),
        ("data/more", "inside"),
        (".", "itself"),
        ("pipeline.yaml", "a file"),
    ]:
        assert words in auglens(*command, tmp_path / folder, status=1).stderr
    assert files_in(tmp_path) == before


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    out = tmp_path_factory.mktemp("unbroken")
    auglens("apply", DETECT, SAMPLES, "--out", out, "--copies", 12)
    return files_in(out)


def start(out, *options, **settings):
    arguments = [BIN / "auglens", "apply", DETECT, SAMPLES, "--out", out, "--copies", 12, *options]
    return subprocess.Popen(
        list(map(str, arguments)), stderr=subprocess.PIPE, text=True, **settings
    )


def test_shards_at_once_write_the_same_set(tmp_path, unbroken):
    assert [
        each.wait() for each in [start(tmp_path / "out", "--shard", f"{n}/3") for n in (1, 2, 3)]
    ] == [0] * 3
    assert files_in(tmp_path / "out") | {"manifest.json": unbroken["manifest.json"]} == unbroken
    assert "--resume" in start(tmp_path / "out", "--shard", "0/3").communicate()[1]
    assert [each.name for each in tmp_path.iterdir()] == ["out"]


def test_resuming_after_a_kill(tmp_path, unbroken):
    with start(tmp_path) as process:
        while len(list(tmp_path.glob("draws/*"))) < 5 and process.poll() is None:
            time.sleep(0.001)
        process.kill()
    assert files_in(tmp_path) != unbroken
    assert start(tmp_path, "--resume").wait() == 0
    assert files_in(tmp_path) == unbroken


def test_resuming_after_writes_fail(tmp_path, unbroken):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    with start(tmp_path, preexec_fn=limit) as process:
        assert "can be resumed" in process.communicate()[1] and process.returncode == 1
    assert start(tmp_path, "--resume").wait() == 0
    assert files_in(tmp_path) == unbroken


def test_a_record_replays(tmp_path):
    pipeline, data = write_pipeline(tmp_path, MOVING), pictures(tmp_path / "data", (40, 64))
    auglens("apply", pipeline, data, "--out", tmp_path / "out", "--copies", 2, "--seed", 77)
    (tmp_path / "draws.json").write_text(json.dumps(records_in(tmp_path / "out")[1]))
    auglens(
        "trace", pipeline, data, "--replay", tmp_path / "draws.json", "--out", tmp_path / "trace"
    )
    assert np.array_equal(
        cv2.imread(str(tmp_path / "out/images/0_1.png"))[..., ::-1],
        np.load(tmp_path / "trace/image.npy"),
    )
