"""torchvision's labels, source and exports, against the real library."""

import copy
import json
import random

import numpy as np
import pytest
import torch
import yaml
from auglens_torchvision import load as load_strictly
from auglens_torchvision import walk as walk_torchvision
from torchvision import tv_tensors

from conformance.cases import CASES, picture, tv
from conformance.labelled import assert_same_rows
from conformance.libraries import Torchvision, run_torchvision, walk
from conformance.test_agreement import assert_same_image
from support import SAMPLES
from support.cli import auglens, auglens_json, write_pipeline

OWN_CASES = [case for case in CASES if case.stage["type"].startswith("torchvision.")]


def cases_with_labels():
    moving = {each["type"] for each in auglens_json("list") if "boxes" in each["touches"]}
    return [
        case
        for case in OWN_CASES
        if case.stage["type"] in moving | {"torchvision.SanitizeBoundingBoxes"}
        and not {"padding_mode"} & set(case.stage["args"])
        and case.stage["type"] != "torchvision.Compose"
    ]


@pytest.mark.parametrize("sanitizes", [False, True])
@pytest.mark.parametrize("case", [pytest.param(case, id=case.name) for case in cases_with_labels()])
def test_labels_follow_each_stage(case, sanitizes, labelled, engine):
    folder, labels = labelled
    root = tv("Compose", case.stage, *([tv("SanitizeBoundingBoxes", min_size=2)] * sanitizes))
    size = labels["mask"].shape
    library = Torchvision(root)
    for seed in range(6):
        result, replay = library.run(
            seed,
            picture("rgb"),
            boxes=tv_tensors.BoundingBoxes(labels["bboxes"], format="XYXY", canvas_size=size),
            labels=torch.tensor(labels["labels"]),
            points=tv_tensors.KeyPoints(labels["keypoints"], canvas_size=size),
            mask=tv_tensors.Mask(labels["mask"]),
        )
        [trace] = engine.run_on(folder, [root], [replay])
        assert_same_rows(
            [(each["id"], *each["box"]) for each in trace["objects"] if each["box"]],
            torch.column_stack([result["labels"], result["boxes"]]).tolist(),
        )
        points = [point[:2] for each in trace["objects"] for point in each["keypoints"] if point[2]]
        assert np.array(points) == pytest.approx(result["points"].numpy(), abs=0.01)
        assert trace["mask"].shape == result["mask"].shape
        assert np.mean(trace["mask"] == result["mask"].numpy()) >= 0.999


@pytest.mark.parametrize(
    ("stage", "label"),
    [
        (tv("RandAugment"), "masks"),
        (tv("Pad", padding=2, padding_mode="edge"), "boxes"),
        (tv("Pad", padding=2, fill=[1, 2, 3]), "masks"),
    ],
)
def test_labels_that_the_library_refuses_are_an_error(stage, label, tmp_path):
    target = {
        "masks": tv_tensors.Mask(torch.zeros(90, 128)),
        "boxes": tv_tensors.BoundingBoxes([[1, 1, 5, 5]], format="XYXY", canvas_size=(90, 128)),
    }
    with pytest.raises((TypeError, ValueError)):
        Torchvision(stage).run(0, picture("rgb"), label=target[label])
    auglens("check", write_pipeline(tmp_path, [stage]), SAMPLES)
    report = auglens_json(
        "check", write_pipeline(tmp_path, [stage], input={"labels": [label]}), status=1
    )
    assert [each["rule"] for each in report["problems"]] == ["unsupported-labels"]


def exported_twice(stages, folder, **top):
    """The export, having checked that importing it gives the same again; None if it is blocked."""
    pipeline = write_pipeline(folder, json.loads(json.dumps(stages)), **top)
    out = folder / "out.py"
    report = auglens_json("export", pipeline, "--to", "torchvision", "--out", out, status=None)
    if not report["written"]:
        assert all(
            "The crop needs" in each or "mirror" in each or "holds no pixels" in each
            for each in report["errors"]
        ), report["errors"]
        return None
    auglens("export", out, "--to", "auglens", "--out", folder / "again.yaml")
    again = yaml.safe_load((folder / "again.yaml").read_text())["stages"]
    write_pipeline(folder, again, **top)
    auglens("export", pipeline, "--to", "torchvision", "--out", folder / "again.py")
    assert (folder / "again.py").read_text() == out.read_text()
    return load_strictly(out)


def run_export(transform, stages, seed, image):
    ids = [each["id"] for each in walk(stages)]
    labels = (
        {"boxes": np.zeros((0, 4)), "labels": []}
        if "Box" in str(transform) or "IoU" in str(transform)
        else {}
    )
    (result, _), replay = run_torchvision(
        transform, ids, seed, lambda: transform.augment(image.copy(), **labels)
    )
    return np.asarray(result), replay


@pytest.mark.parametrize("case", [pytest.param(case, id=case.name) for case in OWN_CASES])
def test_each_stage_exports_and_gives_the_previewed_pixels(case, engine, tmp_path):
    image = picture(case.kinds[0])
    transform = exported_twice([case.stage], tmp_path, input={"color": "unchanged"})
    trained, replay = run_export(transform, [case.stage], 3, image)
    assert_same_image(engine.run([case.stage], [replay], image)[0]["image"], trained, image)


# These keep an 8-bit RGB image one, so they may follow each other in any order.
LEAVES = [
    case.stage
    for case in OWN_CASES
    if "rgb" in case.kinds
    and "stages" not in case.stage
    and not case.stage["type"].endswith(("Tensor", "Dtype", ".Grayscale", "IoUCrop", "Boxes"))
]


def random_stage(chance, depth, leaves):
    if depth == 0 or chance.random() < 0.7:
        leaves.append(copy.deepcopy(chance.choice(LEAVES)) | {"id": f"leaf{len(leaves)}"})
        return leaves[-1]
    name = chance.choice(["Compose", "RandomApply", "RandomChoice", "RandomOrder"])
    return tv(name, *(random_stage(chance, depth - 1, leaves) for _ in range(chance.randint(2, 3))))


@pytest.mark.parametrize("seed", range(150))
def test_a_random_pipeline(seed, engine, tmp_path):
    chance = random.Random(seed)
    leaves = []
    stages = [tv("ToImage"), tv("Resize", size=(90, 128))]
    stages += [random_stage(chance, 2, leaves) for _ in range(chance.randint(2, 4))]
    transform = exported_twice(stages, tmp_path)
    if transform is None:
        return

    seen = {}
    for stage, loaded in zip(walk(stages), list(walk_torchvision(transform))[1:], strict=True):
        loaded.register_forward_pre_hook(
            lambda _, given, key=stage["id"]: seen.update({key: [given[0].clone()]})
        )
        loaded.register_forward_hook(
            lambda _, __, made, key=stage["id"]: seen[key].append(made[0].clone())
        )
    trained, replay = run_export(transform, stages, seed, picture("rgb"))
    assert engine.run(stages, [replay], picture("rgb"))[0]["image"].shape == trained.shape

    # A later stage can magnify one level, so each is compared on the library's input to it.
    for leaf in leaves:
        if leaf["id"] in seen:
            given, made = seen[leaf["id"]]
            given = given.permute(1, 2, 0).numpy()
            assert_same_image(engine.run([leaf], [replay], given)[0]["image"], made.numpy(), given)


def imported(source, folder, *options):
    (folder / "train.py").write_text(source)
    auglens(
        "export",
        folder / "train.py",
        "--to",
        "auglens",
        "--out",
        folder / "p.json",
        "--force",
        *options,
    )
    stages = json.loads((folder / "p.json").read_text())["stages"]
    return [
        (each["type"].removeprefix("torchvision."), each.get("args", {})) for each in walk(stages)
    ]


def test_version_1_names_and_enums_import(tmp_path):
    source = """
import torch, torchvision
from PIL import Image
from torchvision.transforms import InterpolationMode as Mode, AutoAugmentPolicy
import torchvision.transforms as tf
val = tf.Compose([tf.CenterCrop(9)])
def loader():
    train = torchvision.transforms.Compose([
        tf.Resize(256, Mode.BICUBIC),
        tf.RandomResizedCrop(224, interpolation=Image.BILINEAR),
        tf.RandomApply(torch.nn.ModuleList([tf.AutoAugment(AutoAugmentPolicy.CIFAR10)]), 0.3),
        tf.PILToTensor(),
        tf.ConvertImageDtype(torch.float),
    ])
"""
    assert imported(source, tmp_path) == [
        ("Resize", {"size": 256, "interpolation": "bicubic"}),
        ("RandomResizedCrop", {"size": 224, "interpolation": 2}),
        ("RandomApply", {"p": 0.3}),
        ("AutoAugment", {"policy": "cifar10"}),
        ("PILToTensor", {}),
        ("ToDtype", {"dtype": "float32", "scale": True}),
    ]
    problems = auglens_json("check", tmp_path / "train.py")["problems"]
    assert [(each["rule"], each["severity"]) for each in problems] == [
        ("validation-mismatch", "warning"),
        *[("pillow-input", "note")] * 3,
    ]
    report = auglens_json(
        "export", tmp_path / "train.py", "--to", "torchvision", "--out", tmp_path / "o.py"
    )
    assert [each["fidelity"][0] for each in report["stages"]] == list("ccecee")


def test_the_export_wraps_its_targets(tmp_path):
    transform = exported_twice([tv("RandomHorizontalFlip", p=1)], tmp_path)
    ramp = np.arange(4, dtype=np.uint8)[None]
    image, target = transform.augment(ramp, boxes=[[0, 0, 1, 1]], mask=ramp, keypoints=[[0, 0]])
    assert image.tolist() == [target["mask"].tolist()] == [[[3, 2, 1, 0]]]
    assert (target["boxes"].tolist(), target["keypoints"].tolist()) == ([[3, 0, 4, 1]], [[3, 0]])


@pytest.mark.parametrize(
    "name",
    [
        "torchvision.os.system",
        "torch.hub.subprocess.Popen",
        "v2.functional.X",
        "x.Y(print(1)) or Z",
    ],
)
def test_a_name_never_becomes_other_code(name, tmp_path):
    pipeline = write_pipeline(tmp_path, [{"type": name}])
    report = auglens_json(
        "export", pipeline, "--to", "torchvision", "--out", tmp_path / "o.py", status=1
    )
    assert report["stages"][0]["fidelity"] == "impossible"


def test_disabling_a_choice_takes_its_weight_along(tmp_path):
    choice = tv(
        "RandomChoice",
        tv("RandomInvert") | {"enabled": False},
        tv("Identity"),
        tv("RandomEqualize"),
        p=[5, 1, 3],
    )
    assert exported_twice([choice], tmp_path).transforms[0].p == [0.25, 0.75]
