"""Timing a job beside its peers, and printing the row of the table."""

import time
import warnings


def best_time(job, budget=1.0):
    """The shortest of several runs, and the last result. A first run, which may compile, counts too."""
    times, spent = [], 0.0
    time.sleep(0.15)  # BLAS threads spin for a while after the previous job, and would take a core.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        while spent < 15 and (len(times) < 3 or sum(times[1:]) < budget):
            start = time.perf_counter()
            result = job()
            times.append(time.perf_counter() - start)
            spent += times[-1]
    return min(times), result


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def compare(title, ours, peers, accuracy=None, note="", budget=1.0):
    """Print our time beside the fastest of `peers`, a dict of name to job. Return each peer's ratio.

    `accuracy` takes what a job returned.
    """
    our_time, our_result = best_time(ours, budget)
    timed = {name: best_time(job, budget) for name, job in peers.items()}
    ratios = {name: seconds / our_time for name, (seconds, _) in timed.items()}
    best = min(ratios, key=ratios.get)
    notes = [f"{name} {ratio:.1f}x" for name, ratio in ratios.items() if name != best]
    if accuracy:
        notes.insert(0, f"accuracy {accuracy(our_result):.1%} against {accuracy(timed[best][1]):.1%}")
    report(title, our_time, best, timed[best][0], "; ".join(filter(None, [*notes, note])))
    return ratios


def report(title, our_time, peer=None, peer_time=None, note=""):
    versus = f"{peer} {duration(peer_time)} | {peer_time / our_time:.1f}x" if peer else "none | "
    print(f"| {title} | {duration(our_time)} | {versus} | {note} |", flush=True)
