"""When two results count as the same; see docs/agreement.md. Each returns what differs, or ""."""

from __future__ import annotations

from typing import Any

import numpy as np


def _one_level(source: Any, result: Any) -> float:
    """What one 8-bit level of the source is worth in the result's units."""
    if result.dtype.kind != "f":
        return 257 if result.dtype == np.uint16 else 1
    return float(max(np.ptp(result), 1 if source.dtype.kind == "f" else 1e-9)) / 255


def _kind_difference(ours: Any, theirs: Any) -> str:
    if (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype):
        return ""
    return f"the library gives {theirs.shape} {theirs.dtype}, the preview {ours.shape} {ours.dtype}"


def image_difference(ours: Any, theirs: Any, source: Any, levels: int = 1) -> str:
    if kind := _kind_difference(ours, theirs):
        return kind
    apart = np.abs(ours.astype(np.float64) - theirs) / _one_level(source, theirs)
    share = 1 - np.mean(apart.round(3) <= levels)  # float32 cannot hold a level exactly
    return (
        f"{share:.1%} of values differ, by up to {apart.max():.3g} levels" if share > 0.001 else ""
    )


def noise_difference(ours: Any, theirs: Any, source: Any, coarseness: float = 0.5) -> str:
    """Noise is other numbers with the same statistics; each bound is five standard errors."""
    if kind := _kind_difference(ours, theirs):
        return kind
    independent = source.shape[0] * source.shape[1] * coarseness**2

    def measures(result: Any) -> dict[str, Any]:
        noise = np.atleast_3d(result.astype(np.float64) - source)
        return {
            "mean": noise,
            "variance": noise**2,
            "correlation along rows": noise[:, 1:] * noise[:, :-1],
            "correlation along columns": noise[1:] * noise[:-1],
            "correlation between channels": noise[..., 0] * noise[..., -1],
        }

    others = measures(theirs)
    for name, a in measures(ours).items():
        b = others[name]
        if abs(a.mean() - b.mean()) > 5 * np.hypot(a.std(), b.std()) / np.sqrt(independent):
            return f"the noise has another {name}"
    return ""


def toolbox_levels(types: list[str], opencv: str) -> int:
    """The levels that a run of these stages may be apart."""
    if opencv.startswith("4.") and any(
        "Affine" in each or "Augment" in each or "Perspective" in each for each in types
    ):
        return 10
    return 4 if any("HSV" in each or "Distortion" in each for each in types) else 1
