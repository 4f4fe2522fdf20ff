"""Whole configs: read as mmengine reads them, written back, and verified."""

import json
import os
import sys
from pathlib import Path

import pytest
from mmengine import Config

from support import PRESETS, SAMPLES
from support.cli import auglens, auglens_json, write_pipeline
from toolboxes.census import TOOLBOXES, census, configs_of, examine, plain, train_pipeline

SHIPPED = [
    ("mmdet", "mask_rcnn/mask-rcnn_r50_fpn_1x_coco.py"),
    ("mmdet", "yolox/yolox_s_8xb8-300e_coco.py"),
    ("mmdet", "rtmdet/rtmdet_s_8xb32-300e_coco.py"),
    ("mmdet", "detr/detr_r50_8xb2-150e_coco.py"),
    ("mmdet", "ssd/ssd300_coco.py"),
    ("mmdet", "pascal_voc/faster-rcnn_r50_fpn_1x_voc0712.py"),
    ("mmpose", "body_2d_keypoint/topdown_heatmap/coco/td-hm_hrnet-w32_8xb64-210e_coco-256x192.py"),
    ("mmpretrain", "swin_transformer/swin-tiny_16xb64_in1k.py"),
    ("mmseg", "pspnet/pspnet_r50-d8_4xb4-80k_ade20k-512x512.py"),
]
BASE = """
default_scope = 'mmdet'
size = (640, 480)
train_pipeline = [dict(type='LoadImageFromFile'), dict(type='Resize', scale=size),
    dict(type='PackDetInputs')]
train_dataloader = dict(dataset=dict(type='Coco', pipeline=train_pipeline))
val_dataloader = dict(dataset=dict(pipeline=[dict(type='Pad', size_divisor=32)]))
model = dict(depth=max(1, 2) if size else 3,
    data_preprocessor=dict(type='A', mean=[1, 2, 3], std=[4, 5, 6]))
"""


@pytest.fixture
def child(tmp_path):
    def write(text):
        (tmp_path / "base.py").write_text(BASE)
        (tmp_path / "child.py").write_text(f"_base_ = './base.py'\n{text}\n")
        return tmp_path / "child.py"

    return write


def reading(stages):
    return f"train_dataloader = dict(dataset=dict(pipeline={stages}))"


@pytest.mark.parametrize("toolbox", TOOLBOXES)
def test_the_shipped_configs_open(toolbox):
    total, imported, whole, faults, _ = census(toolbox)
    assert total > 400
    assert imported >= 0.99 * total, faults
    assert whole >= 0.9 * total
    assert not [fault for fault in faults if "another pipeline" in fault]


@pytest.mark.parametrize(
    "text",
    [
        "train_pipeline = []",
        reading("[dict(type='Resize', scale={{_base_.size}})]"),
        reading("[dict(type='Resize', scale=_base_.size[::-1]), *_base_.train_pipeline[-1:]]"),
        reading("[dict(type='Pad', size_divisor=2 ** n) for n in range(1, 4)]"),
        reading("[dict(type='Pad', size=(i, round(v / 3))) for i, v in enumerate(_base_.size)]"),
        "_base_.train_dataloader.dataset.pipeline[1].scale = (9, 9)",
        "_base_.train_pipeline[1].scale = (9, 9)",
        "_base_.train_dataloader.dataset.pipeline.pop(1)",
        "del _base_.model.data_preprocessor['std']",
        "_base_.model.update(data_preprocessor=dict(mean=[0, 0, 0]))",
        "model = dict(data_preprocessor=dict(_delete_=True, type='B', pad_size_divisor=8))",
        "p = _base_.train_pipeline\n"
        + reading("p")
        + "\np[1]['scale'] *= 1\np.insert(-1, dict(type='Flip'))",
        "import copy\np = _base_.train_pipeline\n"
        + reading("copy.deepcopy(p)")
        + "\np[1].scale = 3",
        "p = [dict(type='Pad', size=1)]\n" + reading("p + p") + "\np[0].update(size=2)\np.pop()",
        (
            "train_dataloader = dict(dataset=dict(_delete_=True, "
            "dataset=_base_.train_dataloader.dataset, pipeline=[dict(type='Mosaic')]))"
        ),
    ],
)
def test_a_child_reads_as_in_mmengine(text, child):
    assert examine(child(text))[0] == ""


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("_base_ = './child.py'", "inherits from itself"),
        ("_base_ = './gone.py'", "gone.py"),
        ("_base_ = ['./base.py', './base.py']", "two of its bases"),
        ("_base_ = 'nothing::a.py'", "the package nothing"),
        ("import os\n" + reading("[dict(type='Resize', scale=os.system('touch ran'))]"), "line 3"),
        ("p = _base_.train_pipeline\n" + reading("p") + "\nif p:\n    p.pop()", "may be changed"),
        (
            "p = _base_.train_pipeline\n" + reading("p") + "\nfor s in p:\n    s.a = 1",
            "may be changed",
        ),
        (
            reading("[[[0 for a in range(9999)] for b in range(9999)] for c in range(9999)]"),
            "limit",
        ),
    ],
)
def test_what_cannot_be_followed_is_named(text, cause, child, tmp_path):
    assert cause in auglens("check", child(text), status=1, cwd=tmp_path).stderr
    assert not (tmp_path / "ran").exists()


def imported(file, folder, *options):
    auglens("export", file, "--to", "auglens", "--out", folder / "own.json", "--force", *options)
    return json.loads((folder / "own.json").read_text())


def test_the_validation_pipeline_is_offered(child, tmp_path):
    stages = imported(child(""), tmp_path, "--select", "val")["stages"]
    assert [each["type"] for each in stages] == ["mmdet.Pad", "mmdet.DataPreprocessor"]
    assert "there is train, val" in auglens("check", child(""), "--select", "x", status=1).stderr


def test_what_is_not_previewed_is_listed():
    output = auglens("check", configs_of("mmdet") / SHIPPED[1][1]).stdout
    assert "YOLOXModeSwitchHook" in output
    assert "BatchSyncRandomResize" in output


def tuples_and_floats(value, path=()):
    """Where they are."""
    inner = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list | tuple)
        else ()
    )
    own = {(*path, type(value))} if isinstance(value, tuple | float) else set()
    return own.union(*(tuples_and_floats(each, (*path, key)) for key, each in inner))


@pytest.mark.parametrize(("toolbox", "name"), SHIPPED)
def test_an_export_loads_in_mmengine_and_is_verified(toolbox, name, tmp_path):
    file = configs_of(toolbox) / name
    site = Path(__file__).parent / "site"
    options = [
        "--to",
        toolbox,
        "--out",
        tmp_path / "child.py",
        "--verify",
        sys.executable,
        "--json",
    ]
    done = auglens("export", file, *options, env=os.environ | {"PYTHONPATH": str(site)})
    assert (
        sum(each["result"] == "same" for each in json.loads(done.stdout)["verification"]["stages"])
        >= 3
    )
    ours, theirs = (Config.fromfile(each).to_dict() for each in (tmp_path / "child.py", file))
    assert plain(ours["model"]) == plain(theirs["model"])
    assert plain(ours["train_dataloader"]) == plain(theirs["train_dataloader"])
    ours, theirs = (train_pipeline(each["train_dataloader"]["dataset"]) for each in (ours, theirs))
    assert tuples_and_floats(ours) >= tuples_and_floats(theirs)


def test_an_edited_value_reaches_the_data_set(child, tmp_path):
    file = child("side = 3\n" + reading("[dict(type='Resize', scale=side)]"))
    auglens("export", file, "--to", "mmdet", "--out", tmp_path / "out.py", "--set", "side=(7, 9)")
    dataset = Config.fromfile(tmp_path / "out.py").train_dataloader.dataset
    assert (dataset.type, dataset.pipeline) == ("Coco", [{"type": "Resize", "scale": (7, 9)}])


def test_a_child_never_replaces_its_parent(child):
    file = child("")
    before = file.read_text()
    assert (
        "inherits from"
        in auglens("export", file, "--to", "mmdet", "--out", file, "--force", status=1).stderr
    )
    assert file.read_text() == before


@pytest.mark.parametrize(
    ("preset", "target", "out"),
    [
        ("topdown", "mmpose", "list.py"),
        ("imagenet", "mmpretrain", "list.py"),
        ("yolo", "ultralytics", "cfg.yaml"),
    ],
)
def test_a_preset_is_verified_and_reads_back(preset, target, out, tmp_path):
    site = Path(__file__).parent / "site"
    options = ["--to", target, "--out", tmp_path / out, "--verify", sys.executable]
    file = PRESETS / f"{preset}.auglens.yaml"
    assert (
        ": same"
        in auglens("export", file, *options, env=os.environ | {"PYTHONPATH": str(site)}).stdout
    )
    again = tmp_path / f"again_{out}"
    auglens("export", tmp_path / out, "--to", target, "--out", again)
    assert again.read_text() == (tmp_path / out).read_text()


def test_albumentations_stages_go_into_the_toolboxs_wrapper(tmp_path):
    file = write_pipeline(tmp_path, "[albumentations.ToGray]", input={"color": "bgr"})
    auglens("export", file, "--to", "mmpretrain", "--out", tmp_path / "out.py")
    assert Config.fromfile(tmp_path / "out.py").train_pipeline[1] == {
        "type": "Albumentations",
        "transforms": [{"type": "ToGray", "p": 0.5}],
    }
    assert "BGR pixels" in auglens("check", tmp_path / "out.py").stdout


def test_a_mosaic_names_its_partners_and_has_their_labels(tmp_path):
    trace = auglens_json("trace", PRESETS / "yolo.auglens.yaml", SAMPLES, "--out", tmp_path / "out")
    partners = trace["stages"][1]["partners"]
    owners = {str(each["id"]).partition(" of ")[2] for each in trace["objects"] + trace["dropped"]}
    assert len(partners) == 3
    assert owners - {""} and owners - {""} <= set(partners)
