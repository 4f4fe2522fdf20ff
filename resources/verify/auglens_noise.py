"""The noise of core/ops/noise.h, which the libraries are given so that pixels can be compared."""

from __future__ import annotations

import functools
from statistics import NormalDist
from typing import Any

import numpy as np

PATTERNS = 10**8
SLICES = 1 << 16


def _key_with(key: Any, parts: Any) -> Any:
    mixed = (key ^ np.array(parts, np.uint64, ndmin=1)) + np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))


@functools.lru_cache(maxsize=1)
def _normals() -> Any:
    return np.array([NormalDist().inv_cdf((each + 0.5) / SLICES) for each in range(SLICES)])


class Noise(np.random.Generator):
    """numpy.random.default_rng hands a Generator back as it is, so this can stand for a seed."""

    def __init__(self, pattern: int) -> None:
        super().__init__(np.random.PCG64())
        self.key = _key_with(np.uint64(0), pattern)[0]
        self.place = 0

    def slices(self, size: Any) -> Any:
        places = self.place + np.arange(np.prod(size, dtype=int))
        self.place += len(places)
        bits = _key_with(self.key, places - places % 4) >> (16 * (places % 4)).astype(np.uint64)
        return (bits % np.uint64(SLICES)).astype(int).reshape(size)

    def shares(self, size: Any) -> Any:
        return (self.slices(size) + 0.5) / SLICES

    def uniform(self, low: Any, high: Any, size: Any) -> Any:  # type: ignore[override]
        return low + (high - low) * self.shares(size)

    def integers(self, low: Any, high: Any, size: Any, dtype: Any = int) -> Any:  # type: ignore[override]
        return np.floor(self.uniform(low, high, size)).astype(dtype)

    def normal(self, loc: Any, scale: Any, size: Any) -> Any:  # type: ignore[override]
        return loc + scale * _normals()[self.slices(size)]

    def unbounded_normal(self, size: Any) -> Any:
        slices = self.slices(size).ravel()
        values = _normals()[slices]
        for place in np.flatnonzero((slices == 0) | (slices == SLICES - 1)):
            within = (int(_key_with(~self.key, place)[0]) >> 11) / 2**53
            values[place] = np.copysign(NormalDist().inv_cdf(within / SLICES), values[place])
        return values.reshape(size)

    def poisson(self, lam: Any, size: Any) -> Any:  # type: ignore[override]
        chances = np.exp(-lam) * np.cumprod(np.append(1, lam / np.arange(1, 200)))
        return np.searchsorted(np.cumsum(chances), self.shares(size))

    def distinct(self, population: int, count: int) -> Any:
        attempts = 2 * count + 1
        while True:
            drawn = _key_with(self.key, np.arange(attempts)) % np.uint64(population)
            firsts = np.sort(np.unique(drawn, return_index=True)[1])
            if len(firsts) >= count:
                return drawn[firsts[:count]].astype(int)
            attempts *= 2
