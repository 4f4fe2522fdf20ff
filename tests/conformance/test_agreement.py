"""Each stage against its real library; docs/agreement.md states the tolerances."""

from collections import Counter

import numpy as np
import pytest
from auglens_agreement import image_difference, noise_difference
from scipy import stats

from conformance import test_old_pose
from conformance.cases import CASES, albu, picture
from conformance.libraries import Albumentations, library_for, walk
from support.cli import auglens_json

PIXEL_SEEDS = 12
DISTRIBUTION_SEEDS = 400
# All seeds are fixed, so this never flakes; some 500 comparisons are held to it.
SIGNIFICANCE = 1e-5


def assert_same_image(ours, theirs, source):
    assert image_difference(ours, theirs, source) == ""


def assert_same_noise(ours, theirs, source):
    assert noise_difference(ours, theirs, source) == ""


def comparison_for(case):
    return assert_same_noise if "GaussNoise" in case.stage["type"] else assert_same_image


@pytest.mark.parametrize("device", ["cpu", "torch:cpu"])
@pytest.mark.parametrize(
    ("case", "kind"),
    [pytest.param(case, kind, id=f"{case.name}-{kind}") for case in CASES for kind in case.kinds],
)
def test_same_draws_give_same_pixels(case, kind, device, engine, tmp_path):
    image = picture(kind)
    library = library_for(case.stage, tmp_path)
    results, replays = zip(*(library.run(seed, image) for seed in range(PIXEL_SEEDS)), strict=True)
    for trace, result in zip(
        engine.run([case.stage], replays, image, device), results, strict=True
    ):
        comparison_for(case)(trace["image"], result["image"], image)
        if "keys" in result:
            supplied = library.annotations()
            assert {item["name"] for item in trace["sample"]} == set(result["keys"]) - set(supplied)


def assert_same_distribution(name, ours, theirs):
    if len(set(map(str, ours + theirs))) == 1:
        return
    numbers = [[x for x in side if isinstance(x, int | float)] for side in (ours, theirs)]
    if all(numbers):
        assert stats.ks_2samp(*numbers, method="asymp").pvalue > SIGNIFICANCE, name
    counts = [
        Counter("number" if isinstance(x, int | float) else str(x) for x in side)
        for side in (ours, theirs)
    ]
    table = [[side[key] for key in counts[0] | counts[1]] for side in counts]
    assert stats.chi2_contingency(table).pvalue > SIGNIFICANCE, name


def draws_by_name(traces):
    names = {
        (index, name)
        for trace in traces
        for index, stage in enumerate(trace["stages"])
        for name in stage["draws"]
    }
    draws = {
        key: [trace["stages"][key[0]]["draws"].get(key[1]) for trace in traces] for key in names
    }
    draws["applied"] = [str([stage["applied"] for stage in trace["stages"]]) for trace in traces]
    return draws


@pytest.mark.parametrize("case", [pytest.param(case, id=case.name) for case in CASES])
def test_draws_follow_the_same_distribution(case, engine, tmp_path):
    image = picture(case.kinds[0], 64, 24)
    library = library_for(case.stage, tmp_path)
    is_random = any(each["quantiles"] for each in library.run(0, image)[1]["stages"])
    seeds = range(DISTRIBUTION_SEEDS if is_random else 3)
    results, replays = zip(*(library.run(seed, image) for seed in seeds), strict=True)
    seeded = engine.run([case.stage], [{"seed": seed, "stages": []} for seed in seeds], image)

    ours, theirs = draws_by_name(seeded), draws_by_name(engine.run([case.stage], replays, image))
    for name in ours.keys() & theirs.keys():
        assert_same_distribution(name, ours[name], theirs[name])

    # The library's draws above were read through our own code; its pixels were not.
    def corner(result):
        return round(float(result["image"][..., :9, :2].mean(dtype=np.float64)), 2)

    assert_same_distribution("pixels", list(map(corner, seeded)), list(map(corner, results)))


def test_every_transform_of_a_library_has_a_case():
    covered = {each["type"] for case in CASES for each in walk([case.stage])}
    covered |= {each["type"] for case in test_old_pose.CASES for each in case}
    covered |= {f"mmpose0.{name}" for name in test_old_pose.PASSING}
    recorded = {"kneron.ToTensor", "kneron.NormalizeTensor"}  # see tests/app/test_photometric.py
    here = ("albumentations.", "torchvision.", "mmpose0.", "kneron.")  # see tests/toolboxes too
    listed = {each["type"] for each in auglens_json("list")}
    assert {name for name in listed if name.startswith(here)} == covered | recorded


@pytest.mark.parametrize(
    "stage",
    [
        albu("ISONoise", intensity=(0.5, 0.5), p=1),
        albu("MultiplicativeNoise", elementwise=True, p=1),
        albu("SaltAndPepper", amount=(0.1, 0.1), salt_vs_pepper=(0.3, 0.3), p=1),
        albu("PixelDropout", dropout_prob=0.1, per_channel=True, p=1),
        albu(
            "CoarseDropout",
            hole_height_range=(90, 90),
            hole_width_range=(128, 128),
            fill="random",
            p=1,
        ),
    ],
    ids=lambda stage: stage["type"],
)
def test_our_noise_has_the_statistics_of_the_librarys_own(stage, engine):
    """Elsewhere the library is given our noise."""
    image = picture("rgb")
    transform = Albumentations(stage).transform
    transform.set_random_seed(1)
    [trace] = engine.run([stage], [{"seed": 0, "stages": []}], image)
    assert_same_noise(trace["image"], transform(image=image)["image"], image)


def test_elastic_displaces_as_far_as_with_the_librarys_own_noise(engine):
    """It divides by the largest value of its noise, so the tails of ours matter."""
    stage = albu("ElasticTransform", alpha=60, sigma=3, border_mode=1, p=1)
    ramp = np.tile(np.arange(640, dtype=np.float32), (400, 1))
    transform = Albumentations(stage).transform
    transform.set_random_seed(1)
    theirs = [(transform(image=ramp)["image"] - ramp).std() for _ in range(30)]
    traces = engine.run([stage], [{"seed": seed, "stages": []} for seed in range(30)], ramp)
    ours = [(trace["image"] - ramp).std() for trace in traces]
    assert stats.ttest_ind(ours, theirs).pvalue > SIGNIFICANCE
