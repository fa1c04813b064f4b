"""The laboratory: run a grid of your own, or reproduce a published one."""

from mqsig.lab.execution.fits import Fit
from mqsig.lab.execution.results import Results, load
from mqsig.lab.execution.runner import run
from mqsig.lab.grids.bounds import at_least
from mqsig.lab.grids.experiment import Experiment
from mqsig.lab.published.common.reproducing import reproduce

__all__ = ["Experiment", "Fit", "Results", "at_least", "load", "reproduce", "run"]
