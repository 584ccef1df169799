import re

import numpy as np
import pytest
from rich.cells import cell_len

from rosenblatt.teaching.experiments import learns_with_slip
from rosenblatt.views import lessons

# What each lesson must show, and what its Python must print: published answers, or sums done by hand.
FACTS = {
    "neuron": (["x1 & (x2 | !x3)", "0.881", "8 of the 8"], ["x1 & (x2 | !x3)", "0.881"]),
    "gates": (
        ["(-0.3, 0.2, 0.1)", "(-2, 1, 2)", "(-3, 1, 3)", "(-1, 3, 3)"],
        ["-0.3 | 0.2 | 0.1", "[3, 2, 3, 2, 2, 0]"],
    ),
    "why": (["24 / 24", "again 0 / 24", "rose by 1.9", "(-1, -3, -3)", "needs 7"], ["[-300. 100. 100.]"]),
    "xor": (["as after epoch 2", "(0.5, 0.5)", "gets 4 of the 4"], ["inseparable"]),
    "iris": (
        ["(-2.3, -3.69, -2.77, 5.39, 4.31)", "is 90%", "epoch 124", "flowers inseparable"],
        ["[37, 24, 20, 14, 19,"],
    ),
}


def test_the_list_names_every_lesson(run):
    assert re.findall(r"^  (\w+)", run("lesson").stdout, re.M)[1:] == list(FACTS)
    assert "neuron, gates" in run("lesson", "nothing", code=2).stderr


@pytest.mark.parametrize("name", FACTS)
def test_a_lesson_and_its_python_give_the_known_answers(run, name, capsys):
    exec(lessons.lesson(name)[-1].text, {})
    for facts, text in zip(FACTS[name], (run("lesson", name).stdout, capsys.readouterr().out), strict=True):
        assert [fact for fact in facts if fact not in " ".join(text.split())] == []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FACTS)
def test_a_chinese_lesson_has_no_english_sentence(run, name, tmp_path):
    text = run("lesson", name, "--lang", "zh", "--report", tmp_path / "page.html").stdout
    prose = text.split("用 Python")[0]
    assert re.findall(r"[a-z]{3,} [a-z]{3,}", prose) == []
    assert max(cell_len(line) for line in prose.splitlines() if line[:1] != " ") <= 88
    assert not re.search(r"^[，。、；：）]", prose, re.M)
    assert "<img" in (tmp_path / "page.html").read_text("utf-8")


def test_the_slip_can_learn_what_needs_no_bias():
    assert learns_with_slip(np.array([[1, 1], [0, 0]]), np.array([1, -1]), 5)
