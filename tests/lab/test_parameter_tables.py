"""The five tables: exactly the known differences, each with its reason."""

from functools import cache

import pytest

from mqsig import lab
from tests.helpers import DATA, published

LUOV_LEVELS = ["68-40-296", "84-60-444", "48-43-222", "64-61-302", "80-76-363"]
KNOWN = {
    "bac-uov-parameters": (
        63,
        {(f"luov-{sizes}", "level") for sizes in LUOV_LEVELS}
        | {("luov-48-43-222", "signature"), ("bac-uov-7-76-7-11-16", "public")}
        | {("bac-uov-3-104-14-7-16", "public"), ("bac-uov-3-104-14-7-16", "signature")},
    ),
    "mqdss-security": (22, {("MQDSS-31-64", "Grover"), ("MQDSS-31-64", "Kales-Zaverucha")}),
    "dualmode-sizes": (64, {("Inner.DualModeMS192", "practical")}),
    "vox-parameters": (
        40,
        {("VOX-I", "secret"), ("VOX-III", "hybrid-f5,")}
        | {(f"FOX-{level}", "public") for level in ("I", "III", "V")}
        | {(f"VOX-{x}", y) for x in ("I", "III", "V") for y in ("kipnis-shamir,", "intersection,")}
        | {(f"VOX-{x}", "vox-direct,") for x in ("I", "III", "V", "Ic", "IIIa", "Vb")},
    ),
    "mqq-sizes": (26, {("MQQ-SIG-160", "public"), ("MQQ-SIG-256", "public")}),
}


@cache
def table(name):
    return lab.reproduce(name)


@pytest.mark.parametrize("name", KNOWN)
@pytest.mark.slow
def test_only_the_known_figures_differ(name):
    count, known = KNOWN[name]
    rows = table(name).rows
    differing = [row for row in rows if row["verdict"] == "DIFFERS"]
    assert sum(row["paper"] is not None for row in rows) == count
    assert all((row["paper"] is None) == (row["verdict"] == "") for row in rows)
    assert sorted((row["set"], row["quantity"].split()[0]) for row in differing) == sorted(known)
    assert not any("no reason" in row["note"] for row in differing)
    assert f"{count - len(known)} of {count} published figures agree" in table(name).text()
    assert any(row["quantity"].startswith("best attack today") for row in rows)


@pytest.mark.slow
def test_the_three_attacks_on_every_row_of_bac_uovs_tables():
    levels = [row for row in table("bac-uov-parameters").rows if "level" in row["quantity"]]
    for ours, theirs in zip(levels, published("bac-uov levels"), strict=True):
        costs = [float(part.split()[-1]) for part in ours["note"].split("; ")[-1].split(", ")]
        assert costs == pytest.approx(theirs["costs"], abs=0.006)
        assert ours["paper"] == theirs["printed"]


@pytest.mark.parametrize(
    "name", ["mqq-sizes", *(pytest.param(x, marks=pytest.mark.slow) for x in list(KNOWN)[:4])]
)
def test_files(name):
    files = {path.suffix: content for path, content in table(name).files("", name).items()}
    lines = files[".csv"].decode().splitlines()
    assert lines[0] == (DATA / "format1" / "parameter-table.csv").read_text().splitlines()[0]
    assert len(lines) == 1 + len(table(name).rows)
    assert f"({name}.png)" in files[".md"].decode()
    assert files[".tex"].decode().count(r"\\") == len(lines)
    assert files[".png"][:4] == b"\x89PNG"
