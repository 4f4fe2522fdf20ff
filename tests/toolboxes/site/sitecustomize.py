"""Lets the toolboxes be imported without the compiled packages that only their models need."""

import importlib
import importlib.machinery
import os
import sys
import tempfile
from unittest import mock

os.environ.update(YOLO_CONFIG_DIR=tempfile.gettempdir(), NO_ALBUMENTATIONS_UPDATE="1")
sys.path.insert(0, os.path.join(sys.prefix, "toolboxes"))
sys.modules["mmcv._ext"] = mock.MagicMock(
    __spec__=importlib.machinery.ModuleSpec("mmcv._ext", None)
)
for name in ("", ".coco", ".cocoeval", ".mask"):
    sys.modules[f"xtcocotools{name}"] = importlib.import_module(f"pycocotools{name}")
