"""Stand-ins for the libraries' generators that note each call as a quantile, for us to replay.

A method that is missing here raises, so no random call can pass unnoticed.
"""

import random

import numpy as np


class Tape(list):
    def pick(self, index, count):
        self.append((index + 0.5) / count)

    def order(self, picked, population=None):
        remaining = list(range(population or len(picked)))
        for number in picked:
            if len(remaining) > 1:
                self.pick(remaining.index(number), len(remaining))
            remaining.remove(number)


class PythonRecorder:
    """For random.Random."""

    def __init__(self, seed, tape):
        self.real = random.Random(seed)
        self.tape = tape

    def random(self):
        self.tape.append(self.real.random())
        return self.tape[-1]

    def uniform(self, a, b):
        return a + (b - a) * self.random()

    def randint(self, a, b):
        value = self.real.randint(a, b)
        if a != b:
            self.tape.pick(value - a, b - a + 1)
        return value

    def choice(self, options):
        return options[self.randint(0, len(options) - 1)]

    def sample(self, population, k):
        picked = self.real.sample(population, k)
        self.tape.order(picked, len(population))
        return picked

    def shuffle(self, items):
        order = list(range(len(items)))
        self.real.shuffle(order)
        self.tape.order(order)
        items[:] = [items[index] for index in order]


class NumpyRecorder:
    """For numpy.random.Generator, and for the functions of numpy.random."""

    def __init__(self, seed, tape):
        self.real = np.random.default_rng(seed)
        self.tape = tape

    def uniform(self, low, high, size=None):
        if size is not None:
            return np.array([self.uniform(low, high) for _ in range(size)])
        self.tape.append(self.real.random())
        return low + (high - low) * self.tape[-1]

    def randint(self, low, high=None):
        low, high = (0, low) if high is None else (low, high)
        value = int(self.real.integers(low, high))
        if high - low > 1:
            self.tape.pick(value - low, high - low)
        return value

    def integers(self, low, high, size=None):
        if size is None:
            return self.randint(low, high)
        values = self.real.integers(low, high, size)
        for value, end in np.broadcast(values, high):
            self.tape.pick(int(value - low), int(end - low))
        return values

    def choice(self, options, p=None, size=None, replace=True):
        if size is not None and not replace:
            picked = self.real.choice(options, size, replace=False)
            self.tape.order(list(picked), options)
            return picked
        if p is None:
            return options[self.randint(len(options))]
        index = self.real.choice(options, p=p)
        self.tape.append(sum(p[:index]) + p[index] / 2)
        return index

    def permutation(self, count):
        order = self.real.permutation(count)
        self.tape.order(list(order))
        return order

    def shuffle(self, items):
        items[:] = [items[index] for index in self.permutation(len(items))]
