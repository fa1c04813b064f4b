"""What the explorer says, and the work behind it. Its widgets are tested in JupyterLab."""

import asyncio
import os
import re
import signal
from dataclasses import replace

import pytest

import mqsig

pytest.importorskip("ipywidgets")
from mqsig.explorer import Explorer
from mqsig.explorer.background import in_background
from mqsig.explorer.findings import Setting, costs, refusal, smallest_sets
from mqsig.explorer.saving import REMINDER, keep_reminder
from mqsig.params import catalogue
from tests.test_notebooks import run_cells

UOV = Setting(family="uov", parameters={"q": 256, "n": 112, "m": 44, "variant": "pkc"})


def words(found):
    return re.sub(r"<[^>]*>", "", found.summary)


def test_it_gives_sizes_attempts_standing_and_the_gap_to_level_and_margin():
    text = words(costs(replace(UOV, margin=5)))
    assert "2^128.4 (key recovery), 14.6 bits below NIST 1." in text
    assert "With a margin of 5, truncated-intersection is 19.6 bits below its goal" in text
    assert "43,576 bytes, and a signature 128. A signature takes 1.00 attempts" in text
    assert "uov-Ip-pkc (NIST round 2) is weakened" in text
    assert all(attack.name in text for attack in mqsig.estimate("uov-Ip").uncosted)


def test_the_margin_leaves_attacks_on_the_hash_alone():
    short = Setting(family="uov", parameters={"q": 2, "n": 160, "m": 64}, margin=5)
    text = words(costs(short))
    assert re.search(r"cheapest attack is collision.*With a margin of 5, (?!collision)", text)


def test_a_bound_on_memory_shows_what_lies_beyond_it_and_names_no_flag():
    text = words(costs(replace(UOV, memory=30)))
    assert "beyond the bound, truncated-intersection takes 2^128.4" in text
    assert not re.search("--max|max_memory", text)


def test_models_stand_side_by_side_and_only_gates_are_held_to_a_nist_level():
    found = costs(replace(UOV, beside=("peer", "mqdss-paper")))
    nist, peer, paper = re.findall(r"Model .*", words(found))
    assert ("14.6 bits below" in nist, "15.7 bits below" in peer) == (True, True)
    assert "field operations, which do not compare with NIST 1" in paper
    assert (found.summary.count("<img"), "(peer)" in found.table) == (4, True)


def test_the_search_keeps_the_field_and_the_variant_and_takes_the_margin():
    expected = mqsig.search("uov:q=256,variant=pkc", 80, margin=4).best.name
    assert expected in words(smallest_sets(replace(UOV, level="80 bits", margin=4)))
    assert "Choose a level in bits" in words(smallest_sets(replace(UOV, quantum=True)))


@pytest.mark.parametrize("table", ["the notebook's", "one that lacks values and parameters"])
def test_every_named_set_can_be_picked(table):
    families = run_cells(8, "FAMILIES =")["FAMILIES"]
    if table != "the notebook's":
        families = {name: {} for name in families} | {
            "uov": {"q": (7, [7]), "v": (3, range(3, 9)), "m": (2, range(2, 4))},
            "mayo": {"level": (1, [1, 3, 5]), "n": (88, range(2, 101, 2))},
        }

    async def pick_each():
        explorer = Explorer(families)
        for entry in mqsig.named_sets():
            explorer._family.input.value = entry.params.family
            explorer._panel.menu.input.value = entry.name
            setting = explorer._setting(None)
            assert setting.named == entry
            assert catalogue.lookup(setting.name(setting.parameters)).params == entry.params

    asyncio.run(pick_each())


def test_a_reason_stays_text():
    assert "<script>" not in refusal("<script>").summary


def test_work_comes_back_from_another_process_or_its_death_is_told():
    assert asyncio.run(in_background(os.getppid)) == os.getpid()
    with pytest.raises(EOFError):
        asyncio.run(in_background(lambda: os.kill(os.getpid(), signal.SIGKILL)))


def test_saving_leaves_other_widgets_and_other_files_alone():
    view = {"application/vnd.jupyter.widget-view+json": {"model_id": "1"}}
    outputs = [{"data": view | {"text/plain": text}} for text in (REMINDER, [REMINDER], "Button()")]
    keep_reminder({"type": "notebook", "content": {"cells": [{}, {"outputs": outputs}]}})
    assert [len(output["data"]) for output in outputs] == [1, 1, 2]
    keep_reminder(file := {"type": "file", "content": REMINDER})
    assert file["content"] == REMINDER
