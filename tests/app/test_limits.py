"""Configs that are made to exhaust a reader are refused, under a cap on memory and on time."""

import json
import os
import resource

import pytest

from support import DATA, SAMPLES
from support.cli import auglens, auglens_json

ALIASES = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)
DOUBLING = "a = [dict(type='Pad')]\n" + "a = [a, a]\n" * 60
BASES = {f"b{n}.py": f"_base_ = ['b{n + 1}.py'] * 2" for n in range(40)} | {"b40.py": ""}


def capped():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    if "AUGLENS_BUILD" not in os.environ:  # the sanitizers reserve terabytes
        resource.setrlimit(resource.RLIMIT_DATA, (512 << 20, 512 << 20))


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "_base_ = 'b.py'\ntrain_pipeline = []", "b.py": "_base_ = ['./a.py']"},
        {"a.py": "_base_ = 'b0.py'"} | BASES,
        {"a.yaml": ALIASES + "stages: *a11"},
        {"a.yaml": "stages: &a [*a]"},
        {"a.yaml": "{stages: []},"},
        {"a.yaml": "stages: " + "[" * 200_000},
        {"a.json": '{"stages": ' + "[" * 200_000},
        {"a.py": "train_pipeline = " + "[" * 200_000},
        {"a.py": "train_pipeline = " + "-" * 200_000 + "1"},
        {"a.py": "train_pipeline = [x for x in range(10 ** 12)]"},
        {
            "a.py": "train_pipeline = [[[0 for a in range(999)] for b in range(999)] "
            "for c in range(999)]"
        },
        {"a.py": "train_pipeline = [dict(type='Pad')] * 10 ** 10"},
        {"a.py": "train_pipeline = ['a' * 10 ** 5] * 10 ** 4"},
        {"a.py": "a = 'ab'\n" + "a = a + a\n" * 60 + "train_pipeline = [a]"},
        {"a.py": "train_pipeline = [9 ** 9 ** 9 ** 9]"},
        {"a.py": DOUBLING + "train_pipeline = a"},
    ],
    ids=lambda files: next(iter(files.values()))[-24:],
)
def test_it_is_refused_with_a_reason(files, tmp_path):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    file = tmp_path / next(iter(files))
    message = auglens("check", file, "--from", "mmdet", status=1, preexec_fn=capped).stderr
    assert str(file) in message and "alloc" not in message


def test_a_newer_format_is_refused_by_name(tmp_path):
    (tmp_path / "a.yaml").write_text("auglens: 2\nlayers: []")
    assert "format version 2" in auglens("check", tmp_path / "a.yaml", status=1).stderr


@pytest.mark.parametrize(
    "file", sorted((DATA / "released").glob("*.auglens.*")), ids=lambda file: file.name
)
def test_a_released_file_opens_whole_and_draws_as_it_did(file, tmp_path):
    auglens("export", file, "--to", "auglens", "--out", tmp_path / file.name)
    assert (tmp_path / file.name).read_text() == file.read_text()
    stages = auglens_json("trace", file, SAMPLES, "--out", tmp_path / "out")["stages"]
    drawn = json.loads((file.parent / f"{file.name.split('.')[0]}.draws.json").read_text())
    assert {each["id"]: each["draws"] for each in stages} == drawn
