"""The homework of docs/teaching.md needs the attack that it is meant for."""

import re

import pytest

import mqsig
from tests.helpers import ROOT, lone_public_key

SETS = re.findall(r"^\| `(uov:.*?)` \|", (ROOT / "docs/teaching.md").read_text("utf-8"), re.M)


def test_guessing_reaches_no_homework():
    assert len(SETS) == 2
    assert all((p := mqsig.scheme(name).params).q ** p.m > 2**79 for name in SETS)


@pytest.mark.parametrize(("index", "attack"), [(0, "direct"), (1, "kipnis_shamir")])
def test_each_homework_falls_to_its_attack(index, attack):
    pk = lone_public_key(SETS[index])
    assert pk.scheme.verify(pk, b"m", getattr(mqsig.attacks, attack)(pk, b"m", seed=1).signature)
