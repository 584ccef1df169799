"""Saving a run as it goes, and taking it up again.

A run is a fixed sequence of steps. To resume is to go through it again, passing over the steps already taken.
"""

import time
from dataclasses import asdict, replace
from typing import Any

from rosenblatt.basics.errors import InputError
from rosenblatt.basics.language import tr
from rosenblatt.data.model_file import Model, write_model
from rosenblatt.jobs.request import Request

LEAST_SECONDS = 2.0


class Checkpoints:
    def __init__(self, request: Request, fingerprint: int, continuing: bool) -> None:
        self.path = request.checkpoint
        self.saved: dict[str, Any] = request.resume.checkpoint if request.resume else {}
        self.run = {"input": fingerprint, "reading": asdict(request.reading), "continuing": continuing}
        self.step = 0
        self._due = 0.0
        if self.saved and self.saved["input"] != fingerprint:
            raise other_input()

    @property
    def steps_to_pass(self) -> int:
        return int(self.saved.get("step", 0)) - self.step

    def save(self, model: Model, tested: list[int], now: bool = False) -> None:
        start = time.monotonic()
        if self.path and (now or start >= self._due):
            write_model(
                replace(model, checkpoint=self.run | {"step": self.step, "tested": tested}), self.path
            )
            end = time.monotonic()
            self._due = end + max(LEAST_SECONDS, 10 * (end - start))


def other_input() -> InputError:
    return InputError(
        tr("This checkpoint is of a run on other input. Give the same files, in the same order.")
    )
