"""QR-UOV: a forgery works over GF(q), and a key recovery on the smaller key over GF(q^ell)."""

from mqsig.estimators.families import uov
from mqsig.estimators.formula import CostFormula
from mqsig.estimators.generic.collisions import forgeries
from mqsig.params.families.qr_uov import QRUOVParameters


def attacks(p: QRUOVParameters) -> list[CostFormula]:
    """Return the attacks. Over the extension, all m forms vanish on M of N dimensions."""
    return forgeries(p.q, p.n, p.m, homogeneous=True) + uov.small_oil_recoveries(*p.oil_shape)
