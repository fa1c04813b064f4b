"""A row's explanation gives its cost again, when it is read by other code than wrote it."""

import json
import math
import pickle
import re
import shlex

import pytest

import mqsig
from mqsig import CostFormula, estimate
from mqsig.cli import main
from mqsig.estimators import manual
from mqsig.estimators.rows import attacks_on
from mqsig.params import catalogue
from mqsig.params.problems import resolve
from tests.estimators.recomputed import add
from tests.helpers import ROOT

TOYS = [
    *("mq:q=2,n=30,m=30", "mq:q=31,n=60,m=12", "minrank:q=16,rows=8,cols=8,k=20,r=3"),
    *("uov:q=16,n=30,m=12", "mayo:q=16,n=24,m=20,o=5,k=4,round=2", "qr-uov:q=7,v=18,m=12,ell=3"),
    *("snova:q=16,v=8,o=3,ell=2", "rainbow:q=16,v1=10,o1=6,o2=6", "luov:r=7,m=8,v=30"),
    *("bac-uov:q=3,V=8,O=2,ell=5,r=3", "vox:q=31,o=4,v=5,c=4,t=2", "mqdss:q=7,n=16,rounds=40"),
    *("mqq:n=32", "dualmode:n=40,D=17,delta=4,v=4,alpha=2,sigma=16,k=12,tau=1024,theta=6,cut=2"),
]
MODELS = [{}, {"quantum": True, "max_depth": 20}, {"memory_access": "sqrt", "max_memory": 30}]
MODELS += [{"model": name} for name in ("peer", "bac-uov-paper", "mqdss-paper")]


def total(terms):
    return add(*(sum(factor["log2"] for factor in term) for term in terms))


def as_python(explanation):
    """Evaluate the printed formula with the printed symbols."""
    names = {x.name.replace("'", "_"): x.value for x in explanation.symbols}
    text = explanation.formula.replace("'", "_").replace("^", "**")
    return eval(text, vars(math) | {"C": math.comb} | names)


@pytest.mark.parametrize("options", MODELS, ids=str)
@pytest.mark.parametrize("name", TOYS)
def test_the_printed_formula_and_the_terms_give_the_time(name, options):
    for row in estimate(name, **options):
        explanation = row.explain()
        assert 2 <= len(re.findall(r"\.(?: |$)", explanation.description)) <= 3, row.name
        assert bool(row.mark) == bool(explanation.doubt)
        assert "does not say" not in explanation.doubt
        if row.reason:
            assert (row.terms, row.reason in explanation.heading) == ([], True)
        else:
            assert total(row.terms) == pytest.approx(row.log2_time, abs=1e-6), row.name
        if 0 < (row.log2_time or 0) < 900:  # a float holds it
            assert math.log2(as_python(explanation)) == pytest.approx(row.log2_time, abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("family", catalogue.built_in())
def test_the_terms_of_every_named_set_add_up(family):
    for entry in catalogue.family(family).sets:
        for row in estimate(entry):
            assert row.reason or total(row.terms) == pytest.approx(row.log2_time, abs=0.01)


def test_the_command_explains_a_row(capsys):
    row = estimate("uov-Ip", attacks="fxl", pin={"fxl": {"k": 3}}).best
    assert main(shlex.split("estimate uov-Ip --explain fxl --pin fxl.k=3 --json")) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["terms"] == row.terms == pickle.loads(pickle.dumps(row)).terms
    names = [factor["name"] for factor in printed["terms"][0]]
    assert names == [
        "guesses",
        "block Wiedemann",
        "row weight",
        "columns squared",
        "gates per product",
    ]
    assert printed["system"] == "43 quadratic equations in 43 unknowns over GF(256)"
    assert {"name": "k", "value": 3, "meaning": "the unknowns that are guessed"} in printed[
        "symbols"
    ]
    assert main(shlex.split("estimate uov-Ip --explain reconciliation")) == 0
    assert re.search(
        r"Ding et al.*Unconfirmed: With more.*time = .*LaTeX: ", capsys.readouterr().out, re.S
    )
    for wrong, words in (
        ("--explain wegde", "did you mean wedge"),
        ("uov-Is --explain f5", "one set"),
    ):
        assert main(shlex.split(f"estimate uov-Ip {wrong}")) == 2
        assert words in capsys.readouterr().err


def test_a_users_formula_gives_factors(scratch_registry):
    def two_stages(p, k):
        """It guesses. Then it <solves>."""
        return [{"$guesses$": k * 8, "solving": 60 - 10 * k}, {"setup": 50}], 20

    cost = CostFormula(
        "mine", "forgery", "us", two_stages, ranges={"k": range(5)}, mark="own", doubt="All."
    )
    mqsig.register(mqsig.UOV, costs=[cost, CostFormula("plain", "forgery", "us", lambda p: 70)])
    result = estimate("uov-Ip", attacks=["mine", "plain"])
    first = [{"name": "$guesses$", "log2": 32}, {"name": "solving", "log2": 20}]
    assert result["mine"].terms == [first, [{"name": "setup", "log2": 50}]]
    assert result["mine"].log2_time == pytest.approx(math.log2(2**52 + 2**50))
    assert total(result["plain"].terms) == 70
    explanation = result["mine"].explain()
    assert "It guesses. Then it <solves>.\nSource: us.\nOwn: All." in explanation.text()
    assert "<solves>" not in explanation._repr_html_()
    assert "$guesses$" not in explanation.latex() + explanation._repr_html_()


def test_the_page_of_formulas_is_up_to_date_and_has_every_attack():
    page = (ROOT / "docs/formulas.md").read_text(encoding="utf-8")
    assert page == manual.page(), "run python -m mqsig.estimators.manual > docs/formulas.md"
    sets = [*catalogue.entries(), *map(resolve, TOYS)]
    names = {attack.name for entry in sets for attack in attacks_on(entry.params, quantum=True)}
    assert names == set(re.findall(r"^### `(.*?)`", page, re.M))


def test_a_row_is_marked_own_only_where_it_takes_our_own_step():
    free, guessing = (
        estimate("uov-Ip-r3", attacks="several-targets", pin={"several-targets": {"k": k}}).best
        for k in (0, 1)
    )
    assert (free.mark, guessing.mark) == ("own", "")
    assert "We set one unknown to 1" in free.explain().doubt
