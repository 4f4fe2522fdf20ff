from __future__ import annotations

import json
import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from . import _engine
from ._samples import Conventions, Given, Sample, optional_torch

Partners = Sequence[Mapping[str, Any]]


def load(
    path: str | os.PathLike[str],
    *,
    library: str | None = None,
    select: str | None = None,
    library_version: int | None = None,
    values: Mapping[str, Any] | None = None,
    seed: int | None = None,
    flip_pairs: Sequence[Sequence[int]] | None = None,
    partners: Partners | None = None,
) -> Pipeline:
    """Reads a pipeline in any format that AugLens imports, without executing it.

    The first four keywords are the command line's --from, --select, --library-version and --set.
    `seed` and `flip_pairs` replace the file's. A stage that mixes samples takes them from
    `partners`, whose items hold the arguments of a call.

    Raises Error if the file cannot be read, or has a stage that AugLens cannot run.
    """
    text, notes = _engine.read(
        path, library or "", select or "", library_version or 0, json.dumps(values or {})
    )
    document = json.loads(text)
    if seed is not None:
        document["seed"] = int(seed)
    if flip_pairs is not None:
        document.setdefault("input", {})["flip_pairs"] = [
            list(map(int, each)) for each in flip_pairs
        ]
    pipeline = Pipeline(json.dumps(document), partners)
    for message in notes + pipeline._errors:
        warnings.warn(f"{os.fspath(path)}: {message}", stacklevel=2)
    return pipeline


class Pipeline:
    """What load() returns. It pickles, and threads may share it."""

    def __init__(self, text: str, partners: Partners | None = None) -> None:
        self._text = text
        self._partners = partners
        self._runner = _engine.Runner(text)
        facts = json.loads(self._runner.describe())
        self._errors: list[str] = facts["errors"]
        self._conventions = Conventions(facts)
        self._partner_count = 0 if partners is None or "mixer" not in facts else len(partners)
        if "mixer" in facts and self._partner_count == 0:
            raise _engine.Error(
                f"{facts['mixer']} mixes in other samples; give them to load() as “partners”."
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return Pipeline, (self._text, self._partners)

    def __call__(
        self, *, name: str | None = None, epoch: int | None = None, **data: Any
    ) -> dict[str, Any]:
        """Augments `image`, with any of `mask`, `masks`, `bboxes`, `labels` and `keypoints`.

        Returns the same keys, or an empty dict if a stage drops the sample. Every call draws
        afresh, unless it has a `name` and an `epoch`: then it gives what the window shows for them.
        """
        sample = Sample(self._conventions, _key(name, epoch), data)
        mixed = _Mixed(self._conventions, self._partners)
        result = self._runner.run(sample.given, epoch or 0, self._partner_count, mixed.load)
        if result is None:
            return {}
        rasters, is_tensor, is_planar, labels = result
        return sample.rasters_like(rasters, is_tensor, is_planar) | sample.labels_like(
            labels, mixed
        )

    def batch(
        self,
        *,
        name: Sequence[str] | None = None,
        epoch: int | None = None,
        device: str = "cpu",
        **data: Sequence[Any],
    ) -> dict[str, Any]:
        """The same for a sequence in every argument, on all cores or on a GPU.

        Images and masks come back stacked on `device`, as tensors if PyTorch is installed, and the
        rest as lists. "index" has the places of the samples that no stage dropped.
        """
        lengths = {
            key: len(column)
            for key, column in (data | ({} if name is None else {"name": name})).items()
        }
        if isinstance(name, str) or len(set(lengths.values())) != 1 or 0 in lengths.values():
            raise _engine.Error(
                f"Every argument needs one item for each sample, but they have {lengths}."
            )
        samples = [
            Sample(
                self._conventions,
                _key(None if name is None else name[index], epoch),
                {key: column[index] for key, column in data.items()},
            )
            for index in range(max(lengths.values()))
        ]
        if len({tuple(sample.keys) for sample in samples}) > 1:
            raise _engine.Error("Every sample of a batch needs the same images and masks.")
        torch = optional_torch()  # first, so that the plug-in finds PyTorch's own libraries
        mixed = _Mixed(self._conventions, self._partners)
        kept, stacks, is_planar, labels, used = self._runner.run_batch(
            [each.given for each in samples],
            epoch or 0,
            self._partner_count,
            mixed.load,
            str(device),
            torch.cuda.current_device() if torch and torch.cuda.is_initialized() else 0,
        )
        if torch:
            stacks = [torch.from_dlpack(each).to(used.removeprefix("torch:")) for each in stacks]
        result = samples[0].stacks_like(stacks, is_planar) if kept else {}
        rows = [
            samples[index].labels_like(each, mixed)
            for index, each in zip(kept, labels, strict=True)
        ]
        return (
            result
            | {key: [row[key] for row in rows] for key in (rows[0] if rows else ())}
            | {"index": kept}
        )


class _Mixed(dict[int, Sample]):
    """The partners of one call, by index."""

    def __init__(self, conventions: Conventions, partners: Partners | None) -> None:
        self.conventions = conventions
        self.partners = partners or ()

    def load(self, index: int) -> Given:
        data = dict(self.partners[index])
        self[index] = Sample(self.conventions, str(data.pop("name", index)), data)
        return self[index].given


def _key(name: str | None, epoch: int | None) -> str:
    if name is None:
        # The system's entropy has no state that a worker or a rank could copy.
        return os.urandom(12).hex()
    if epoch is None:
        raise _engine.Error("“name” needs “epoch”, or every epoch would repeat the same draws.")
    return os.fspath(name)
