"""Training on many files with a Dask cluster. Each file is read by a worker, and its rows stay there."""

import logging
import os
import re
import signal
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from dask import compute, delayed, persist
from distributed import Client, KilledWorker, LocalCluster

from rosenblatt.basics import notices
from rosenblatt.basics.errors import InputError
from rosenblatt.basics.language import current_language, language, tr
from rosenblatt.data.columns import Columns
from rosenblatt.data.examples import report_unlabelled
from rosenblatt.data.files import Files
from rosenblatt.data.labels import check_wanted, labelled_rows, positions, sorted_classes
from rosenblatt.data.layout import Layout
from rosenblatt.data.options import Reading
from rosenblatt.data.table import Table, joined
from rosenblatt.jobs import batches
from rosenblatt.jobs.request import Outcome, Request
from rosenblatt.jobs.stream import SAMPLE_CELLS, first_columns
from rosenblatt.training.cluster import fit_on_shards
from rosenblatt.training.learner import Learner, Progress
from rosenblatt.training.mixing import Shard

CONNECT_SECONDS = 5


class _Plan(NamedTuple):
    """What a worker needs to read any of the files as the first is read."""

    reading: Reading
    layout: Layout
    columns: Columns
    language: str


class _Part(NamedTuple):
    """A file's rows of the wanted classes."""

    table: Table
    unlabelled: int
    notices: list[str]


def train_on_cluster(request: Request, files: Files, progress: Progress) -> Outcome:
    assert request.cluster
    columns, dropped = first_columns(files)
    plan = _Plan(request.reading, files.layout, columns, current_language())
    with _connected(request.cluster, len(request.paths)):
        sent = delayed(plan, traverse=False)
        parts = persist(*(delayed(_read)(str(Path(path).resolve()), sent) for path in request.paths))
        surveys = compute(*(delayed(_survey)(part, sent, SAMPLE_CELLS // len(parts)) for part in parts))
        for text in dict.fromkeys(text for sample, _ in surveys for text in sample.notices):
            notices.log.info("%s", text)
        report_unlabelled(sum(sample.unlabelled for sample, _ in surveys))
        counts = sum((found for _, found in surveys), Counter[str]())
        classes = sorted_classes(counts)
        check_wanted(request.reading.classes, classes)
        if not classes:
            raise InputError(tr("No row has a label."))
        sample = joined([sample.table for sample, _ in surveys])
        model = request.new_model(columns.fitted(sample), classes)
        batches.check_class_weights(model)
        sent = delayed(model.columns, traverse=False)
        parts = persist(*(delayed(_shard)(part, sent, classes) for part in parts))  # Frees the tables.
        fit_on_shards(model.learner, list(parts), batches.class_weights(model), progress)
        learner = delayed(model.learner, traverse=False)
        right = sum(compute(*(delayed(_count_right)(learner, shard) for shard in parts)))
    assert model.columns
    X, labels, _ = _shard(_Part(sample, 0, []), model.columns, classes)
    by_class = np.bincount(positions(list(counts), classes), list(counts.values())).astype(np.int64).tolist()
    return Outcome(model, model.columns, by_class, X, labels, dropped, right / counts.total())


@contextmanager
def _connected(address: str, n_files: int) -> Iterator[None]:
    logging.getLogger("asyncio").setLevel(logging.CRITICAL)  # It reports each task that Ctrl-C abandons.
    with ExitStack() as opened:
        target: Any = address
        if local := re.fullmatch(r"local(?::([1-9]\d{0,2}))?", address):
            target = opened.enter_context(_local_cluster(int(local[1] or min(n_files, os.cpu_count() or 1))))
        try:
            client = opened.enter_context(Client(target, timeout=CONNECT_SECONDS))
        except (OSError, ValueError) as error:
            raise InputError(tr("No Dask scheduler answers at {address}.", address=address)) from error
        if not client.nthreads():
            notices.log.info(tr("The cluster has no workers yet. Waiting for one."))
        try:
            yield
        except KilledWorker as error:
            raise InputError(
                tr("Workers keep dying, perhaps for want of memory. Use more or smaller files.")
            ) from error


def _local_cluster(workers: int) -> LocalCluster:
    # Workers inherit this, so Ctrl-C reaches only the command, which then closes them without tracebacks.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=0,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",  # The scheduler serves HTTP here even with no dashboard.
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
        )
    finally:
        signal.signal(signal.SIGINT, handler)


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.texts.append(record.getMessage())


def _read(path: str, plan: _Plan) -> _Part:
    said = _Collector()
    notices.log.setLevel(logging.INFO)
    notices.log.addHandler(said)
    try:
        with (
            language(plan.language),
            Files([path], replace(plan.reading, target=None), plan.layout.names) as files,
        ):
            files.layout, files.verbatim = plan.layout, [plan.columns.target]
            table = files.whole()
    finally:
        notices.log.removeHandler(said)
    _, names, codes = table.levels(plan.columns.target)
    kept, unlabelled = labelled_rows(names, codes, plan.reading.classes)
    return _Part(table if kept.all() else table.take(kept), unlabelled, said.texts)


def _survey(part: _Part, plan: _Plan, cells: int) -> tuple[_Part, Counter[str]]:
    """A sample that holds every category and the lowest index, and the rows of each class."""
    table = part.table
    rows = [np.arange(0, len(table), 1 + table.size // max(1, cells))]
    for column in plan.columns.used:
        if column.kind == "category":
            rows.append(np.unique(table.levels(column.position).codes, return_index=True)[1])
    if table.indexed is not None and table.indexed.nnz:
        rows.append(np.searchsorted(table.indexed.indptr, [table.indexed.indices.argmin()], "right") - 1)
    _, names, codes = table.levels(plan.columns.target)
    counts = Counter(dict(zip(names, np.bincount(codes).tolist(), strict=True)))
    return part._replace(table=table.take(np.unique(np.concatenate(rows)))), counts


def _shard(part: _Part, columns: Columns, classes: list[str]) -> Shard:
    _, names, codes = part.table.levels(columns.target)
    return Shard(columns.features(part.table), positions(names, classes)[codes], None)


def _count_right(learner: Learner, shard: Shard) -> int:
    return int(np.count_nonzero(learner.predict(shard.X) == shard.labels)) if len(shard.labels) else 0
