"""Mistakes from public bug reports. Each is found, and its clean twin raises nothing.

Where there is a fix, the twin is what the fix makes. The numbers are the real libraries'.
"""

import json
import runpy
from dataclasses import dataclass
from pathlib import Path

import albumentations as A
import numpy as np
import pytest
from PIL import Image
from torch.utils.data import DataLoader

from support.cli import auglens, auglens_json, write_pipeline
from support.sets import EYES, annotation, coco, masked, noise, pictures

IMAGENET = "mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]"
IN_LEVELS = "mean: [123.675, 116.28, 103.53], std: [58.395, 57.12, 57.375]"
BOXES = "bbox_params: {format: pascal_voc, label_fields: [labels]}"
POINTS = "keypoint_params: {format: xy}"
SLOTS = "keypoint_params: {format: xy, remove_invisible: false}"
BLACK_AND_WHITE = np.array([[[0] * 3, [255] * 3]] * 2, np.uint8)


def stages(text):
    return text.replace("A.", "type: albumentations.").replace("v2.", "type: torchvision.")


def composed(settings, *inner):
    return f"[{{A.Compose, {settings}, stages: [{', '.join(inner)}]}}]"


@dataclass
class Case:
    folder: Path
    data: Path | None = None
    file: Path | None = None

    def use(self, text, **given):
        self.file = write_pipeline(self.folder, stages(text), input=given)
        return self

    def problems(self):
        data = [self.data] if self.data else []
        found = auglens_json("check", self.file, *data, status=None)["problems"]
        return [each for each in found if each["rule"] != "pillow-input"]

    def finds(self, severity, rule, *words):
        found = self.problems()
        (problem,) = [each for each in found if each["rule"] == rule]
        assert problem["severity"] == severity
        assert [word for word in words if word not in problem["message"]] == [], problem["message"]
        return problem

    def is_clean(self):
        assert [each["message"] for each in self.problems() if each["severity"] != "note"] == []
        return self

    def fixed(self, problem):
        self.file = self.folder / "fixed.json"
        self.file.write_text(json.dumps(problem["fixed"]))
        return self.is_clean()

    def trace(self, *options):
        out = self.folder / "out"
        trace = auglens_json("trace", self.file, self.data, "--out", out, *options)
        arrays = {file.stem: np.load(file) for file in out.glob("*.npy")}
        return trace | arrays

    def exported(self, library="albumentations", name="export.py"):
        file = self.folder / name
        auglens("export", self.file, "--to", library, "--out", file, "--force")
        return file


@pytest.fixture
def case(tmp_path):
    (tmp_path / "data").mkdir()
    return Case(tmp_path, tmp_path / "data")


def red_range(trace):
    image = trace["image"]
    red = image[0] if trace["stages"][-1]["layout"] == "CHW" else image[..., 0]
    return pytest.approx([red.min(), red.max()], abs=1e-4)


def points_in(trace):
    return trace["objects"][0]["keypoints"]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("[{A.ToFloat}, {A.Normalize}]", "ToFloat"),
        ("[{A.Normalize}, {A.Normalize}]", "Normalize"),
        (f"[{{v2.ToTensor}}, {{v2.Normalize, {IMAGENET}}}, {{v2.Normalize, {IMAGENET}}}]", "Norm"),
    ],
)
def test_01_scaled_twice(case, text, first):
    pictures(case.data, BLACK_AND_WHITE)
    problem = case.use(text).finds("error", "scaled-twice", first)
    assert red_range(case.fixed(problem).trace()) == [-2.1179, 2.2489]


@pytest.mark.parametrize(
    "text",
    [
        f"[{{A.Normalize, {IN_LEVELS}}}]",
        f"[{{v2.ToImage}}, {{v2.ToDtype, dtype: float32}}, {{v2.Normalize, {IMAGENET}}}]",
        f"[{{type: mmcv.Normalize, {IMAGENET}, to_rgb: false}}]",
    ],
)
def test_02_statistics_in_the_wrong_units(case, text):
    pictures(case.data, BLACK_AND_WHITE)
    problem = case.use(text).finds("error", "wrong-units")
    assert red_range(case.fixed(problem).trace()) == [-2.1179, 2.2489]


@pytest.mark.parametrize("text", ["[{A.ToGray, p: 1}]", "[{v2.Grayscale}]"])
def test_03_bgr_pixels_in_a_stage_for_rgb(case, text):
    pictures(case.data, np.full((4, 4, 3), (255, 0, 0), np.uint8))
    problem = case.use(text, color="bgr").finds("warning", "bgr-as-rgb", "greys")
    assert case.trace()["image"].max() == 29
    assert case.fixed(problem).trace()["image"].max() == 76


def test_03_only_where_the_order_matters(case):
    pictures(case.data, (4, 4))
    case.use("[{A.RandomBrightnessContrast}, {A.Blur}]", color="bgr").is_clean()
    case.use("[{A.Normalize}]", color="bgr").finds("warning", "swapped-statistics")
    case.use(f"[{{type: mmcv.Normalize, {IN_LEVELS}}}]", color="bgr").is_clean()
    case.use(f"[{{type: mmcv.Normalize, {IN_LEVELS}, to_rgb: false}}]", color="bgr")
    case.fixed(case.finds("warning", "swapped-statistics"))


def test_04_floats_up_to_255(case):
    np.save(case.data / "a.npy", np.float32([[[level] * 3 for level in (0, 50, 128, 255)]] * 2))
    brighter = "brightness_limit: [0.1, 0.1], contrast_limit: [0, 0], p: 1"
    case.use(f"[{{A.RandomBrightnessContrast, {brighter}}}]", color="unchanged")
    problem = case.finds("error", "clipped-range", "75% of the values")
    assert case.trace()["image"][0, :, 0].tolist() == pytest.approx([0.1, 1, 1, 1])
    assert case.fixed(problem).trace()["image"][0, :, 0].tolist() == [25, 75, 153, 255]


def test_05_hue_wraps(case):
    pictures(case.data, np.full((2, 2, 3), (255, 0, 85), np.uint8))
    shift = "hue_shift_limit: [20, 20], sat_shift_limit: 0, val_shift_limit: 0, p: 1"
    pixel = case.use(f"[{{A.HueSaturationValue, {shift}}}]").is_clean().trace()["image"][0, 0]
    assert pixel.tolist() == pytest.approx([255, 85, 0], abs=1)


@pytest.fixture
def eyes(case):
    coco(case.data, ((100, 100), [annotation((10, 10, 90, 90), [(70, 40), (20, 40)])]), joints=EYES)
    return case


def test_06_left_and_right_not_swapped(eyes):
    problem = eyes.use(composed(POINTS, "{A.HorizontalFlip, p: 1}")).finds(
        "error", "unswapped-pairs"
    )
    assert points_in(eyes.trace()) == [[29, 40, 2], [79, 40, 2]]
    assert points_in(eyes.fixed(problem).trace()) == [[79, 40, 2], [29, 40, 2]]

    file = eyes.exported()
    result = runpy.run_path(str(file))["transform"](
        image=noise(100, 100), keypoints=[(70, 40), (20, 40)]
    )
    assert np.array(result["keypoints"]).tolist() == [[79, 40], [29, 40]]
    assert np.array_equal(result["image"], noise(100, 100)[:, ::-1])
    auglens(
        "export", eyes.file, "--to", "albumentations", "--out", eyes.folder / "a.json", status=1
    )
    eyes.file = file
    assert points_in(eyes.is_clean().trace()) == [[79, 40, 2], [29, 40, 2]]


def test_06_names_stay_in_their_slots_and_visibility_travels(eyes):
    fields = (
        "keypoint_params: {format: xy, remove_invisible: false, label_fields: [names, visible]}"
    )
    flip = "{type: auglens.FlipWithPairs, pairs: [[0, 1]], keypoint_count: 2, vertical: true, p: 1}"
    transform = runpy.run_path(str(eyes.use(composed(fields, flip)).exported()))["transform"]
    points = [(70, 40), (20, 30)] * 2
    result = transform(image=noise(100, 100), keypoints=points, names=EYES * 2, visible=[2, 1] * 2)
    assert np.array(result["keypoints"]).tolist() == [[20, 69], [70, 59]] * 2
    assert (result["names"], result["visible"]) == (EYES * 2, [1, 2] * 2)


def test_06_in_torchvision(eyes):
    eyes.use("[{v2.RandomHorizontalFlip, p: 1}]", labels=["keypoints"])
    eyes.fixed(eyes.finds("error", "unswapped-pairs"))
    augment = runpy.run_path(str(eyes.exported("torchvision")))["augment"]
    _, target = augment(noise(100, 100), keypoints=[[[70, 40], [20, 40]]])
    assert target["keypoints"].tolist() == [[[79, 40], [29, 40]]]


def test_06_with_no_data_set(tmp_path):
    case = Case(tmp_path).use(composed(POINTS, "{A.HorizontalFlip}"), flip_pairs=[[1, 2]])
    case.fixed(case.finds("error", "unswapped-pairs"))


def test_07_keypoint_in_the_last_pixel(case):
    inner, edge = ([annotation((10, 2, 20, 8), [(x, 5), (10, 5)])] for x in (20, 39.5))
    coco(case.data, ((10, 40), inner), ((10, 40), edge), joints="ab")
    problem = case.use(composed(POINTS, "{A.HorizontalFlip}")).finds(
        "warning", "edge-keypoint", "W − 1 − x"
    )
    shown = ("--item", problem["item"], "--epoch", problem["epoch"])
    assert points_in(case.trace(*shown)) == [[-0.5, 5, 0], [29, 5, 2]]
    assert points_in(case.fixed(problem).trace(*shown)) == [[-0.5, 5, 2], [29, 5, 2]]


def test_08_lost_keypoints_shift_the_rest(case):
    coco(
        case.data,
        ((100, 100), [annotation((5, 5, 70, 70), [(10, 10), (40, 40), (60, 60)])]),
        joints="abc",
    )
    case.use(composed(POINTS, "{A.CenterCrop, height: 50, width: 50}"))
    problem = case.finds("warning", "shifting-keypoints")
    assert points_in(case.trace()) == [[-15, -15, 0], [15, 15, 2], [35, 35, 2]]
    case.fixed(problem)


@pytest.mark.parametrize(
    "text",
    [
        "[{A.Resize, height: 20, width: 20, mask_interpolation: 1}]",
        composed("mask_interpolation: 1", "{A.Resize, height: 20, width: 20}"),
        composed("additional_targets: {mask: image}", "{A.Resize, height: 20, width: 20}"),
    ],
)
def test_09_mask_interpolated(case, text):
    masked(case.data, [[0] * 4 + [10] * 4] * 8)
    problem = case.use(text).finds("error", "invented-classes", "3, 7")
    assert problem["stage"] == "Resize"
    assert set(case.fixed(problem).trace()["mask"].flat) == {0, 10}


@pytest.mark.parametrize(
    "text",
    [
        "[{A.PadIfNeeded, min_height: 8, min_width: 8}]",
        "[{v2.Pad, padding: 2}]",
        "[{type: mmcv.Pad, size: [8, 8], pad_val: {img: 0, seg: 0}}]",
    ],
)
def test_10_mask_padded_with_a_class(case, text):
    masked(case.data, [[3] * 4] * 4)
    problem = case.use(text).finds("warning", "class-as-padding", "class 0", "255")
    assert (case.trace()["mask"] == 0).sum() == 48
    assert (case.fixed(problem).trace()["mask"] == 255).sum() == 48


def test_10_quiet_if_0_is_the_background(case):
    masked(case.data, [[1] * 4] * 4, ["background", "road"])
    case.use("[{A.PadIfNeeded, min_height: 8, min_width: 8}]").is_clean()


def test_11_palette_mask(case):
    masked(case.data, [[0] * 4], ["background", "cat", "dog"])
    mask = Image.fromarray(np.uint8([[0, 1, 2, 255]]))
    mask.putpalette([0, 0, 0, 128, 0, 0, 0, 128, 0] + [224, 224, 192] * 253)
    mask.save(case.data / "masks" / "0.png")
    assert case.use("[{A.NoOp}]").is_clean().trace()["mask"].tolist() == [[0, 1, 2, 255]]
    mask.convert("L").save(case.data / "masks" / "0.png")
    case.finds("warning", "unknown-class", "38, 75, 220")
    assert "38, 75, 220" in auglens("scan", case.data, "--decode").stdout


def test_12_box_a_hair_outside(case):
    pictures(case.data, (100, 100), (100, 100))
    (case.data / "0.txt").write_text("0 0.95 0.5 0.100001 0.2")
    case.use(composed(BOXES, "{A.HorizontalFlip, p: 0}")).is_clean()
    (case.data / "1.txt").write_text("0 0.05 0.5 0.100001 0.2")
    (note,) = auglens_json("scan", case.data)["notes"]
    assert (
        note["file"] == "1.png" and "5e-05 px" in note["message"] and "rounding" in note["message"]
    )
    problem = case.finds("error", "invalid-box", "clip")
    assert case.fixed(problem).trace("--item", problem["item"])["objects"][0]["box"][0] == 0


def test_13_boxes_grow_under_rotation(case):
    coco(case.data, ((100, 100), [annotation((30, 30, 70, 70))]))
    case.use(composed(BOXES, "{A.Rotate, limit: [45, 45], p: 1}"))
    problem = case.finds("warning", "growing-boxes", "2 times")
    assert case.trace()["objects"][0]["box"] == pytest.approx([21.72] * 2 + [78.28] * 2, abs=0.01)
    assert case.fixed(problem).trace()["objects"][0]["box"] == pytest.approx(
        [30, 30, 70, 70], abs=0.01
    )
    case.use(composed(BOXES, "{A.Rotate, limit: 10}")).is_clean()
    case.use("[{v2.RandomRotation, degrees: [45, 45]}]").finds("warning", "growing-boxes")


def test_13_against_the_mask(case):
    diamond = annotation((30, 30, 70, 70)) | {"segmentation": [[50, 30, 70, 50, 50, 70, 30, 50]]}
    coco(case.data, ((100, 100), [diamond]))
    case.use(composed(BOXES, "{A.Rotate, limit: [45, 45], p: 1}")).finds(
        "warning", "growing-boxes", "4 times that of"
    )


def test_14_box_dropped_and_mask_kept(case):
    coco(
        case.data,
        (
            (100, 100),
            [annotation(box, outlined=True) for box in [(2, 2, 12, 12), (40, 40, 60, 60)]],
        ),
    )
    case.use(composed(BOXES, "{A.CenterCrop, height: 50, width: 50}"))
    problem = case.finds("warning", "orphaned-masks")
    (kept,) = case.trace()["objects"]
    assert (kept["id"], kept["box"], kept["mask_pixels"]) == (2, [15, 15, 35, 35], 400)
    case.fixed(problem)


def test_15_thin_boxes_filtered(case):
    coco(
        case.data,
        ((640, 640), [annotation((100, 100, 300, 300))]),
        ((640, 640), [annotation((100, 100, 101, 300))]),
    )
    case.use("[{type: ultralytics.RandomPerspective, scale: 0, translate: 0}]", labels=["boxes"])
    assert case.finds("warning", "filtered-boxes", "1 px wide")["item"] == "1.png"
    audit = auglens_json("audit", case.file, case.data, "--labels-only")
    assert audit["stages"][0]["lost"] == {"too narrow": 1}
    assert audit["classes"] == [{"name": "thing", "in": 2, "kept": 1}]
    case.data = case.data / "0.png"
    case.is_clean()


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (composed(BOXES, "{A.CropAndPad, px: 30, keep_size: false, border_mode: 4}"), 1),
        (composed(BOXES, "{A.Affine, translate_px: {x: [30, 30]}, border_mode: 4, p: 1}"), 2),
        ("[{v2.Pad, padding: 30, padding_mode: reflect}]", 1),
    ],
)
def test_16_reflecting_border(case, text, count):
    coco(case.data, ((100, 100), [annotation((2, 40, 22, 60))]))
    problem = case.use(text).finds("warning", "reflected-objects")
    assert len(case.trace()["objects"]) == count
    case.fixed(problem)


def test_17_plain_targets(case):
    masked(case.data, [[0, 1, 2, 3]])
    case.use("[{v2.RandomHorizontalFlip, p: 1}]").is_clean().finds("note", "plain-targets")
    ramp = np.uint8([[0, 1, 2, 3]])
    image, target = runpy.run_path(str(case.exported("torchvision")))["augment"](ramp, mask=ramp)
    assert image.flatten().tolist() == target["mask"].flatten().tolist() == [3, 2, 1, 0]
    case.use("[{type: mmpose0.Albumentation, stages: [{A.HorizontalFlip}]}]", labels=["keypoints"])
    case.finds("error", "labels-left-behind")


def tagged(file, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(noise(30, 80)).save(file, "JPEG", exif=exif)


def test_18_exif_against_the_labels(case):
    coco(case.data, ((80, 30), [annotation((5, 50, 20, 70))]))
    tagged(case.data / "0.png", 6)
    problem = case.use("[{A.NoOp}]", exif="ignore").finds(
        "error", "turned-labels", "30×80", "80×30"
    )
    assert case.fixed(problem).trace()["image"].shape == (80, 30, 3)


def test_18_a_tag_that_keeps_the_size(case):
    tagged(case.data / "a.jpg", 3)
    case.fixed(case.use("[{A.NoOp}]").finds("warning", "unstated-exif"))


@pytest.mark.parametrize(
    "crop", ["{A.RandomCrop, height: 64, width: 64}", "{v2.RandomCrop, size: 64}"]
)
def test_19_crop_larger_than_the_image(case, crop):
    pictures(case.data, (200, 200), (40, 90), (100, 100), (90, 63))
    problem = case.use(f"[{crop}]").finds("error", "crop-too-large")
    assert problem["files"] == ["1.png", "3.png"]
    case.fixed(problem)
    shrunk = case.use(f"[{{A.RandomScale, scale_limit: [-0.5, 0], p: 0.01}}, {crop}]")
    assert shrunk.finds("error", "crop-too-large")["files"] == ["1.png", "2.png", "3.png"]


def test_19_center_crop_pads(case):
    pictures(case.data, (40, 90))
    assert case.use("[{v2.CenterCrop, size: 64}]").finds("warning", "padded-crop")["files"] == [
        "0.png"
    ]
    assert auglens_json("audit", case.file, case.data)["padding"] == 0.375
    case.use("[{v2.CenterCrop, size: 40}]").is_clean()


@pytest.mark.parametrize(
    ("text", "shapes"),
    [
        ("[{v2.Resize, size: 32}]", ["3×32×42", "3×42×32"]),
        ("[{A.LongestMaxSize, max_size: 40}, {A.Normalize}]", ["30×40×3", "40×30×3"]),
    ],
)
def test_20_ragged_batch(case, text, shapes):
    pictures(case.data, (60, 80), (80, 60))
    case.fixed(case.use(text).finds("warning", "varying-output", *shapes))


def test_21_scale_is_an_offset(case):
    pictures(case.data, (100, 100))
    case.use("[{A.RandomScale, scale_limit: [0.5, 1.5], p: 1}, {A.Resize, height: 9, width: 9}]")
    problem = case.finds("warning", "offset-scale", "1.5 to 2.5")
    assert problem["fix"]["args"]["scale_limit"] == [-0.5, 0.5]
    case.fixed(problem)
    problem = case.use("[{A.Affine, scale: 0.1}]").finds("warning", "offset-scale")
    assert problem["fix"]["args"]["scale"] == [0.9, 1.1]


def test_22_probabilities_are_weights(case):
    pictures(case.data, (2, 2))
    flips = "[{A.OneOf, %s stages: [{A.HorizontalFlip, p: %s}, {A.VerticalFlip, p: %s}]}]"
    case.use(flips % ("", 0.1, 0.3)).finds(
        "note", "weights-not-chances", "12.5%", "37.5%", "none 50%"
    )
    audit = auglens_json("audit", case.file, case.data, "--draws", 4000, "--labels-only")
    assert [each["fired"] / 4000 for each in audit["stages"]] == pytest.approx(
        [0.5, 0.125, 0.375], abs=0.03
    )
    assert case.use(flips % ("p: 1,", 0.25, 0.75)).problems() == []


@pytest.mark.parametrize(
    ("text", "name", "meant"),
    [
        ("[{A.GaussNoise, var_limit: [10, 50], p: 1}]", "std_range", [0.0124, 0.0277]),
        ("[{A.HorizontalFlip, always_apply: true}]", "p", 1),
        ("[{A.PadIfNeeded, min_height: 8, min_width: 8, value: 114}]", "fill", 114),
    ],
)
def test_23_renamed_arguments(case, text, name, meant):
    pictures(case.data, (4, 4))
    problem = case.use(text).finds("error", "unknown-argument")
    assert problem["fix"]["args"][name] == pytest.approx(meant, abs=1e-4)
    case.fixed(problem)


@pytest.mark.parametrize(
    "saved",
    [
        {"__class_fullname__": "Normalize"},
        {"__class_fullname__": "Resize", "height": 8, "width": 8},
    ],
)
def test_24_a_config_without_p(case, saved):
    pictures(case.data, (4, 4))
    case.file = case.folder / "saved.json"
    root = {"__class_fullname__": "Compose", "transforms": [saved]}
    case.file.write_text(json.dumps({"__version__": "2.0.8", "transform": root}))
    case.fixed(case.finds("warning", "sometimes-skipped", "50%"))
    assert (
        json.loads(case.exported(name="out.json").read_text())["transform"]["transforms"][0]["p"]
        == 1
    )


@pytest.mark.parametrize("name", ["out.json", "out.yaml", "out.py"])
def test_25_settings_survive_an_export(case, name):
    settings = "seed: 3, strict: true, bbox_params: {format: coco, filter_invalid_bboxes: true}"
    file = case.use(composed(settings, "{A.Blur}"), exif="ignore").exported(name=name)
    loaded = runpy.run_path(str(file))["transform"] if name == "out.py" else A.load(file, name[4:])
    assert (
        loaded.seed,
        loaded.strict,
        loaded.processors["bboxes"].params.filter_invalid_bboxes,
    ) == (3, True, True)
    notes = auglens_json("export", case.file, "--to", "albumentations", "--out", file, "--force")[
        "notes"
    ]
    assert any("exif: ignore" in note for note in notes)
    case.file = file
    args = json.loads(case.exported("auglens", "back.json").read_text())["stages"][0]["args"]
    assert (args["seed"], args["strict"], args["bbox_params"]["filter_invalid_bboxes"]) == (
        3,
        True,
        True,
    )


def test_26_overriding_train_pipeline(case):
    pictures(case.data, (10, 10))
    pipeline = "train_pipeline = [dict(type='Resize', scale=(%d, %d))]\n"
    loader = "train_dataloader = dict(dataset=dict(pipeline=train_pipeline))\n"
    (case.folder / "base.py").write_text(
        "default_scope = 'mmdet'\n" + pipeline % (640, 640) + loader
    )
    case.file = case.folder / "child.py"
    case.file.write_text("_base_ = './base.py'\n" + pipeline % (320, 320))
    case.finds("warning", "unused-pipeline")
    assert case.trace()["image"].shape == (640, 640, 3)
    case.file.write_text(case.file.read_text() + loader)
    assert case.is_clean().trace()["image"].shape == (320, 320, 3)


def test_27_workers_and_epochs_draw_differently(case):
    case.use(composed("seed: 7", "{A.RandomCrop, height: 1, width: 1}"))
    transform = runpy.run_path(str(case.exported()))["transform"]
    ramp = np.arange(250_000, dtype=np.float32).reshape(500, 500)
    loader = DataLoader(
        range(6), num_workers=2, collate_fn=lambda _: transform(image=ramp)["image"].item()
    )
    assert len({*loader, *loader}) == 12
    notes = auglens_json(
        "export", case.file, "--to", "albumentations", "--out", case.folder / "a.json"
    )["notes"]
    assert "worker_init_fn" in notes[0]


def test_a_crop_that_always_falls_back(case):
    pictures(case.data, (90, 160))
    case.use("[{A.RandomResizedCrop, size: [8, 8], scale: [0.8, 1]}]").finds(
        "warning", "crop-fallback", "100%"
    )
    assert auglens_json("audit", case.file, case.data, "--draws", 5)["stages"][0]["fell_back"] == 5
    case.use("[{v2.RandomResizedCrop, size: 8}]").is_clean()


def test_a_single_angle_in_affine(case):
    pictures(case.data, (9, 9))
    problem = case.use("[{A.Affine, rotate: 15}]").finds("warning", "fixed-amount", "exactly 15")
    assert problem["fix"]["args"]["rotate"] == [-15, 15]
    case.fixed(problem)


@pytest.mark.parametrize(
    ("late", "rule"),
    [
        ("{A.Normalize}, {A.ColorJitter}", "clipped-range"),
        ("{A.ToTensorV2}, {A.Blur}", "wrong-storage"),
        ("{A.Normalize}, {A.Pad, padding: 2, fill: 114}", "fill-out-of-range"),
    ],
)
def test_a_stage_that_comes_too_late(case, late, rule):
    pictures(case.data, (9, 9))
    problem = case.use(f"[{late}]").finds("error", rule)
    assert problem["remedy"].startswith("Move it before")
    case.fixed(problem)


def test_labels_that_do_not_follow_their_boxes(case):
    coco(case.data, ((100, 100), [annotation((2, 2, 12, 12))]))
    case.use(composed("bbox_params: {format: yolo}", "{A.CenterCrop, height: 50, width: 50}"))
    case.finds("note", "box-format", "coco", "yolo")
    case.fixed(case.finds("warning", "unfiltered-labels"))


@pytest.mark.parametrize(
    ("validation", "words"),
    [("A.Normalize(mean=0.5, std=0.5)", ["-2.118 to 2.249", "-1 to 1"]), ("A.Normalize()", None)],
)
def test_validation_normalises_otherwise(tmp_path, validation, words):
    case = Case(tmp_path, file=tmp_path / "train.py")
    case.file.write_text(
        "import albumentations as A\ntrain = A.Compose([A.HorizontalFlip(), A.Normalize()])\n"
        f"val = A.Compose([{validation}])\n"
    )
    assert case.finds("error", "validation-mismatch", *words) if words else case.is_clean()


def test_validation_in_another_colour_order(tmp_path):
    case = Case(tmp_path, file=tmp_path / "config.py")
    loader = (
        "%s_dataloader = dict(dataset=dict(pipeline=["
        "dict(type='Normalize', mean=[128] * 3, std=[64] * 3, to_rgb=%s)]))\n"
    )
    case.file.write_text(
        "default_scope = 'mmdet'\n" + loader % ("train", True) + loader % ("val", False)
    )
    case.finds("error", "validation-mismatch", "RGB", "BGR")
