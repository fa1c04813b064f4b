"""A scenario makes every native call through one of these, which logs it and may interfere."""

import os
import signal
from unittest import mock

import numpy as np
import pytest

from mqsig._native.core import LEVELS
from tests.fuzz.arguments import Draw, damaged, plain, spoiled

CLEAN = TypeError, ValueError, OverflowError, MemoryError
PATIENCE = 0.02  # seconds of CPU time


class Stopped(Exception):
    """A damaged call gave no answer, so the scenario cannot go on."""


class Interrupted(Exception):
    """Stands for Ctrl-C."""


def frozen(value):
    """Return something to compare by ==. Of a native object, only the type is."""
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, tuple | list):
        return tuple(map(frozen, value))
    return value if isinstance(value, int | bytes | str | np.dtype | None) else type(value)


class Caller:
    """Passes the arguments as they are, or with each array in another layout."""

    def __init__(self, twin=0, layout=lambda array: array):
        self.twin, self.level, self.layout = twin, LEVELS[min(twin, len(LEVELS) - 1)], layout
        self.results, self.used = [], []

    def run(self, scenario, seed):
        self.where = f"{scenario.__name__}, seed {seed}"
        try:
            with mock.patch.dict(os.environ, MQSIG_CPU=self.level):
                scenario(Draw(seed), self)
        except Stopped as reason:
            self.results.append(str(reason))
        return self

    def __call__(self, function, *arguments, summary=frozen):
        """`summary` picks what the twins must agree on."""
        self.used.append((function, len(arguments)))
        result = self.invoke(function, arguments)
        self.results.append(summary(result))
        return result

    def invoke(self, function, arguments):
        values = [self.layout(x) if isinstance(x, np.ndarray) else x for x in map(plain, arguments)]
        before = frozen(values)
        result = function(*values)
        assert frozen(values) == before, f"{function} changed its input: {self.where}"
        return result

    def get(self, owner, name, twins_agree=True):
        self.used.append((getattr(type(owner), name), 0))
        value = getattr(owner, name)
        self.results.append(frozen(value) if twins_agree else None)
        return value

    def expect(self, check):
        """Assert what holds so long as the arguments are the scenario's own."""
        assert check(), self.where


class Spoiler(Caller):
    """Before each call, has every spoiled form of each argument refused."""

    def invoke(self, function, arguments):
        values = list(map(plain, arguments))
        for i, argument in enumerate(arguments):
            for wrong in spoiled(argument):
                try:
                    function(*values[:i], wrong, *values[i + 1 :])
                except CLEAN:
                    continue
                pytest.fail(f"{function} took {wrong!r} as argument {i}: {self.where}")
        return super().invoke(function, arguments)


def _interrupt(*_):
    raise Interrupted


class Damager(Caller):
    """Damages one call. From then on, each must answer, refuse or let itself be interrupted."""

    def __init__(self, twin, target, seed):
        super().__init__(twin)
        self.target, self.draw, self.interrupted = target, Draw(seed), False

    def invoke(self, function, arguments):
        values = list(map(plain, arguments))
        if len(self.used) - 1 == self.target:
            for i in self.draw.choices(range(len(values)), k=self.draw.choice([1, 1, 2])):
                values[i] = damaged(arguments[i], self.draw)
        previous = signal.signal(signal.SIGVTALRM, _interrupt)
        try:
            try:
                signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
                return function(*values)
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        except (*CLEAN, Interrupted) as error:
            self.interrupted = isinstance(error, Interrupted)
            raise Stopped(type(error).__name__) from None
        finally:
            signal.signal(signal.SIGVTALRM, previous)

    def expect(self, check):
        pass
