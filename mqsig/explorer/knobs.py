"""One control of the explorer, and how a browser tells by itself what the control shows.

A kernel that is busy or restarted hears of no move. So each knob can write a CSS selector that
matches only while the page shows its present value.
"""

import secrets
from collections.abc import Sequence
from typing import Any, TypeAlias

import ipywidgets as widgets
from traitlets import validate

Value: TypeAlias = int | str
Values: TypeAlias = Sequence[Value]


class _Slider(widgets.IntSlider):  # type: ignore[misc]
    @validate("value")
    def _validate_value(self, proposal: Any) -> int:
        """Take any number, or the 1 of 120 would be raised to the minimum as it is typed."""
        return proposal["value"]


class Knob:
    """A box to type in beside a slider, if the values are a range, and otherwise a menu."""

    def __init__(self, label: str, value: Value, values: Values) -> None:
        if isinstance(values, range):
            # It reports each key, so no typed number waits for the box to be left.
            self.input = widgets.IntText(value, description=label, continuous_update=True)
            ends = {"min": values[0], "max": values[-1], "step": values.step}
            slider = _Slider(value, readout=False, **ends)
            widgets.jslink((self.input, "value"), (slider, "value"))
            parts, self._trait = [self.input, slider], "value"
        else:
            self.input = widgets.Dropdown(options=values, value=value, description=label)
            parts, self._trait = [self.input], "index"
        # CSS cannot see an input's value, so the browser copies it to an attribute of a hidden one.
        mirror = widgets.IntText().add_class(mark := _unique())
        widgets.jsdlink((self.input, self._trait), (mirror, "step"))
        self._mark, mirror.layout.display = mark, "none"
        self.row = widgets.HBox([*parts, mirror]).add_class("mqsig-knob")

    def selector(self) -> str:
        return f'.{self._mark} [step="{getattr(self.input, self._trait)}"]'


class Switch:
    """A box to tick."""

    def __init__(self, label: str) -> None:
        self._mark = _unique()
        self.row = self.input = widgets.Checkbox(description=label, indent=False)
        self.row.add_class(self._mark)

    def selector(self) -> str:
        return f".{self._mark} input{':checked' if self.input.value else ':not(:checked)'}"


Control: TypeAlias = Knob | Switch


def _unique() -> str:
    return f"mqsig-{secrets.token_hex(8)}"
