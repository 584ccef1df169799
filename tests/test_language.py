import ast
import string
from pathlib import Path

import rosenblatt
from rosenblatt.basics.language import catalogue, language, tr


def templates():
    for path in Path(rosenblatt.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "tr":
                assert isinstance(node.args[0], ast.Constant), f"{path}:{node.lineno} needs a literal"
                yield node.args[0].value


def fields(template):
    return {(name, spec) for _, name, spec, _ in string.Formatter().parse(template) if name}


def test_nothing_is_untranslated():
    assert sorted(set(templates()) - set(catalogue())) == []


def test_no_translation_is_unused():
    assert sorted(set(catalogue()) - set(templates())) == []


def test_translations_keep_their_fields():
    assert [key for key, text in catalogue().items() if fields(key) != fields(text)] == []


def test_language_holds_inside_its_block_only():
    with language("zh"):
        assert tr("Error: {cause}", cause="{x}") == "错误：{x}"
    assert tr("Error: {cause}", cause="x") == "Error: x"
