"""Blocks as one HTML page that needs no other file and makes no request."""

import hashlib
import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from io import BytesIO
from itertools import groupby
from pathlib import Path

from rosenblatt.basics.escaping import printable
from rosenblatt.basics.language import current_language
from rosenblatt.teaching import table
from rosenblatt.views import figures
from rosenblatt.views.blocks import Block, Code, Heading, Paragraph, Picture, Player, Table
from rosenblatt.views.player import player_html
from rosenblatt.views.plots.style import FONT


def _text(text: str) -> str:
    return escape(printable(text))


def _base64(content: bytes) -> str:
    return b64encode(content).decode()


def _html(block: Block) -> str:
    match block:
        case Heading(text):
            return f"<h2>{_text(text)}</h2>"
        case Paragraph(text, strong):
            return f"<p><strong>{_text(text)}</strong></p>" if strong else f"<p>{_text(text)}</p>"
        case Code(text):
            return "<pre>" + "\n".join(map(_text, text.splitlines())) + "</pre>"
        case Table(header, rows, text_columns):
            cells = "".join(table.lines([header, *rows], "html"))
            return f'<div class="table left-{min(3, text_columns)}" tabindex="0">{cells}</div>'
        case Picture():
            image, title = figures.image([block], "svg")
            return f'<img alt="{_text(title)}" src="data:image/svg+xml;base64,{_base64(image)}">'
        case Player(trace):
            return player_html(trace)


def _font(text: str) -> str:
    """The Chinese characters that the page uses, for a browser that has none."""
    letters = re.findall("[\u3000-\u9fff\uff00-\uffef]", text)
    if not letters:
        return ""
    from fontTools import subset

    options, file = subset.Options(flavor="woff", name_IDs=["*"]), BytesIO()
    font, cutter = subset.load_font(FONT, options), subset.Subsetter(options)
    cutter.populate(text="".join(set(letters)))
    cutter.subset(font)
    subset.save_font(font, file, options)
    font.close()
    return (
        f"@font-face {{ font-family: packed; src: url(data:font/woff;base64,{_base64(file.getvalue())}); }}"
    )


def page(title: str, blocks: Sequence[Block]) -> str:
    style, script = (
        Path(__file__).with_name(name).read_text("utf-8") for name in ("report.css", "player.js")
    )
    body = []
    for pictures, run in groupby(blocks, lambda block: isinstance(block, Picture)):
        html = "\n".join(map(_html, run))
        body.append(f'<div class="pictures">{html}</div>' if pictures else html)
    digest = _base64(hashlib.sha256(script.encode()).digest())
    style += _font(title + "".join(body))
    policy = "default-src 'none'; img-src data:; font-src data:; "
    policy += f"style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    return f"""<!doctype html>
<html lang="{"zh-Hans" if current_language() == "zh" else "en"}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>{_text(title)}</title>
<style>{style}</style>
<main>
<h1>{_text(title)}</h1>
{"".join(body)}
</main>
<script>{script}</script>
</html>
"""
