"""What the estimator predicts for an attack."""

from functools import lru_cache

from mqsig.estimators.costing import cost_of
from mqsig.estimators.families.uov import recoveries
from mqsig.estimators.models import choose_model
from mqsig.estimators.rows import attacks_on
from mqsig.params.record import OilShape, Parameters

_ROWS = {
    "direct": ("exhaustive", "hybrid-f5", "fxl", "hfev-direct"),
    "vox-direct": ("vox-direct", "stacked-direct"),
    "wedge": ("wedge", "odd-wedge"),
}
"""Where the estimator's rows have other names than the attack."""


@lru_cache(maxsize=1024)
def predicted_log2_time(attack: str, on: Parameters | OilShape) -> float | None:
    """Return the attack's cost in gates, or None if the estimator has no figure for it."""
    names, model = _ROWS.get(attack, [attack]), choose_model("nist", {})
    try:
        known = recoveries(*on) if isinstance(on, OilShape) else attacks_on(on)
        rows = [cost_of(formula, model, {}) for formula in known if formula.name in names]
    except ValueError:  # a family without costs, or a set beyond the estimator's limits
        return None
    return min((row.log2_time for row in rows if row.log2_time is not None), default=None)
