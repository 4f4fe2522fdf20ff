import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import auglens
import pytest
from torch.utils.data import DataLoader

from python import splitting
from support import PRESETS, ROOT, SAMPLES

CLASSIFY = PRESETS / "classify.auglens.yaml"
PATH = os.pathsep.join([str(ROOT / "build" / "python"), str(ROOT / "tests")])


def python(*arguments):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": PATH},
        check=True,
        capture_output=True,
        text=True,
    ).stdout


def in_order(data):
    return [data[index] for index in range(len(data))]


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_workers_change_no_named_sample_and_repeat_no_other(start):
    pipeline = auglens.load(CLASSIFY)
    named, fresh = splitting.Digests(pipeline), splitting.Digests(pipeline, named=False)
    settings = {"batch_size": None, "num_workers": 2, "multiprocessing_context": start}
    first = in_order(named)
    assert list(DataLoader(named, **settings)) == first
    named.epoch = 1
    assert not set(first) & set(in_order(named))
    loader = DataLoader(fresh, **settings)
    assert len({*loader, *loader}) == 16


def test_two_ranks(tmp_path):
    python(
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--rdzv-backend=c10d",
        "--rdzv-endpoint=127.0.0.1:0",
        "--local-addr=127.0.0.1",
        splitting.__file__,
        CLASSIFY,
        tmp_path,
    )
    parts = [json.loads((tmp_path / f"{rank}.json").read_text()) for rank in (0, 1)]
    assert [len(each) for each in parts] == [4, 4]
    named, fresh = zip(*((parts[0] | parts[1])[str(index)] for index in range(8)), strict=True)
    assert list(named) == in_order(splitting.Digests(auglens.load(CLASSIFY)))
    assert len(set(fresh)) == 8


def test_threads_and_pickles_keep_the_seed():
    data = splitting.Digests(auglens.load(CLASSIFY, seed=5))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pickle.loads(pickle.dumps(data)).__getitem__, range(8))) == in_order(
            data
        )
    assert in_order(data) != in_order(splitting.Digests(auglens.load(CLASSIFY)))


def test_it_needs_neither_qt_nor_torch():
    code = f"""
import sys
sys.modules["torch"] = None
import auglens, numpy
pipeline = auglens.load({str(CLASSIFY)!r})
image = numpy.zeros((9, 9, 3), "uint8")
print(type(pipeline(image=image)["image"]).__name__, pipeline.batch(image=[image])["image"].shape)
print([each for each in open("/proc/self/maps") if "libQt" in each or "libtorch" in each])
"""
    assert python("-c", code).splitlines() == ["ndarray (1, 3, 224, 224)", "[]"]


def test_the_example_learns():
    lines = python(ROOT / "docs" / "examples" / "train.py", CLASSIFY, SAMPLES).splitlines()
    assert max(int(line.split()[2].rstrip("%")) for line in lines) > 50  # chance is 17
