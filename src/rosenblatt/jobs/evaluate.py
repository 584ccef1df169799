"""Scoring a model on labelled rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from rosenblatt.basics.arrays import Array
from rosenblatt.basics.errors import InputError
from rosenblatt.basics.language import tr
from rosenblatt.basics.notices import log
from rosenblatt.data.cells import category_key
from rosenblatt.data.examples import report_unlabelled
from rosenblatt.data.labels import check_wanted, positions
from rosenblatt.data.model_file import Model
from rosenblatt.data.options import Reading
from rosenblatt.data.table import Table, listed
from rosenblatt.jobs.batches import Batch, batch_of, label_column, report_unseen
from rosenblatt.jobs.predict import files_for
from rosenblatt.training.learner import Progress

_KEPT_ROWS = 1000


@dataclass
class Score:
    classes: list[str]
    pairs: Counter[tuple[int, int]] = field(default_factory=Counter)  # Rows, by true and predicted class.
    first: list[tuple[int, int]] = field(
        default_factory=list
    )  # The same for each of the first rows, to plot.

    def add(self, truth: Array, predicted: Array) -> None:
        pairs, counts = np.unique(truth.astype(np.int64) * len(self.classes) + predicted, return_counts=True)
        for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
            self.pairs[divmod(pair, len(self.classes))] += count
        room = _KEPT_ROWS - len(self.first)
        self.first += zip(truth[:room].tolist(), predicted[:room].tolist(), strict=True)

    @property
    def rows(self) -> int:
        return self.pairs.total()

    @property
    def accuracy(self) -> float:
        return sum(self.pairs[k, k] for k in range(len(self.classes))) / self.rows

    def confusion(self) -> list[list[int]]:
        every = range(len(self.classes))
        return [[self.pairs[truth, predicted] for predicted in every] for truth in every]


def evaluate(model: Model, paths: Sequence[str], reading: Reading, progress: Progress | None = None) -> Score:
    """With `reading.classes`, rows of other classes are left out."""
    check_wanted(reading.classes, model.classes)
    wanted = positions(reading.classes, model.classes)
    score, unlabelled = Score(model.classes), 0
    unseen: Counter[str] = Counter()
    matched: dict[str, int] = {}
    with files_for(model, paths, replace(reading, target=None)) as (files, columns):

        def encoded(table: Table) -> Batch:
            return batch_of(table, columns, label_column(table, columns, reading.target))

        for batch in files.map(encoded):
            unlabelled += batch.unlabelled
            unseen.update(batch.unseen)
            truth = _matched(batch.names, model.classes, matched, strict=not reading.classes)[batch.codes]
            kept = np.isin(truth, wanted) if reading.classes else np.ones(len(truth), bool)
            if kept.any():
                score.add(truth[kept], model.learner.predict(batch.X)[kept])
            files.report(progress)
    if not score.rows:
        raise InputError(tr("{source} has no labelled rows to score.", source=listed(paths)))
    if matched:
        pairs = [f"“{name}” → “{model.classes[position]}”" for name, position in matched.items()]
        log.info(tr("Labels were matched to the model's classes: {pairs}", pairs=listed(pairs)))
    report_unlabelled(unlabelled)
    report_unseen(unseen)
    return score


def _matched(names: list[str], classes: list[str], matched: dict[str, int], strict: bool) -> Array:
    """Each label's class. One that differs from a single class by a full stop or quotes is added to `matched`."""
    found = positions(names, classes)
    for index in np.flatnonzero(found < 0):
        alike = [position for position, name in enumerate(classes) if _bare(name) == _bare(names[index])]
        if len(alike) == 1:
            found[index] = matched[names[index]] = alike[0]
    if strict and (found < 0).any():
        raise InputError(
            tr(
                "These labels are not among the model's classes: {names}. Its classes are: {classes}. "
                "To leave the other rows out, give --classes.",
                names=listed([name for name, position in zip(names, found, strict=True) if position < 0]),
                classes=listed(classes),
            )
        )
    return found


def _bare(name: str) -> str:
    return category_key(name.strip("'\"").rstrip(".。;"))
