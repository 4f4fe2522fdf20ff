"""Picture files and folders as people have them."""

import json
import math
import struct
import zlib

import cv2
import numpy as np
import pytest

from support import DATA
from support.cli import auglens, auglens_json, write_pipeline

FILES = DATA / "awkward" / "files"
EXPECTED = json.loads((DATA / "awkward" / "expected.json").read_text())
READABLE = {name: each for name, each in EXPECTED.items() if each["outcome"] == "ok"}


def load(file, folder, *options, **input_section):
    pipeline = write_pipeline(folder, [], input=input_section)
    auglens("trace", pipeline, file, "--out", folder / "out", *options)
    return np.load(folder / "out" / "image.npy")


def test_every_awkward_file_has_its_outcome():
    assert len(list(FILES.iterdir())) == len(EXPECTED) == 56
    scan = auglens_json("scan", FILES, "--decode", "--channel-axis", "last", status=1)
    found = {each["name"].split("[")[0]: each for each in scan["images"]}
    assert found.keys() == READABLE.keys()
    for name, image in found.items():
        for key in ("width", "height", "channels", "dtype"):
            assert image[key] == EXPECTED[name][key], (name, key)
    broken = {name for name, each in EXPECTED.items() if each["outcome"] not in ("ok", "skipped")}
    assert {each["file"] for each in scan["problems"]} == broken


def test_headers_tell_what_decoding_does():
    by_header, decoded = (
        {each["name"]: each for each in auglens_json("scan", FILES, *flags, status=1)["images"]}
        for flags in ([], ["--decode"])
    )
    assert {name: by_header[name] for name in decoded} == decoded


@pytest.mark.parametrize("name", sorted(READABLE.keys() - {"rgba.tif"}))
def test_pixels_are_upright_rgb(name, tmp_path):
    axis = ["--channel-axis", "last"] if EXPECTED[name].get("ambiguous") else []
    image = load(FILES / name, tmp_path, *axis, color="rgb")
    height, width, _ = image.shape
    corner = image[: math.ceil(height / 2), : math.ceil(width / 2)]
    assert image.mean((0, 1)) == pytest.approx(EXPECTED[name]["mean_rgb"], abs=1.5)
    assert corner.mean((0, 1)) == pytest.approx(EXPECTED[name]["top_left_mean_rgb"], abs=1.5)


@pytest.mark.parametrize(
    ("section", "flags"),
    [
        ({"color": "bgr"}, cv2.IMREAD_COLOR),
        ({"color": "gray"}, cv2.IMREAD_GRAYSCALE),
        ({"exif": "ignore"}, cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION),
    ],
)
def test_the_input_section_gives_what_opencv_gives(section, flags, tmp_path):
    file = FILES / "exif_6.jpg"
    assert np.array_equal(load(file, tmp_path, **section), cv2.imread(str(file), flags))


@pytest.mark.parametrize("dtype", ["uint16", "float32"])
def test_unchanged_keeps_the_depth(dtype, tmp_path):
    stored = (np.random.default_rng(0).random((5, 7)) * 999).astype(dtype)
    cv2.imwrite(str(tmp_path / "deep.tif"), stored)
    loaded = load(tmp_path / "deep.tif", tmp_path, color="unchanged")
    assert loaded.dtype == dtype
    assert np.array_equal(loaded, stored)


def test_an_ambiguous_channel_axis_is_asked_about(tmp_path):
    file = FILES / "ambiguous_3x8x3.npy"
    refusal = auglens(
        "trace", write_pipeline(tmp_path, []), file, "--out", tmp_path / "o", status=1
    )
    assert "--channel-axis" in refusal.stderr
    assert np.array_equal(
        load(file, tmp_path, "--channel-axis", "first"), np.load(file).transpose(1, 2, 0)
    )


def test_an_array_with_no_channel_axis_says_so(tmp_path):
    np.save(tmp_path / "volume.npy", np.zeros((5, 6, 7), np.uint8))
    [problem] = auglens_json("scan", tmp_path, status=1)["problems"]
    assert "channel" in problem["message"]


def test_a_batch_is_shown_as_separate_images(tmp_path):
    batch = np.random.default_rng(0).integers(0, 255, (3, 3, 6, 8), np.uint8)
    np.save(tmp_path / "batch.npy", np.asfortranarray(batch))
    assert len(auglens_json("scan", tmp_path / "batch.npy")["images"]) == 3
    last = load(tmp_path / "batch.npy", tmp_path, "--item", "batch.npy[2]")
    assert np.array_equal(last, batch[2].transpose(1, 2, 0))


def test_folders_are_filtered_and_sorted_naturally(tmp_path):
    for name in ["10.jpg", "2.JPG", "b/1.png", ".hidden.jpg", ".cache/x.jpg", "notes.txt"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes((FILES / "UPPER.JPG").read_bytes())
    (tmp_path / "b" / "loop").symlink_to(tmp_path)

    def names(*options):
        return [each["name"] for each in auglens_json("scan", tmp_path, *options)["images"]]

    assert names() == ["2.JPG", "10.jpg", "b/1.png"]
    assert names("--no-recursive") == ["2.JPG", "10.jpg"]
    assert names("--suffix", "PNG") == ["b/1.png"]


def test_a_huge_picture_is_refused_by_its_header(tmp_path):
    header = b"IHDR" + struct.pack(">IIBBBBB", 30000, 30000, 8, 2, 0, 0, 0)
    chunk = struct.pack(">I", 13) + header + struct.pack(">I", zlib.crc32(header))
    (tmp_path / "huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunk + b"\0\0\0\0IDAT\0\0\0\0")
    [problem] = auglens_json("scan", tmp_path, "--decode", status=1)["problems"]
    assert "limit" in problem["message"]
