"""The real pipeline classes of mmpose 0.29, without the compiled packages that its models need."""

import importlib
import sys
import types
import warnings
from pathlib import Path
from typing import Any

import albumentations


def _load() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        root = Path(importlib.import_module("mmpose").__path__[0])
        # Empty stand-ins keep these packages' __init__ from importing every model and data set.
        for name in ("core", "datasets", "datasets.pipelines"):
            package = types.ModuleType(f"mmpose.{name}")
            package.__path__ = [str(root.joinpath(*name.split(".")))]
            sys.modules[package.__name__] = package
        utilities = importlib.import_module("mmpose.core.utils")
        vars(sys.modules["mmpose.core"]).update(sync_random_seed=utilities.sync_random_seed)
        for name in ("loading", "top_down_transform", "bottom_up_transform"):
            importlib.import_module(f"mmpose.datasets.pipelines.{name}")
        return importlib.import_module("mmpose.datasets.pipelines.shared_transform")


transforms = _load()
# The alias that the check "library-version" recommends.
albumentations.augmentations.transforms = albumentations.augmentations.pixel.transforms
