"""Each transform against its toolbox, on the same draws."""

import importlib
import inspect
import json

import albumentations
import cv2
import numpy as np
import pytest
from auglens_chain import walk
from auglens_openmmlab import Toolbox

from support.cli import auglens_json
from support.scenes import assert_close, both_sides, boxes_in, config_of, keypoints_in, write_scenes
from toolboxes.cases import CASES, det

# The alias that the check "library-version" recommends.
albumentations.augmentations.transforms = albumentations.augmentations.pixel.transforms

LABELS = {
    "mmdet": ["boxes"],
    "mmseg": ["masks"],
    "mmpose": ["boxes", "keypoints"],
    "mmpretrain": [],
}
LISTED = [each for each in auglens_json("list") if each["type"].split(".")[0] in (*CASES, "mmcv")]
PASSING = [each["type"] for each in LISTED if each["family"] == "Loading and packing"]


@pytest.mark.parametrize("device", ["cpu", "torch:cpu"])
@pytest.mark.parametrize(
    ("toolbox", "stages"),
    [
        pytest.param(
            toolbox,
            stages,
            id=f"{toolbox}{number}-" + "+".join(s["type"].split(".")[1] for s in stages),
        )
        for toolbox, cases in CASES.items()
        for number, stages in enumerate(cases)
    ],
)
def test_same_draws_give_the_same_sample(toolbox, stages, device, engine, tmp_path):
    configs = [config_of(stage, toolbox) for stage in stages]
    chain = Toolbox(toolbox, stages, configs, {})
    name = stages[-1]["type"]
    moves_mask = toolbox == "mmseg" or name.endswith(("Resize", "Flip", "Pad", "Crop"))
    with_mask = moves_mask and toolbox in ("mmdet", "mmseg") and "Preprocessor" not in name
    seeds = 150 if isinstance(stages[-1]["args"].get("policies"), str) else 12
    given = {"labels": LABELS[toolbox]}
    for trace, result in both_sides(
        engine, tmp_path, chain, stages, given, device, seeds, with_mask
    ):
        if with_mask:
            assert np.array_equal(trace["mask"], result["gt_seg_map"])
        if toolbox == "mmdet":
            assert_close(
                boxes_in(trace), getattr(result["gt_bboxes"], "tensor", result["gt_bboxes"])
            )
        if toolbox == "mmpose":
            theirs = result.get("transformed_keypoints", result["keypoints"])
            assert_close(keypoints_in(trace)[..., :2], theirs)


def test_every_transform_has_a_case():
    covered = {each["type"] for cases in CASES.values() for case in cases for each in walk(case)}
    assert {each["type"] for each in LISTED} == {t for t in covered if t.startswith("mm")} | set(
        PASSING
    )


@pytest.mark.parametrize(
    "schema",
    [each for each in LISTED if "Preprocessor" not in each["type"]],
    ids=lambda each: each["type"],
)
def test_a_schema_has_the_toolboxs_arguments_and_defaults(schema):
    library, name = schema["type"].split(".")
    registry = importlib.import_module(f"{'mmengine' if library == 'mmcv' else library}.registry")
    importlib.import_module("mmcv.transforms")
    real = registry.TRANSFORMS.get(name)
    assert real.__module__.startswith(library)
    if schema["type"] in PASSING or name == "TransformBroadcaster":  # their arguments are only kept
        return
    expected = {
        key: "required" if each.default is each.empty else json.loads(json.dumps(each.default))
        for key, each in inspect.signature(real).parameters.items()
        if key != "transforms" and each.kind is each.POSITIONAL_OR_KEYWORD
    }
    if name == "RandomFlip" and library != "mmpose":
        expected["prob"] = "required"  # the class refuses its own default
    ours = {each["name"]: each.get("default", "required") for each in schema["params"]}
    assert ours.items() >= expected.items()


@pytest.mark.parametrize("mixer", ["CachedMosaic", "CachedMixUp"])
def test_mixed_samples_keep_the_masks_of_all(mixer, engine, tmp_path):
    """The outlines follow by geometry and the masks by pixels, so each checks the other."""
    write_scenes(tmp_path)
    stage = det(
        mixer, img_scale=(400, 400), **({"ratio_range": (0.3, 0.3)} if "Up" in mixer else {})
    )
    [trace] = engine.run_on(tmp_path, [stage], [{"seed": 1, "stages": []}], given={"color": "bgr"})
    # Each image's first object is large enough for its pixels to tell its area.
    large = [each for each in trace["objects"] if str(each["id"])[0] in "03"]
    assert len(large) >= 2
    for each in large:
        assert each["mask_pixels"] == pytest.approx(area_of(each["polygons"][0]), rel=0.1)


def area_of(polygon):
    return cv2.contourArea(np.float32(polygon).reshape(-1, 2))
