"""Trains a small model to tell the pictures of a folder apart.

./run python docs/examples/train.py resources/presets/classify.auglens.yaml resources/samples
"""

import sys
from pathlib import Path
from typing import Any

import auglens
import torch
from torch import nn
from torch.utils.data import DataLoader
from torchvision.io import decode_image


class Pictures:
    """Each picture is a class, and comes 16 times in an epoch."""

    def __init__(self, pipeline: auglens.Pipeline, folder: Path) -> None:
        self.pipeline = pipeline
        self.images = [decode_image(str(file), "RGB") for file in sorted(folder.glob("*.jpg"))]

    def __len__(self) -> int:
        return 16 * len(self.images)

    def __getitem__(self, index: int) -> tuple[Any, int]:
        label = index % len(self.images)
        return self.pipeline(image=self.images[label])["image"], label


def main(pipeline: str, folder: str) -> None:
    data = Pictures(auglens.load(pipeline), Path(folder))
    model = nn.Sequential(
        nn.Conv2d(3, 16, 8, stride=8),
        nn.BatchNorm2d(16),
        nn.ReLU(),
        nn.Conv2d(16, 32, 3, stride=2),
        nn.BatchNorm2d(32),
        nn.ReLU(),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(32, len(data.images)),
    )
    optimiser = torch.optim.Adam(model.parameters(), 0.01)
    for epoch in range(12):
        right = 0
        for images, labels in DataLoader(data, batch_size=16, shuffle=True, num_workers=2):
            scores = model(images)
            optimiser.zero_grad()
            nn.functional.cross_entropy(scores, labels).backward()
            optimiser.step()
            right += (scores.argmax(1) == labels).sum().item()
        print(f"epoch {epoch}: {right / len(data):.0%} right")


if __name__ == "__main__":
    main(*sys.argv[1:])
