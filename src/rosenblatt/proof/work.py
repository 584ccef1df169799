"""The limit on a proof, counted in rough multiply-adds so that runs repeat."""

from rosenblatt.basics import notices
from rosenblatt.basics.language import tr

WORK = 1e11
QUIET_WORK = 5e9


class OutOfWork(Exception):
    """The next step would pass the limit."""


class Budget:
    def __init__(self, work: float) -> None:
        self.left, self.spent = work, 0.0

    def need(self, work: float) -> None:
        if work > self.left:
            raise OutOfWork

    def spend(self, work: float) -> None:
        self.need(work)
        self.left -= work
        self.spent += work
        if self.spent > QUIET_WORK:
            notices.once(tr("This is a large proof. Still working."))
