"""English and Chinese text. The English template is the key into the Chinese catalogue."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "zh")
_language = "en"


@cache
def catalogue() -> dict[str, str]:
    pages = sorted(Path(__file__).with_name("zh").glob("*.toml"))
    return {key: text for page in pages for key, text in tomllib.loads(page.read_text("utf-8")).items()}


def tr(template: str, /, **fields: object) -> str:
    """Fill in a template, in the current language. Pass a literal, so that the tests can find it."""
    if _language == "zh":
        template = catalogue().get(template, template)
    return template.format(**fields)


def current_language() -> str:
    return _language


@contextmanager
def language(code: str) -> Iterator[None]:
    """Use "en" or "zh" for the messages, tables and plots made inside this block."""
    global _language
    if code not in LANGUAGES:
        raise ValueError(f"language must be one of {LANGUAGES}, not {code!r}")
    previous, _language = _language, code
    try:
        yield
    finally:
        _language = previous
