"""Blocks as one HTML page that needs no other file and makes no request."""

import hashlib
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from itertools import groupby
from pathlib import Path

from rosenblatt.basics.escaping import printable
from rosenblatt.basics.language import current_language
from rosenblatt.teaching import table
from rosenblatt.views import figures
from rosenblatt.views.blocks import Block, Code, Heading, Paragraph, Picture, Player, Table
from rosenblatt.views.player import player_html


def _text(text: str) -> str:
    return escape(printable(text))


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
            return f'<img alt="{_text(title)}" src="data:image/svg+xml;base64,{b64encode(image).decode()}">'
        case Player(trace):
            return player_html(trace)


def page(title: str, blocks: Sequence[Block]) -> str:
    style, script = (
        Path(__file__).with_name(name).read_text("utf-8") for name in ("report.css", "player.js")
    )
    body = []
    for pictures, run in groupby(blocks, lambda block: isinstance(block, Picture)):
        html = "\n".join(map(_html, run))
        body.append(f'<div class="pictures">{html}</div>' if pictures else html)
    digest = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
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
