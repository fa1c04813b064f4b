"""Turns the mathematics of an attack into a public function with limits and a checked record."""

import functools
import inspect
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from mqsig.attacks.framework.equivalent_key import EquivalentKey
from mqsig.attacks.framework.prediction import predicted_log2_time
from mqsig.attacks.framework.result import AttackResult, Work
from mqsig.attacks.framework.run import Failed, Infeasible, Run, Stop
from mqsig.attacks.framework.target import Preimage
from mqsig.runtime.checks import choice, integer
from mqsig.runtime.limits import Budget, LimitReached, explain_interrupt
from mqsig.schemes.base import SigningError
from mqsig.schemes.keys import PublicKey, as_bytes
from mqsig.solvers.result import Trace

Body: TypeAlias = Callable[..., bytes | EquivalentKey | Preimage]


@dataclass(frozen=True)
class Option:
    """A keyword of one attack, which is also a flag of `mqsig attack`."""

    default: Any
    help: str


@dataclass(frozen=True)
class Attack:
    name: str
    body: Body
    options: dict[str, Option]
    solves: bool
    """Whether it comes down to a polynomial system."""

    @property
    def takes_maps(self) -> bool:
        """Whether it has an option that says what a scheme would: the oil, or the target."""
        return bool({"oil", "target"} & set(self.options))

    @property
    def summary(self) -> str:
        return (self.body.__doc__ or "").partition("\n")[0]

    def run(
        self,
        pk: Any,
        message: bytes | None = None,
        *,
        seed: int | None = None,
        timeout: float | None = None,
        memory: float | None = None,
        anyway: bool = False,
        solver: Any = "auto",
        progress: Callable[[int], None] | None = None,
        posing: bool = False,
        budget: Budget | None = None,
        **options: Any,
    ) -> AttackResult:
        budget = budget or Budget(timeout, memory)
        if not (self.takes_maps or isinstance(pk, PublicKey)):
            raise TypeError(f"the {self.name} attack takes a public key, not {type(pk).__name__}")
        for name in options:
            choice(f"option of the {self.name} attack", name, [*self.options, *_SHARED])
        if message is None and not (self.takes_maps or posing):
            raise TypeError(f"the {self.name} attack needs a message to forge a signature of")
        message = None if message is None else as_bytes("a message", message)
        seed = secrets.randbits(32) if seed is None else integer("seed", seed)
        run = Run(
            self.name,
            pk,
            message,
            seed=seed,
            budget=budget,
            solver=solver,
            anyway=anyway,
            posing=posing,
        )
        if progress:
            budget.on_check = lambda: progress(run.trials)
        outcome = self._outcome(run, options)
        return AttackResult(
            attack=self.name,
            _work=Work(run.system, outcome.pop("found", None)),
            **outcome,
            trace=Trace(run.trace),
            trials=run.trials,
            seconds=budget.elapsed(),
            seed=seed,
            solver=run.solver_used,
            degree=run.degree,
            predicted_log2_time=run.predicted,
            figures=run.figures,
        )

    def _checked(self, run: Run, options: dict[str, Any]) -> dict[str, Any]:
        if isinstance(run.subject, PublicKey):
            run.predicted = predicted_log2_time(self.name, run.pk.scheme.params)
        elif run.forges:
            raise ValueError("a bare map has no scheme to hash a message: give `oil=` or `target=`")
        found = self.body(run, **options)
        if isinstance(found, Preimage):
            if run.map(found.point) != found.value:
                raise Failed("the point found is no preimage")
            return {"outcome": "solved", "found": found}
        if not isinstance(found, EquivalentKey):
            if not run.pk.scheme.verify(run.pk, run.message, found):
                raise Failed("the verifier rejects the forgery")
            return {"outcome": "forged", "signature": found}
        if self.takes_maps and not run.forges:
            return {"outcome": "recovered", "secret_key": found}
        signature = found.sign_within(run.message, run.rng, run.budget)
        return {"outcome": "forged", "signature": signature, "secret_key": found}

    def _outcome(self, run: Run, options: dict[str, Any]) -> dict[str, Any]:
        try:
            with run.budget.enforced():
                return self._checked(run, options)
        except Stop as stop:
            quote = isinstance(stop, Infeasible) and run.predicted is not None
            estimate = f"; the estimate is 2^{run.predicted:.1f} gates" if quote else ""
            return {"outcome": stop.outcome, "reason": f"{stop}{estimate}"}
        except SigningError as error:
            return {"outcome": Failed.outcome, "reason": str(error)}
        except LimitReached as stop:
            return {"outcome": f"{stop.resource}-limit", "reason": str(stop)}
        except KeyboardInterrupt as stop:
            explain_interrupt(stop)
            raise
        except MemoryError:
            return {"outcome": "memory-limit", "reason": "the machine's memory ran out"}


ATTACKS: dict[str, Attack] = {}
"""Every attack, by its name on the command line."""

_SHARED = dict(list(inspect.signature(Attack.run).parameters.items())[1:-3])


def attack(
    name: str, *, solves: bool = False, **help_by_option: str
) -> Callable[[Body], Callable[..., AttackResult]]:
    """Make `body(run, *, options)` into `attack(pk, message, *, seed, timeout, ..., options)`.

    The body returns a signature, an EquivalentKey or a Preimage, or raises Failed or NotApplicable.
    Each of its keywords needs a line of help. A default of None stands for an integer. `solves`
    offers the first system of `run.solve` or `run.pose` to `mqsig.attacks.system`.
    """

    def publish(body: Body) -> Callable[..., AttackResult]:
        own = list(inspect.signature(body).parameters.values())[1:]
        options = {p.name: Option(p.default, help_by_option[p.name]) for p in own}
        entry = ATTACKS[name] = Attack(name, body, options, solves)

        @functools.wraps(body)
        def public(*arguments: Any, **keywords: Any) -> AttackResult:
            return entry.run(*arguments, **keywords)

        public.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [*_SHARED.values(), *own], return_annotation=AttackResult
        )
        return public

    return publish
