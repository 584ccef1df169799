"""The limit on a proof, counted in rough multiply-adds so that runs repeat."""

WORK = 1e11


class OutOfWork(Exception):
    """The next step would pass the limit."""


class Budget:
    def __init__(self, work: float) -> None:
        self.left = work

    def need(self, work: float) -> None:
        if work > self.left:
            raise OutOfWork

    def spend(self, work: float) -> None:
        self.need(work)
        self.left -= work
