import json

import cv2
import numpy as np


class Engine:
    """Our side of a comparison; see conformance/driver.cpp."""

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

    def run_on(self, dataset, stages, runs, device="cpu", given=None):
        """The same for a data set's first sample, with its "mask" if it has one.

        With an input `given`, the caller looks at why a run has stopped.
        """
        request = {
            "pipeline": {"input": given or {"color": "unchanged"}, "stages": stages},
            "dataset": str(dataset),
            "device": device,
            "out": str(self.folder),
            "runs": runs,
        }
        print(json.dumps(request), file=self.process.stdin, flush=True)
        traces = json.loads(self.process.stdout.readline())
        for index, trace in enumerate(traces):
            assert given or trace["stopped"] is None, trace["stopped"]
            trace["image"] = np.load(self.folder / f"image{index}.npy")
            if any(item["name"] == "mask" for item in trace["sample"]):
                trace["mask"] = np.load(self.folder / f"mask{index}.npy")
        return traces
