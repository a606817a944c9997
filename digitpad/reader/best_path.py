"""Choose the best way to cover a line with candidates."""

from collections.abc import Sequence

from digitpad.ink.page.candidates import Run


def best_path(runs: Sequence[Run], scores: Sequence[float], skip_scores: Sequence[float]) -> list[int]:
    """The indices of the runs whose scores, with those of the pieces that they skip, add up to the most.

    This is dynamic programming: the best path up to a piece extends the best path up to an earlier one.
    """
    ending: list[list[int]] = [[] for _ in range(len(skip_scores) + 1)]
    for index, run in enumerate(runs):
        ending[run.stop].append(index)
    totals, last = [0.0], [-1]
    for stop, skip in enumerate(skip_scores, 1):
        options = [(totals[runs[index].start] + scores[index], index) for index in ending[stop]]
        total, index = max([(totals[-1] + skip, -1), *options])
        totals.append(total)
        last.append(index)
    path, stop = [], len(skip_scores)
    while stop:
        if last[stop] >= 0:
            path.append(last[stop])
        stop = runs[last[stop]].start if last[stop] >= 0 else stop - 1
    return path[::-1]
