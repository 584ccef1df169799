"""A trace of what the command line names: a file or a gate."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from rosenblatt.basics.errors import InputError
from rosenblatt.basics.language import tr
from rosenblatt.basics.notices import log
from rosenblatt.data.options import Reading
from rosenblatt.logic.specs import truth_table
from rosenblatt.teaching.trace import Trace, check_size, exact
from rosenblatt.training.settings import RuleSettings

PATIENCE = 2_000  # Steps. Few will read further in a terminal, and --epochs lifts it.


def _order(text: str | None, n_rows: int) -> Sequence[int]:
    if text is None:
        return ()
    if text.lower() == "reverse":
        return range(n_rows, 0, -1)
    return [
        int(word) if re.fullmatch(r"\d{1,9}", word) else 0 for word in re.split(r"[,，\s]+", text.strip())
    ]


def spelt_as(settings: RuleSettings, classes: list[str]) -> RuleSettings:
    """With class weights under the classes' own names: `--class-weight 1=2` also means the class +1."""
    if not isinstance(weights := settings.class_weight, dict):
        return settings
    from rosenblatt.data.labels import check_wanted, positions

    check_wanted(list(weights), classes)
    named = (classes[position] for position in positions(list(weights), classes))
    return replace(settings, class_weight=dict(zip(named, weights.values(), strict=True)))


def trace_of(source: str, reading: Reading, settings: RuleSettings, order: str | None = None) -> Trace:
    if not (os.path.exists(source) or re.fullmatch(r"-|[^&|!]*\.\w+", source)):  # noqa: PTH110 (Path raises on long text)
        if reading != Reading():
            raise InputError(
                tr("{name} is not a file, so options for reading files do not apply.", name=source)
            )
        gate = truth_table(source)
        X, labels = gate.examples()
        return Trace(
            settings, exact(X.astype(int)), labels, ["0", "1"], gate.inputs, _order(order, len(X)), PATIENCE
        )

    from rosenblatt.data.examples import read_examples

    examples = read_examples(source, reading)
    check_size(*examples.X.shape)
    for name, reason in examples.dropped.items():
        log.info(tr("The column {name} is left out: {reason}. --keep uses it.", name=name, reason=reason))
    if filled := examples.filled():
        log.info(tr("Missing numbers filled in with their column's median: {count:,}", count=len(filled)))
    names = examples.columns.feature_names()
    if not examples.columns.has_header and len(names) == len(examples.columns.used):
        names = []
    visits = _order(order, len(examples.labels))
    settings = spelt_as(settings, examples.classes)
    return Trace(settings, examples.exact(), examples.labels, examples.classes, names, visits, PATIENCE)
