"""Stand-ins for the libraries' generators that note each call as a quantile, for us to replay.

A method that is missing here raises, so no random call can pass unnoticed.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np


class Tape(list[float]):
    def pick(self, index: int, count: int) -> None:
        self.append((index + 0.5) / count)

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

    def uniform(self, low: float, high: float, size: int | None = None) -> Any:
        if size is not None:
            return np.array([self.uniform(low, high) for _ in range(size)])
        self.tape.append(self.real.random())
        return low + (high - low) * self.tape[-1]

    def randint(self, low: int, high: int | None = None) -> int:
        low, high = (0, low) if high is None else (low, high)
        value = int(self.real.integers(low, high))
        if high - low > 1:
            self.tape.pick(value - low, high - low)
        return value

    def integers(self, low: int, high: Any, size: int | None = None) -> Any:
        if size is None:
            return self.randint(low, high)
        values = self.real.integers(low, high, size)
        for value, end in np.broadcast(values, high):
            self.tape.pick(int(value - low), int(end - low))
        return values

    def choice(
        self, options: Any, p: Any = None, size: int | None = None, replace: bool = True
    ) -> Any:
        if size is not None and not replace:
            picked = self.real.choice(options, size, replace=False)
            self.tape.order(list(picked), options)
            return picked
        if p is None:
            return options[self.randint(len(options))]
        index = self.real.choice(options, p=p)
        self.tape.append(sum(p[:index]) + p[index] / 2)
        return index

    def permutation(self, count: int) -> Any:
        return self.choice(count, size=count, replace=False)

    def shuffle(self, items: list[Any]) -> None:
        items[:] = [items[index] for index in self.permutation(len(items))]


def record(transform: Any, seed: int) -> Tape:
    """Makes one Albumentations transform draw onto a new tape."""
    tape = Tape()
    transform.py_random = PythonRecorder(seed, tape)
    transform.random_generator = NumpyRecorder(seed, tape)
    return tape


def walk_albumentations(transform: Any) -> Iterator[Any]:
    """Parents before their children."""
    yield transform
    if hasattr(transform, "check_each_transform"):  # ColorJitter has `transforms` too
        for child in transform.transforms:
            yield from walk_albumentations(child)
