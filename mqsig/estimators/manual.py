"""The manual's page of formulas: `python -m mqsig.estimators.manual > docs/formulas.md`."""

from collections.abc import Iterator

from mqsig.estimators.costing import cost_of
from mqsig.estimators.models import CostModel
from mqsig.estimators.rows import attacks_on
from mqsig.params.problems import resolve

EXAMPLES = {
    "Any quadratic system": ["mq:q=16,n=200,m=50"],
    "MinRank": ["minrank:q=16,rows=15,cols=15,k=78,r=6"],
    "UOV": ["uov-Ip-r3"],
    "MAYO and QR-UOV": ["MAYO-2", "QR-UOV-I"],
    "SNOVA": ["SNOVA-24-5-16-4"],
    "Rainbow": ["Rainbow-I"],
    "LUOV and BAC-UOV": ["bac-uov-3-56-8-7-12"],
    "VOX": ["VOX-I", "VOX-Ia"],
    "MQDSS": ["MQDSS-48"],
    "MQQ-SIG": ["MQQ-SIG-160"],
    "HFEv- and DualModeMS": ["DualModeMS128"],
}
"""Each attack is shown once, on the first of these sets to which it applies."""

INTRODUCTION = """\
# Formulas

This page gives the formula of every attack in an [estimate](estimates.md), with the values of one
example. The code that computes the costs also writes this page. Do not edit it; run
`python -m mqsig.estimators.manual > docs/formulas.md`.

Where an attack can choose, for example between block Wiedemann and dense elimination, the formula
is that of its best choice on the example. `mqsig estimate SET --explain ATTACK` shows the same for
any other set. Times are in gates of the model `nist`, and a large value is rounded to a power of 2.
"""


def _sections() -> Iterator[str]:
    seen = set()
    for title, names in EXAMPLES.items():
        yield f"## {title}"
        for name in names:
            for attack in attacks_on(resolve(name).params, quantum=True):
                # A solver's description grows by a sentence where there are spare unknowns.
                if (key := (attack.name, attack.description[:80])) in seen:
                    continue
                row = cost_of(attack, CostModel(quantum=attack.quantum), {})
                if not row.reason:
                    seen.add(key)
                    yield f"### `{attack.name}` on `{name}`"
                    yield from row.explain().paragraphs()


def page() -> str:
    return "\n\n".join([INTRODUCTION.rstrip(), *_sections()]) + "\n"


if __name__ == "__main__":
    print(page(), end="")
