"""Runs the commands that the README and the manual show, in a copy of what they name."""

import os
import re
import shlex
import subprocess
import sys

import pytest

from support import BIN, ROOT
from toolboxes.census import configs_of

# These set up, build or install, which the suite itself and tests/packages do.
ELSEWHERE = {"test", "lint", "bench", "census", "fuzz", "sanitize", "package", "install", "plugin"}
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(page):
    lines = (
        "".join(blocks(page, "sh"))
        .replace("\\\n", " ")
        .replace("DATASET", "resources/samples")
        .splitlines()
    )
    words = [shlex.split(line, comments=True) for line in lines]
    return [
        each[1:]
        for each in words
        if each[:1] == ["./run"] and not ELSEWHERE.intersection(each[1:2])
    ]


def lay_out_a_project(folder):
    """The files of a user's own that the examples name."""
    (folder / "resources").symlink_to(ROOT / "resources")
    (folder / "configs").symlink_to(configs_of("mmdet"))
    (folder / "my_config.py").write_text("_base_ = 'configs/_base_/datasets/coco_detection.py'")
    (folder / "train.py").write_text("train = A.Compose([A.RandomBrightnessContrast()])")
    (folder / "runs/detect/train").mkdir(parents=True)
    (folder / "runs/detect/train/args.yaml").write_text("task: detect\nimgsz: 640\nmosaic: 1.0\n")


@pytest.mark.parametrize(
    "page",
    [each for each in PAGES if commands(each) or blocks(each, "python")],
    ids=lambda page: page.name,
)
def test_its_commands_run(page, tmp_path):
    lay_out_a_project(tmp_path)
    variables = {
        "PATH": f"{os.path.dirname(sys.executable)}:/usr/bin:/bin",
        "HOME": str(tmp_path),
        "PYTHONPATH": f"{ROOT}/build/python:{ROOT}/tests/toolboxes/site",
    }
    scripts = [["python", "-c", "".join(blocks(page, "python"))]] if blocks(page, "python") else []
    for words in commands(page) + scripts:
        if "docs/examples/train.py" in words:
            continue  # tests/python runs it
        command = (
            [sys.executable, *words[1:]] if words[:1] == ["python"] else [BIN / "auglens", *words]
        )
        done = subprocess.run(
            command, cwd=tmp_path, env=variables, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, (words, done.stderr)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
            ]


def test_every_rule_is_listed():
    source = "".join(file.read_text() for file in (ROOT / "core").rglob("*.cpp"))
    rules = set(re.findall(r'(?:Severity::\w+,|fail\()\s*"([a-z0-9]+(?:-[a-z0-9]+)+)",', source))
    assert len(rules) > 50
    assert {
        rule for rule in rules if f"`{rule}`" not in (ROOT / "docs" / "checks.md").read_text()
    } == set()
