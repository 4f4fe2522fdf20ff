"""Pipelines read from Python source, against what running that source builds."""

import runpy
import textwrap

import albumentations as A
import pytest
from auglens_albumentations import load as load_strictly

from support.cli import auglens

PIPELINES = {
    "positional": """
        import albumentations as albu, cv2
        from albumentations.pytorch import ToTensorV2 as T
        SIZE = 2 ** 5
        STATS: dict = dict(mean=[0.5] * 3, std=(0.2, 0.3, 0.4))
        wanted = albu.Compose(
            [albu.Resize(SIZE, int(SIZE * 1.5), cv2.INTER_AREA), albu.Normalize(**STATS), T()],
            albu.BboxParams("coco", ["labels"], 4), None, None, 0.9,
        )
    """,
    "in a function, with a later constant and a config class": """
        from albumentations import *
        from cv2 import BORDER_REFLECT_101
        def build():
            '''Compose([Nothing()])'''
            blurs = [Blur(blur_limit=CFG.kernel), MedianBlur(p=RARE)]
            turn = Affine(border_mode=BORDER_REFLECT_101)
            return Compose([OneOf(blurs, 0.3), *blurs, turn] + TAIL)
        class CFG:
            kernel = 3
        CFG.kernel = 5
        RARE = 1 / 8
        TAIL = [OneOrOther(Blur(), HorizontalFlip(), p=0.2), Sequential([Normalize()])]
        wanted = build()
    """,
    "the training one of several": """
        import albumentations as A
        config = {"size": {"crop": 24}}
        def get(phase):
            if phase == "valid":
                return A.Compose([A.Normalize()])
            elif phase == "train":
                side = config["size"]["crop"]
                crop = A.RandomCrop(side, max(side, 30))
                return A.Compose([crop], keypoint_params={"format": "xy"})
        wanted = get("train")
    """,
    "a dict of pipelines that share a part": """
        import albumentations.augmentations as geometric
        from albumentations.core.composition import Compose
        flips = Compose([geometric.HorizontalFlip()], p=0.5)
        both = {"val": Compose([]), "train": Compose([flips, geometric.Affine(rotate=(-5, 5))])}
        wanted = both["train"]
    """,
}


def write(folder, source):
    (folder / "train.py").write_text(textwrap.dedent(source))
    return folder / "train.py"


def exported(file, *options):
    out = file.with_name("out.py")
    auglens("export", file, "--to", "albumentations", "--out", out, "--force", *options)
    return out


def settings(transform):
    """The library keeps a list or a tuple as it was given."""
    return repr(A.to_dict(transform)).replace("(", "[").replace(")", "]")


@pytest.mark.parametrize("name", PIPELINES)
def test_reading_gives_what_running_does(name, tmp_path):
    file = write(tmp_path, PIPELINES[name])
    out = exported(file)
    assert settings(load_strictly(out)) == settings(runpy.run_path(str(file))["wanted"])
    first = out.read_text()
    assert exported(out.rename(tmp_path / "again.py")).read_text() == first


def test_another_pipeline_is_selected_by_name(tmp_path):
    file = write(tmp_path, PIPELINES["the training one of several"])
    assert "A.Normalize" in exported(file, "--select", "get.valid").read_text()
    assert "get.train, get.valid" in auglens("check", file, "--select", "test", status=1).stderr


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("t = A.Compose([A.Resize(args.size, 9)])", "args.size"),
        ("cfg = load()\nt = A.Compose([A.Resize(cfg['size'], 9)])", "cfg.size"),
        ("size = 3\ndef f(size=5):\n    return A.Compose([A.Resize(size, 9)])", "size"),
        ("size = 3\nif big: size = 5\nt = A.Compose([A.Resize(size, 9)])", "size"),
        ("size = 3\nsize *= 2\nt = A.Compose([A.Resize(size, 9)])", "size"),
        ("size = 3\nother, size = 1, 2\nt = A.Compose([A.Resize(size, 9)])", "size"),
        ("size = 3\nfor size in (4, 5):\n    t = A.Compose([A.Resize(size, 9)])", "size"),
        ("size = 3 if big else 4\nunused = open('x')\nt = A.Compose([A.Resize(size, 9)])", "size"),
    ],
)
def test_a_value_that_is_not_certain_is_asked_for(source, name, tmp_path):
    file = write(tmp_path, source)
    assert f"--set {name}=VALUE" in auglens("check", file, status=1).stderr
    assert "height=77" in exported(file, "--set", f"{name}=77").read_text()


@pytest.mark.parametrize(
    "change", ["if more: steps.append(A.Blur())", "add_more(steps)", "steps += other"]
)
def test_a_list_that_may_grow_is_refused(change, tmp_path):
    file = write(tmp_path, f"steps = [A.Blur()]\nprint(steps)\n{change}\nt = A.Compose(steps)")
    assert "line 3: “steps” may be changed" in auglens("check", file, status=1).stderr


class Mine(A.ImageOnlyTransform):
    def __init__(self, level, p=1):
        super().__init__(p=p)
        self.level = level


def test_stages_that_we_do_not_know_are_written_back(tmp_path):
    source = (
        f"from {__name__} import Mine\nt = A.Compose([A.Superpixels((0.1, 0.2), p=0.3), Mine(2)])"
    )
    file = write(tmp_path, source)
    out = exported(file)
    theirs, mine = load_strictly(out).transforms
    assert (theirs.p_replace, theirs.p) == ((0.1, 0.2), 0.3)
    assert (type(mine), mine.level, mine.p) == (Mine, 2, 1)
    first = out.read_text()
    assert exported(out.rename(tmp_path / "again.py")).read_text() == first
    refusal = auglens(
        "export", file, "--to", "albumentations", "--out", tmp_path / "a.json", status=1
    )
    assert "without names" in refusal.stderr
