"""Trains on the engine of the AugLens window: the same pipelines, and the same pixels."""

from pathlib import Path

from . import _engine
from ._engine import Error
from ._pipeline import Pipeline, load

__all__ = ["Error", "Pipeline", "load"]
__version__: str = _engine.version

# In a build folder, the plug-in is with the program's libraries.
_here = Path(__file__).parent
_engine.set_plugin_folder(
    _here.parents[1] / "lib" if (_here.parents[1] / "CMakeCache.txt").exists() else _here
)
