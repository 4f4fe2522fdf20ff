"""Between what a caller passes and what the engine takes. Results keep the caller's form."""

from __future__ import annotations

import functools
import importlib
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._engine import Error

Array = NDArray[Any]
Given = tuple[str, Array, list[tuple[str, Array]], Array | None, Array | None, bool]
Labels = tuple[Array, Array, Array, Array]

_ENGINE_TYPES = frozenset(map(np.dtype, ["uint8", "uint16", "float32", "float64"]))


@functools.cache
def optional_torch() -> Any:
    try:
        return importlib.import_module("torch")
    except ImportError:
        return None


def _is_tensor(value: Any) -> bool:
    return (
        not isinstance(value, np.ndarray)
        and "torch" in sys.modules
        and isinstance(value, sys.modules["torch"].Tensor)
    )


def _array(value: Any, dtype: Any = None) -> Array:
    return np.asarray(value.numpy(force=True) if _is_tensor(value) else value, dtype)


def _like(values: Array, given: Any) -> Any:
    if not hasattr(given, "dtype"):
        return values.tolist()
    values = values.astype(np.float64 if str(given.dtype).endswith("float64") else np.float32)
    return optional_torch().from_numpy(values) if _is_tensor(given) else values


def _picked(columns: Mapping[int, Any], origins: Array) -> Any:
    """`origins` has an owner and a row for each item; -1 is the sample itself."""
    own = columns[-1]
    if len(columns) == 1 and hasattr(own, "dtype"):
        return own[origins[:, 1]]
    items = [columns[owner][row] for owner, row in origins.tolist()]
    if not hasattr(own, "dtype"):
        return items
    if not items:
        return own[:0]
    return optional_torch().stack(items) if _is_tensor(own) else np.array(items)


class Conventions:
    """What a pipeline's settings say about the arguments of a call."""

    def __init__(self, facts: Mapping[str, Any]) -> None:
        boxes, points = facts["bbox_params"] or {}, facts["keypoint_params"] or {}
        self.point_fields: list[str] = points.get("label_fields") or []
        self.box_fields: list[str] = [
            each
            for each in dict.fromkeys([*(boxes.get("label_fields") or []), "labels"])
            if each not in self.point_fields
        ]
        self.removes_points = bool(points) and points.get("remove_invisible", True)
        self.has_point_settings = bool(points)
        self.point_format: str = points.get("format", "xy")
        self.group: int | None = facts.get("keypoint_count")
        self.needs_pairs: str | None = facts.get("needs_pairs")
        self.mixer: str | None = facts.get("mixer")
        self.rasters: dict[str, str] = {"mask": "mask"} | {
            key: kind
            for key, kind in (facts["additional_targets"] or {}).items()
            if kind in ("image", "mask")
        }
        self.known = {
            "image",
            "masks",
            "bboxes",
            "keypoints",
            *self.rasters,
            *self.box_fields,
            *self.point_fields,
        }


class Sample:
    def __init__(self, conventions: Conventions, name: str, data: Mapping[str, Any]) -> None:
        if data.get("image") is None or not conventions.known.issuperset(data):
            # Passing an unknown label through unmoved would corrupt it silently.
            raise TypeError(
                f"A sample needs “image” and may have only {sorted(conventions.known)}, "
                f"but has {sorted(data)}."
            )
        self.conventions = conventions
        self.data = data
        self.keys = ["image", *(key for key in conventions.rasters if data.get(key) is not None)]
        self.is_planar: set[str] = set()
        self.mask_types: dict[str, Any] = {}
        image = self._raster("image", data["image"])
        further = [(key, self._raster(key, data[key])) for key in self.keys[1:]]
        if data.get("masks") is not None:
            further += self._further_masks(data["masks"])
        self.boxes = None if data.get("bboxes") is None else self._rows("bboxes", 4)
        self.points = None if data.get("keypoints") is None else self._rows("keypoints", 2)
        boxes = None if self.boxes is None else np.ascontiguousarray(self.boxes[:, :4])
        groups, self.is_paired = (None, False) if self.points is None else self._groups(self.points)
        self.given: Given = (name, image, further, boxes, groups, self.is_paired)

    def _raster(self, key: str, value: Any) -> Array:
        array = _array(value)
        if _is_tensor(value) and array.ndim == 3 and array.shape[0] <= 4:
            array = array.transpose(1, 2, 0)
            self.is_planar.add(key)
        if array.dtype in _ENGINE_TYPES:
            return array
        if self.conventions.rasters.get(key, key) == "image" or array.dtype.kind not in "biu":
            raise Error(f"“{key}” must hold uint8, uint16, float32 or float64, not {array.dtype}.")
        # The least of the engine's types that holds a mask's ids, and any that pads it.
        self.mask_types[key] = array.dtype
        return array.astype(
            np.uint8
            if array.dtype == bool
            else np.float32
            if np.abs(array).max(initial=0) < 2**24
            else np.float64
        )

    def _further_masks(self, masks: Any) -> list[tuple[str, Array]]:
        if self.conventions.mixer:
            raise Error(f"{self.conventions.mixer} cannot mix “masks”; pass one class “mask”.")
        keys = [f"masks/{index}" for index in range(len(masks))]
        self.keys += keys
        return [(key, self._raster(key, mask)) for key, mask in zip(keys, masks, strict=True)]

    def _rows(self, key: str, least: int) -> Array:
        try:
            rows = _array(self.data[key], np.float64)
        except (TypeError, ValueError) as error:
            raise Error(
                f"“{key}” must hold only numbers; pass names as a label field. {error}"
            ) from None
        if rows.size == 0 and rows.ndim == 1:
            rows = rows.reshape(0, least)
        if rows.ndim not in ((2,) if key == "bboxes" else (2, 3)) or rows.shape[-1] < least:
            raise Error(
                f"“{key}” must be rows of at least {least} numbers, but has the shape {rows.shape}."
            )
        for field in (
            self.conventions.box_fields if key == "bboxes" else self.conventions.point_fields
        ):
            if self.data.get(field) is not None and len(self.data[field]) != len(rows):
                raise Error(f"“{field}” has {len(self.data[field])} items for {len(rows)} {key}.")
        return rows

    def _groups(self, points: Array) -> tuple[Array, bool]:
        """As (objects, keypoints, 3), and whether they belong to the boxes."""
        rules = self.conventions
        if rules.point_format not in ("xy", "yx"):
            raise Error(f"AugLens moves keypoints as “xy” or “yx”, not “{rules.point_format}”.")
        if rules.needs_pairs:
            raise Error(
                f"{rules.needs_pairs} swaps left and right keypoints; "
                "give load() the “flip_pairs”, or [] if there are none."
            )
        if points.ndim == 2 and rules.group and len(points) % rules.group:
            raise Error(f"{len(points)} keypoints are not {rules.group} for each object.")
        shape = points.shape[:2] if points.ndim == 3 else (-1, rules.group or max(1, len(points)))
        flat = points.reshape(-1, points.shape[-1])
        groups = np.full((len(flat), 3), 2.0)
        groups[:, :2] = flat[:, :2]
        if points.ndim == 3 and points.shape[2] > 2:
            groups[:, 2] = flat[:, 2]
        groups = groups.reshape(*shape, 3)
        if self.boxes is None:
            return groups, False
        if points.ndim == 3 and len(groups) != len(self.boxes):
            raise Error(f"“keypoints” has {len(groups)} objects for {len(self.boxes)} boxes.")
        return groups, points.ndim == 3 or (
            len(groups) == len(self.boxes) == 1 and not rules.has_point_settings
        )

    def _named(self, rasters: Sequence[Any], stack: Any) -> dict[str, Any]:
        result = {key: each for key, each in zip(self.keys, rasters, strict=True) if "/" not in key}
        if self.data.get("masks") is not None:
            masks = list(rasters[len(result) :])
            result["masks"] = (
                stack(masks) if hasattr(self.data["masks"], "dtype") and masks else masks
            )
        return result

    def rasters_like(
        self, rasters: list[Array], is_tensor: bool, is_planar: bool
    ) -> dict[str, Any]:
        torch = optional_torch() if is_tensor or _is_tensor(self.data["image"]) else None
        results = []
        for key, array in zip(self.keys, rasters, strict=True):
            if key in self.mask_types:
                array = array.astype(self.mask_types[key])
            is_picture = self.conventions.rasters.get(key, key) == "image"
            if key in self.is_planar and array.ndim == 3 and not (is_picture and is_planar):
                array = array.transpose(2, 0, 1)
            results.append(torch.from_numpy(array) if torch else array)
        return self._named(results, torch.stack if torch else np.stack)

    def stacks_like(self, stacks: list[Any], is_planar: bool) -> dict[str, Any]:
        torch = optional_torch()
        results = []
        for key, stack in zip(self.keys, stacks, strict=True):
            if key in self.mask_types:
                stack = (
                    stack.to(getattr(torch, self.mask_types[key].name))
                    if torch
                    else stack.astype(self.mask_types[key])
                )
            is_picture = self.conventions.rasters.get(key, key) == "image"
            if key in self.is_planar and stack.ndim == 4 and not (is_picture and is_planar):
                stack = stack.permute(0, 3, 1, 2)
            results.append(stack)
        return self._named(results, lambda masks: (torch or np).stack(masks, 1))

    def labels_like(self, labels: Labels | None, partners: Mapping[int, Sample]) -> dict[str, Any]:
        """Also whatever was given as None, and labels of no box, which stay as they are."""
        result = {
            key: value
            for key, value in self.data.items()
            if value is None or key not in (*self.keys, "masks")
        }
        if labels is None:
            return result
        owners = {-1: self, **partners}
        boxes, origins, points, groups = labels
        if self.boxes is not None:
            if self.boxes.shape[1] > 4:
                boxes = np.hstack(
                    [
                        boxes,
                        _picked({at: each.boxes for at, each in owners.items()}, origins)[:, 4:],
                    ]
                )
            result["bboxes"] = _like(boxes, self.data["bboxes"])
            result |= self._fields(self.conventions.box_fields, owners, origins)
        if self.points is not None:
            result |= self._keypoints_like(self.points, points, groups, owners)
        return result

    def _fields(
        self, fields: list[str], owners: Mapping[int, Sample], origins: Array
    ) -> dict[str, Any]:
        try:
            return {
                field: _picked({at: each.data[field] for at, each in owners.items()}, origins)
                for field in fields
                if self.data.get(field) is not None
            }
        except KeyError as error:
            raise Error(f"A partner lacks {error}.") from None

    def _keypoints_like(
        self, given: Array, points: Array, groups: Array, owners: Mapping[int, Sample]
    ) -> dict[str, Any]:
        if given.ndim == 3:  # every slot stays, and a lost keypoint has the visibility 0
            points = points.reshape(len(groups), given.shape[1], 3)[..., : given.shape[2]]
            kept = groups[:, 3] > 0 if self.is_paired else slice(None)
            return {"keypoints": _like(points[kept], self.data["keypoints"])} | self._fields(
                self.conventions.point_fields, owners, groups[kept, :2]
            )
        origins = np.array(
            [
                (owner, row * length + index)
                for owner, row, length, _ in groups.tolist()
                for index in range(length)
            ],
            np.int64,
        ).reshape(-1, 2)
        if self.conventions.removes_points:
            origins, points = origins[points[:, 2] > 0], points[points[:, 2] > 0]
        points = points[:, :2]
        if given.shape[1] > 2:
            points = np.hstack(
                [points, _picked({at: each.points for at, each in owners.items()}, origins)[:, 2:]]
            )
        return {"keypoints": _like(points, self.data["keypoints"])} | self._fields(
            self.conventions.point_fields, owners, origins
        )
