"""A seeded fuzz of every native binding. `.ci/sanitize` runs it under the sanitizers as well.

For a longer run, set MQSIG_FUZZ_ROUNDS above 1. A new binding needs a use in fuzz/scenarios.py.
"""

import ast
import copy
import faulthandler
import importlib
import inspect
import os
import sys

import numpy as np
import pytest

from mqsig._native import binary, core
from tests.fuzz.arguments import LAYOUTS, Draw
from tests.fuzz.callers import CLEAN, Caller, Damager, Spoiler
from tests.fuzz.scenarios import SCENARIOS, wide_fields
from tests.helpers import ROOT

BEST = 2  # a twin past the last level stands for that level
ROUNDS = int(os.environ.get("MQSIG_FUZZ_ROUNDS", "1"))
MODULES = sorted(path.parent.name for path in ROOT.glob("native/*/bindings.pyx"))

each_scenario = pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda s: s.__name__)


def seeds(count):
    return range(count * ROUNDS)


def twins(scenario):
    """Twin 0 is the portable level."""
    return range(len(binary.TWINS) if scenario is wide_fields else len(core.LEVELS))


@pytest.fixture(autouse=True)
def watchdog():
    """A kernel that ignores signals would otherwise hang the run."""
    faulthandler.dump_traceback_later(300 * ROUNDS, exit=True, file=sys.__stderr__)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.fixture(scope="module")
def used():
    """Each function, class, method and property that is called, and with how many arguments."""
    return [use for s in SCENARIOS for seed in range(8) for use in Caller().run(s, seed).used]


@each_scenario
def test_the_twins_agree_in_every_layout(scenario):
    layouts = list(LAYOUTS.items())
    for seed in seeds(36):
        expected = Caller().run(scenario, seed).results
        for twin in twins(scenario)[1:]:
            assert Caller(twin).run(scenario, seed).results == expected, seed
        name, layout = layouts[seed % len(layouts)]
        assert Caller(BEST, layout).run(scenario, seed).results == expected, (seed, name)


@each_scenario
def test_invalid_arguments_are_refused_and_change_nothing(scenario):
    for seed in seeds(4):
        assert Spoiler(BEST).run(scenario, seed).results == Caller(BEST).run(scenario, seed).results


@each_scenario
def test_the_twins_answer_or_refuse_damaged_arguments_alike(scenario):
    for seed in seeds(15):
        targets = [i for i, (_, count) in enumerate(Caller(BEST).run(scenario, seed).used) if count]
        for k, target in enumerate(Draw(seed).choices(targets, k=6)):
            runs = [Damager(t, target, 6 * seed + k).run(scenario, seed) for t in (0, 1 + k % 2)]
            if not any(run.interrupted for run in runs):
                assert runs[0].results == runs[1].results, (seed, k)


def test_enormous_empty_arrays_take_no_time():
    field, v = core.Field(31), 2**24

    def empty(*shape):
        return np.empty(shape, np.uint8)

    assert core.Packed(field, empty(0, 0)).evaluate(empty(2**48, 0)).shape == (2**48, 0)
    factors = empty(v * (v + 1) // 2, 0), empty(v, 0)
    assert field.add_triangle_product(empty(v, 0, 0), *factors, True).shape == (v, 0, 0)


def bindings(name):
    """Yield a module's functions, its classes, and their methods and properties."""
    module = importlib.import_module(f"mqsig._native.{name}")
    for value in vars(module).values():
        if callable(value) and getattr(value, "__module__", None) == module.__name__:
            if not inspect.isclass(value):
                yield value
            elif not issubclass(value, Exception):
                yield value
                yield from (getattr(value, key) for key in dir(value) if key not in dir(object))


def identity(binding):
    """Return the module, class and name, alike for a method that is bound and one that is not."""
    owner = getattr(binding, "__self__", None)
    if owner is not None and not inspect.ismodule(owner):
        binding = getattr(type(owner), binding.__name__)
    return getattr(binding, "__objclass__", binding).__module__, binding.__qualname__


def parameter_counts(name):
    """Yield what the module's stub declares, named as by `identity`."""
    tree = ast.parse((ROOT / "mqsig" / "_native" / f"{name}.pyi").read_text())
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            yield node.name, len(node.args.args)
        elif isinstance(node, ast.ClassDef):
            for method in filter(lambda x: isinstance(x, ast.FunctionDef), node.body):
                suffix = "" if method.name in ("__init__", "__new__") else f".{method.name}"
                yield node.name.lstrip("_") + suffix, len(method.args.args) - 1


@pytest.mark.parametrize("name", MODULES)
def test_every_binding_and_parameter_is_fuzzed(name, used):
    module, calls = f"mqsig._native.{name}", {(*identity(f), count) for f, count in used}
    present = {identity(b) for b in bindings(name) if hasattr(b, "__qualname__")}
    assert present
    assert present - {call[:2] for call in calls} == set()
    assert {(module, *declared) for declared in parameter_counts(name)} - calls == set()


@pytest.mark.parametrize("name", MODULES)
def test_no_object_escapes_its_constructor(name):
    for cls in filter(inspect.isclass, bindings(name)):
        for make in cls, lambda cls=cls: cls.__new__(cls), lambda cls=cls: object.__new__(cls):
            with pytest.raises(TypeError):
                make()
        for base in cls.__mro__[1:-1]:
            with pytest.raises((*CLEAN, AttributeError)):
                base().search(0, 0, 0)


def test_a_method_refuses_a_copy_and_any_other_object_as_self(used):
    methods = {identity(f): (f, n) for f, n in used if hasattr(f, "__self__")}.values()
    methods = [(f, n) for f, n in methods if not inspect.ismodule(f.__self__) and f.__self__]
    assert len(methods) > 10
    for method, count in methods:
        with pytest.raises(TypeError):
            copy.copy(method.__self__)
        unbound = getattr(type(method.__self__), method.__name__)
        for wrong in None, object(), bytes(200_000):
            with pytest.raises(TypeError, match="doesn't apply to"):
                unbound(wrong, *[None] * count)
