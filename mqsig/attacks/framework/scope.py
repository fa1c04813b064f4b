"""Which attacks apply to a scheme's keys, without making one."""

from math import gcd
from typing import Any

from mqsig.attacks.hfev.minrank import forms_needed
from mqsig.attacks.oil.forms import Shape
from mqsig.attacks.oil.intersection import invertible
from mqsig.attacks.oil.wedge import plan
from mqsig.params.record import OilShape, stated_oil
from mqsig.schemes.base import ProofOfPreimage, Scheme
from mqsig.schemes.hash_and_sign import HashAndSign
from mqsig.schemes.oil_and_vinegar import OilPublicKey


def _on_oil(shape: OilShape) -> dict[str, bool]:
    q, n, m, o = shape
    return {
        "kipnis-shamir": True,
        "reconciliation": True,
        "intersection": m > 1 and invertible(Shape(q, n - o, o, m)).o > 0,
        "wedge": plan(Shape(q, n - o, o, m)) is not None,
    }


def _by_family(p: Any) -> dict[str, bool]:
    match p.family:
        case "bac-uov":
            return {"bac-structural": p.ell > 1 and gcd(p.ell, p.q) == 1}
        case "vox":
            return {
                "vox-direct": (p.t // p.o + 1) * p.v + p.t < p.m,
                "vox-minrank": p.t < p.o and p.v + p.t < p.m,
            }
        case "rainbow":
            return {"rainbow-simple": p.o2 < p.v1 + p.o1}
        case "mqdss":
            return {"kales-zaverucha": p.passes == 5}
        case "mqq":
            return {"mqq-linear": True, "mqq-leak": bool(p.removed) and not p.randomised}
        case "hfev":
            return {"hfev-minrank": p.d > 1 and p.m >= forms_needed(p)}
    return {}


def applicable(scheme: Scheme[Any]) -> list[str]:
    """Return the attacks that take this scheme's keys. At full size most are infeasible.

    >>> from mqsig import scheme
    >>> applicable(scheme("MQDSS-48"))
    ['direct', 'kales-zaverucha']
    """
    attacks = {"direct": isinstance(scheme, HashAndSign | ProofOfPreimage)}
    if shape := stated_oil(scheme.params):
        attacks |= _on_oil(shape)
    if issubclass(scheme.public_key_class, OilPublicKey):
        attacks["subfield"] = scheme.encoding.r > 1
    attacks |= _by_family(scheme.params)
    return [name for name, applies in attacks.items() if applies]
