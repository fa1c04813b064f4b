"""What the explorer shows for one setting of its controls, as HTML."""

from base64 import b64encode
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from matplotlib.figure import Figure

from mqsig.display.plots.figure import png
from mqsig.display.tables import html_paragraphs
from mqsig.estimators.comparing import compare
from mqsig.estimators.costing import AttackCost, cheapest
from mqsig.estimators.models import Changes, CostModel, choose_model
from mqsig.estimators.results import Estimate, claimed_bits, not_costed
from mqsig.estimators.search.searching import search
from mqsig.explorer.sizes import size_chart
from mqsig.params import catalogue
from mqsig.params.record import Entry

LEVELS = {"NIST 1": 1, "NIST 3": 3, "NIST 5": 5}
LEVELS |= {"80 bits": 1, "100 bits": 1, "128 bits": 1, "192 bits": 3, "256 bits": 5}
"""Each with the parameter `level` that gives a scheme seeds and hashes long enough for it."""
MOST_BARS = 12
"""So many fit on a laptop's screen beside the controls."""


@dataclass(frozen=True, kw_only=True)
class Setting:
    family: str
    parameters: Mapping[str, int | str]
    named: Entry | None = None
    """The named set that has these parameters, if one is chosen."""
    level: str = "NIST 1"
    margin: int = 0
    memory: int | None = None
    quantum: bool = False
    beside: tuple[str, ...] = ()
    """The cost models to show besides "nist"."""

    def name(self, keys: Iterable[str]) -> str:
        return f"{self.family}:" + ",".join(f"{key}={self.parameters[key]}" for key in keys)

    def models(self) -> list[CostModel]:
        changes: Changes = {"max_memory": self.memory}
        if self.quantum:
            changes["quantum"] = True
        return [choose_model(name, changes) for name in ("nist", *self.beside)]

    def goal(self, model: CostModel) -> float | None:
        """Return the level in bits, unless the model counts in another unit."""
        if self.level.startswith("NIST") and model.unit != "classical gates":
            return None
        return claimed_bits(self.level)


class Findings(NamedTuple):
    summary: str
    table: str = ""


def refusal(reason: object) -> Findings:
    return Findings(
        _stressed([f"No result: {reason}."], "border-left: 4px solid #f44336; padding-left: 0.5em")
    )


def costs(setting: Setting) -> Findings:
    """Return the set's sizes and standing, and its attacks in each model."""
    table = compare(setting.name(setting.parameters), setting.models())
    first = table[0]
    params, attempts = first.entry.params, first.signing_attempts
    key, signature = params.public_key_bytes, params.signature_bytes
    signing = f" A signature takes {attempts:.2f} attempts on average." if attempts else ""
    standing = next((x for x in catalogue.entries() if x.params == params), first.entry)
    warnings = dict.fromkeys(f"Warning ({x.model.preset}): {w}." for x in table for w in x.warnings)
    uncosted = dict.fromkeys(attack for each in table for attack in each.uncosted)
    sizes = f"The public key has {key:,} bytes, and a signature {signature:,}."
    charts = [_chart(each, setting) for each in table if each.best]
    return Findings(
        _stressed([first.entry.name.replace(",", ", ")], "font-size: 1.2em")
        + _stressed(_verdict(each, setting) for each in table)
        + html_paragraphs([sizes + signing, f"{setting.named or standing}."])
        + "".join(charts)
        + html_paragraphs([*warnings, *not_costed([*uncosted])])
        + _picture(size_chart(first.entry)),
        (table if setting.beside else first)._repr_html_(),
    )


def smallest_sets(setting: Setting) -> Findings:
    """Return the family's Pareto front, over the chosen field and in the chosen variant."""
    model = setting.models()[0]
    if (goal := setting.goal(model)) is None:
        return refusal(f"{setting.level} is not in {model.unit}. Choose a level in bits")
    kept = [key for key, x in setting.parameters.items() if key == "q" or isinstance(x, str)]
    front = search(setting.name(kept), goal, model, margin=setting.margin)
    return Findings(front._repr_html_() + (_picture(_narrowed(front.plot())) if front.best else ""))


def _verdict(result: Estimate, setting: Setting) -> str:
    best, model, goal = result.best, result.model, setting.goal(result.model)
    if best is None or best.log2_time is None:
        return f"Model {model.preset}: no attack has a cost."
    said = f"Model {model.preset}: the cheapest attack is {best}"
    if goal is None:
        return f"{said}, in {model.unit}, which do not compare with {setting.level}."
    said += f", {_gap(best, goal)} {setting.level}."
    if setting.margin and (algebraic := cheapest(row for row in result if row.algebraic)):
        gap = _gap(algebraic, goal + setting.margin)
        said += f" With a margin of {setting.margin}, {algebraic.name} is {gap} its goal."
    return said


def _gap(row: AttackCost, goal: float) -> str:
    bits = (row.log2_time or 0) - goal
    return f"{abs(bits):.1f} bits {'below' if bits < 0 else 'above'}"


def _chart(result: Estimate, setting: Setting) -> str:
    rows = sorted((row for row in result if not row.reason), key=lambda row: row.log2_time or 0)
    figure = replace(result, attacks=tuple(rows[:MOST_BARS])).plot(setting.goal(result.model))
    cut = (
        f"These are the {MOST_BARS} cheapest of {len(rows)} attacks. The table below has them all."
    )
    return _picture(figure) + html_paragraphs([cut] * (len(rows) > MOST_BARS))


def _narrowed(figure: Figure) -> Figure:
    """Move a wide figure's legend below it, so that its text need not shrink to fit."""
    if legend := figure.axes[0].get_legend():
        legend.set_bbox_to_anchor((0, -0.2))
        figure.set_size_inches(6.5, 4 + 0.2 * len(legend.get_texts()))
    return figure


def _stressed(lines: Iterable[str], style: str = "") -> str:
    return f"<div style='font-weight: bold; {style}'>{html_paragraphs(lines)}</div>"


def _picture(figure: Figure) -> str:
    return f"<img src='data:image/png;base64,{b64encode(png(figure)).decode()}'>"
