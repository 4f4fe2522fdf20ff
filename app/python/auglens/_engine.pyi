from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any

from ._samples import Array, Given, Labels

version: str

class Error(ValueError): ...

class Runner:
    def __init__(self, text: str, /) -> None: ...
    def describe(self) -> str: ...
    def run(
        self, given: Given, epoch: int, partners: int, partner: Callable[[int], Given], /
    ) -> tuple[list[Array], bool, bool, Labels | None] | None: ...
    def run_batch(
        self,
        given: Sequence[Given],
        epoch: int,
        partners: int,
        partner: Callable[[int], Given],
        device: str,
        current_gpu: int,
        /,
    ) -> tuple[list[int], list[Any], bool, list[Labels | None], str]: ...

def read(
    file: str | PathLike[str], library: str, select: str, library_version: int, values: str, /
) -> tuple[str, list[str]]: ...
def set_plugin_folder(folder: str | PathLike[str], /) -> None: ...
