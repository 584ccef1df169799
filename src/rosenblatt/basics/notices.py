"""Remarks from deep inside a job. Commands show them; the library is silent unless logging is set up."""

import logging
from functools import cache

log = logging.getLogger("rosenblatt")


@cache
def once(text: str) -> None:
    log.info("%s", text)
