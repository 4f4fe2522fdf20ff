"""Stand-ins for the libraries' generators that note each call as a quantile, for us to replay.

A method that is missing here raises, so no random call can pass unnoticed.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

import numpy as np
from auglens_noise import PATTERNS, Noise


class Tape(list[float]):
    def pick(self, index: int, count: int) -> None:
        self.append((index + 0.5) / count)

    def weighted(self, index: int, weights: Sequence[float]) -> None:
        self.append(sum(weights[:index]) + weights[index] / 2)

    def order(self, picked: Sequence[int], population: int) -> None:
        remaining = list(range(population))
        for number in picked:
            if len(remaining) > 1:
                self.pick(remaining.index(number), len(remaining))
            remaining.remove(number)


class PythonRecorder:
    """For random.Random."""

    def __init__(self, seed: int, tape: Tape) -> None:
        self.real = random.Random(seed)
        self.tape = tape

    def random(self) -> float:
        self.tape.append(self.real.random())
        return self.tape[-1]

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self.random()

    def randint(self, a: int, b: int) -> int:
        value = self.real.randint(a, b)
        if a != b:
            self.tape.pick(value - a, b - a + 1)
        return value

    def randrange(self, start: int, stop: int, step: int = 1) -> int:
        return int(self.choice(range(start, stop, step)))

    def gauss(self, mu: float, sigma: float) -> float:
        return mu + sigma * NormalDist().inv_cdf(self.random())

    def choice(self, options: Sequence[Any]) -> Any:
        return options[self.randint(0, len(options) - 1)]

    def sample(self, population: range, k: int) -> list[int]:
        picked = self.real.sample(population, k)
        self.tape.order(picked, len(population))
        return picked

    def shuffle(self, items: list[Any]) -> None:
        items[:] = [items[index] for index in self.sample(range(len(items)), len(items))]


class NumpyRecorder:
    """For numpy.random.Generator, and for the functions of numpy.random."""

    def __init__(self, seed: int, tape: Tape) -> None:
        self.real = np.random.default_rng(seed)
        self.tape = tape

    def noise(self) -> Noise:
        """Stands for a call that gives a number for each pixel."""
        return Noise(self.randint(PATTERNS))

    def uniform(self, low: float, high: float, size: Any = None) -> Any:
        if size is None:
            self.tape.append(self.real.random())
            return low + (high - low) * self.tape[-1]
        if np.size(size) > 1:
            return self.noise().uniform(low, high, size)
        return np.array([self.uniform(low, high) for _ in range(np.prod(size))])

    def normal(self, loc: float, scale: float, size: Any = ()) -> Any:
        values = self.real.standard_normal(size)
        self.tape.extend(map(NormalDist().cdf, values.ravel()))
        return loc + scale * values

    def standard_normal(self, size: Any, dtype: Any) -> Any:
        return self.noise().unbounded_normal(size).astype(dtype)

    def randint(self, low: int, high: int | None = None) -> int:
        low, high = (0, low) if high is None else (low, high)
        value = int(self.real.integers(low, high))
        if high - low > 1:
            self.tape.pick(value - low, high - low)
        return value

    def integers(self, low: int, high: Any, size: int | None = None, dtype: Any = int) -> Any:
        if size is None:
            is_many = np.ndim(high) > 0
            return (
                self.noise().integers(low, high, len(high)) if is_many else self.randint(low, high)
            )
        values = self.real.integers(low, high, size)
        for value, end in np.broadcast(values, high):
            self.tape.pick(int(value - low), int(end - low))
        return values.astype(dtype)

    def choice(self, options: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        if size is not None and p is not None:
            return np.where(self.noise().shares(size) < p[0], *options)
        if size is not None and replace:
            return self.integers(0, options, size)
        if size is not None:
            picked = self.real.choice(options, size, replace=False)
            self.tape.order(list(picked), options)
            return picked
        if p is None:
            return options[self.randint(len(options))]
        index = self.real.choice(options, p=p)
        self.tape.weighted(index, p)
        return index

    def permutation(self, count: int) -> Any:
        return self.choice(count, size=count, replace=False)

    def shuffle(self, items: list[Any]) -> None:
        items[:] = [items[index] for index in self.permutation(len(items))]
