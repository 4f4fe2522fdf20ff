"""A data set whose samples say which they are. As a program, it is one rank of two."""

import hashlib
import json
import sys
from pathlib import Path

import auglens
import numpy as np
import torch.distributed


class Digests:
    def __init__(self, pipeline, named=True):
        self.pipeline = pipeline
        self.named = named
        self.epoch = 0

    def __len__(self):
        return 8

    def __getitem__(self, index):
        image = np.random.default_rng(0).integers(0, 255, (60, 80, 3), np.uint8)
        which = {"name": f"{index}.jpg", "epoch": self.epoch} if self.named else {}
        return hashlib.sha1(self.pipeline(image=image, **which)["image"].numpy()).hexdigest()


if __name__ == "__main__":
    torch.distributed.init_process_group("gloo")
    torch.manual_seed(0)
    np.random.seed(0)
    pipeline = auglens.load(sys.argv[1])
    named, fresh = Digests(pipeline), Digests(pipeline, named=False)
    own = {
        index: [named[index], fresh[index]] for index in torch.utils.data.DistributedSampler(named)
    }
    (Path(sys.argv[2]) / f"{torch.distributed.get_rank()}.json").write_text(json.dumps(own))
    torch.distributed.destroy_process_group()
