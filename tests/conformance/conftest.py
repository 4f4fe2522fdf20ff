import json
import subprocess

import cv2
import numpy as np
import pytest

from conformance.labelled import write_labelled
from support import BIN


class Engine:
    """Our side of a comparison; see driver.cpp."""

    def __init__(self, process, folder):
        self.process = process
        self.folder = folder

    def run(self, stages, runs, image, device="cpu"):
        """One trace per run, each with its final "image"."""
        file = self.folder / "image.npy"
        if image.shape[2:] == (4,):  # an array has one or three channels
            file = file.with_suffix(".png")
            cv2.imwrite(str(file), cv2.cvtColor(image, cv2.COLOR_RGBA2BGRA))
        else:
            np.save(file, image)
        return self.run_on(file, stages, runs, device)

    def run_on(self, dataset, stages, runs, device="cpu"):
        """The same for a data set's first sample, with its "mask" if it has one."""
        request = {
            "pipeline": {"stages": stages},
            "dataset": str(dataset),
            "device": device,
            "out": str(self.folder),
            "runs": runs,
        }
        print(json.dumps(request), file=self.process.stdin, flush=True)
        traces = json.loads(self.process.stdout.readline())
        for index, trace in enumerate(traces):
            assert trace["stopped"] is None, trace["stopped"]
            trace["image"] = np.load(self.folder / f"image{index}.npy")
            if any(item["name"] == "mask" for item in trace["sample"]):
                trace["mask"] = np.load(self.folder / f"mask{index}.npy")
        return traces


@pytest.fixture(scope="session")
def engine(tmp_path_factory):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([BIN / "conformance_driver"], **pipes) as process:
        yield Engine(process, tmp_path_factory.mktemp("engine"))


@pytest.fixture(scope="session")
def labelled(tmp_path_factory):
    return write_labelled(tmp_path_factory.mktemp("labelled"))
