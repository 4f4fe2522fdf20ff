"""What the Python tests and the benchmarks share."""

import os
from pathlib import Path

# Albumentations would otherwise ask the network for updates when it is imported.
os.environ["NO_ALBUMENTATIONS_UPDATE"] = "1"

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("AUGLENS_BUILD", ROOT / "build")) / "bin"
DATA = ROOT / "tests" / "data"
PRESETS = ROOT / "resources" / "presets"
SAMPLES = ROOT / "resources" / "samples"
REAL_DATA = ROOT.parent / "shared" / "data" / "real"
