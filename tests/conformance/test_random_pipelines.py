"""Seeded random pipelines: exported, loaded by the real library, and compared on the same draws."""

import copy
import json
import random

import numpy as np
import pytest
from auglens_albumentations import load as load_strictly

from conformance.cases import CASES, albu, picture
from conformance.libraries import (
    as_replay,
    no_labels,
    record_albumentations,
    walk,
    walk_albumentations,
)
from conformance.test_agreement import comparison_for
from support.cli import auglens, auglens_json, write_pipeline

# These keep an 8-bit RGB image one, so they may follow each other in any order.
CHANGES_THE_KIND = ("Normalize", "ToTensorV2", "ToFloat", "FromFloat")
LEAVES = [
    case
    for case in CASES
    if case.stage["type"].startswith("albumentations.")
    and "stages" not in case.stage
    and "rgb" in case.kinds
    and not case.stage["type"].endswith(CHANGES_THE_KIND)
    and "num_output_channels" not in case.stage["args"]
]


def random_stage(chance, depth, cases):
    if depth == 0 or chance.random() < 0.7:
        case = chance.choice(LEAVES)
        stage = copy.deepcopy(case.stage) | {"id": f"leaf{len(cases)}"}
        stage["args"]["p"] = chance.choice([0.3, 0.8, 1])
        cases[stage["id"]] = case
        return stage
    name = chance.choice(["Compose", "OneOf", "Sequential", "SomeOf", "RandomOrder", "OneOrOther"])
    children = [
        random_stage(chance, depth - 1, cases)
        for _ in range(2 if name == "OneOrOther" else chance.randint(2, 3))
    ]
    count = {"n": 2} if name in ("SomeOf", "RandomOrder") else {}
    return albu(name, *children, **count, p=chance.choice([0.5, 1]))


def watch(transform, name, seen):
    """Notes what a leaf was given and made of it, each time that it runs."""
    apply = transform.apply

    def noting(image, *arguments, **params):
        given = image.copy()
        result = apply(image, *arguments, **params)
        seen[name] = (given, np.array(result))
        return result

    transform._key2func["image"] = noting


@pytest.mark.parametrize("seed", range(300))
def test_a_random_pipeline(seed, engine, tmp_path):
    chance = random.Random(seed)
    cases = {}
    stages = [random_stage(chance, 2, cases) for _ in range(chance.randint(2, 4))]
    stages = json.loads(json.dumps([albu("Resize", height=90, width=128), *stages]))
    pipeline = write_pipeline(tmp_path, stages)
    out = tmp_path / f"out.{chance.choice(['py', 'yaml', 'json'])}"
    report = auglens_json("export", pipeline, "--to", "albumentations", "--out", out, status=None)
    if not report["written"]:
        too_small = ("does not fit", "The crop needs", "is empty", "than the image has pixels")
        assert all(any(each in error for each in too_small) for error in report["errors"]), report
        return

    again = tmp_path / f"again{out.suffix}"
    auglens("export", out, "--to", "albumentations", "--out", again)
    assert again.read_text() == out.read_text()

    transform = load_strictly(out)
    loaded = list(walk_albumentations(transform))[1:]
    ids = [each["id"] for each in walk(stages)]
    tapes = record_albumentations(loaded, ids, seed)
    seen = {}
    for each, name in zip(loaded, ids, strict=True):
        if name in cases:
            watch(each, name, seen)
    result = transform(image=picture("rgb"), **no_labels(transform, picture("rgb")))["image"]

    [trace] = engine.run(stages, [as_replay(tapes)], picture("rgb"))
    assert trace["image"].shape == result.shape
    steps = {
        step["id"]: step for step in trace["stages"] if step["id"] in cases and step["applied"]
    }
    assert steps.keys() == seen.keys()

    # A later stage can magnify one level, so each is compared on the library's input to it.
    for stage in walk(stages):
        if stage["id"] in seen and (given := seen[stage["id"]][0]).shape[1] % 64 == 0:
            replay = {
                "stages": [
                    {"id": stage["id"], "applied": True, "draws": steps[stage["id"]]["draws"]}
                ]
            }
            [alone] = engine.run([stage], [replay], given)
            comparison_for(cases[stage["id"]])(alone["image"], seen[stage["id"]][1], given)
