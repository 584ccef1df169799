import itertools
import random

import pytest

from rosenblatt import InputError
from rosenblatt.logic.formula import MAX_DEPTH, MAX_LENGTH, parse
from rosenblatt.logic.specs import truth_table


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("a & (b | !c)", lambda a, b, c: a and (b or not c)),
        ("a and not b", lambda a, b: a and not b),
        ("A OR B AND NOT C", lambda a, b, c: a or (b and not c)),
        ("a | b ^ c & d", lambda a, b, c, d: a | b ^ c & d),
        ("a -> b -> c", lambda a, b, c: a <= (b <= c)),
        ("a <-> b nand c", lambda a, b, c: a == (not (b and c))),
        ("a*b' + (a + c)'", lambda a, b, c: (a and not b) or not (a or c)),
        ("¬a ∧ b ∨ 0", lambda a, b: not a and b),
        ("a || b && True", lambda a, b: a or b),
        ("x10 & !x2", lambda x2, x10: x10 and not x2),
        ("a与（b或 非c）", lambda a, b, c: a and (b or not c)),
        ("a 与非 b", lambda a, b: not (a and b)),
        ("a与1", lambda a: a),
        ("下雨 且 非 带伞", lambda rain, umbrella: rain and not umbrella),
        ("输入1 异或 输入2", lambda a, b: a != b),
    ],
)
def test_meaning(text, meaning):
    table = parse(text)
    rows = itertools.product([0, 1], repeat=len(table.inputs))
    assert table.outputs.tolist() == [int(meaning(*row)) for row in rows]


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("a & ", 5),
        ("a b", 3),
        ("a & & b", 5),
        ("a & (b | c", 5),
        ("a) & b", 2),
        ("a $ b", 3),
        ("a & 2", 5),
        ("()", 2),
        ("a与非b", 2),
        ("__import__('os')", 11),
    ],
)
def test_errors_point_at_their_place(text, position):
    with pytest.raises(InputError, match=f"Position {position} ") as caught:
        parse(text)
    assert not text.isascii() or str(caught.value).splitlines()[-1] == " " * (position + 1) + "^"


def test_limits():
    assert parse("(" * MAX_DEPTH + "a" + ")" * MAX_DEPTH).inputs == ("a",)
    assert parse("a" + "^a" * 20_000).outputs.tolist() == [0, 1]
    for text, message in [
        ("(" * 50_000 + "a", "nested"),
        ("!" * 50_000 + "a", "nested"),
        ("a" * (MAX_LENGTH + 1), "characters"),
        ("|".join(f"x{i}" for i in range(17)), "at most 16"),
    ]:
        with pytest.raises(InputError, match=message):
            parse(text)


def test_random_formulas_agree_with_python():
    chance = random.Random(0)

    def formula(depth):
        if depth == 0 or chance.random() < 0.1:
            return chance.choice("abcd")
        left, right = formula(depth - 1), formula(depth - 1)
        return chance.choice(["{} & {}", "{} | {}", "{} ^ {}", "~({} | {})", "({} ^ ~{})"]).format(
            left, right
        )

    for _ in range(300):
        table = parse(text := formula(4))
        values = dict(zip(table.inputs, table.rows.T, strict=True))
        assert table.outputs.tolist() == (eval(text, values) & 1).tolist()


def test_fuzz():
    chance, accepted = random.Random(1), 0
    pieces = [*"aab()!&|^'01 -<>=,→与非（²\0\n\ud800é_", "not ", " and ", "x1", "xor", "parity"]
    for _ in range(20_000):
        try:
            table = truth_table("".join(chance.choices(pieces, k=chance.randint(2, 7))))
        except InputError:
            continue
        accepted += 1
        assert len(table.outputs) == 2 ** len(table.inputs) and set(table.outputs) <= {-1, 0, 1}
    assert accepted > 200
