"""Score the cases of a search, on one core or on several."""

import gc
import math
import os
import pickle
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from riskbounds.hunts.point import Point
from riskbounds.hunts.scoring import Score, Scorer
from riskbounds.hunts.search import Task
from riskbounds.support import user_files
from riskbounds.support.fingerprints import pickled
from riskbounds.support.options import Refused
from riskbounds.support.tracking.dependencies import States
from riskbounds.support.tracking.watching import adopt, watching

Scoring = Callable[[list[Task]], list[Score]]

_MOST_REMEMBERED = 20_000

_parcel: tuple[list[str], bytes]
"""In a worker: the workflow's extensions, and the scorer with the filters of warnings."""


@contextmanager
def scoring(scorer: Scorer, cores: int, watched: bool) -> Iterator[Scoring]:
    """Provide a function that scores tasks on so many cores.

    Workers are new processes, which get the claim by value. If ``watched``, they report the files that they read.
    """

    def here(tasks: list[Task]) -> list[Score]:
        return _scores(scorer, tasks)

    if cores == 1:
        yield here
        return
    from joblib.externals.loky import ProcessPoolExecutor

    def spread(tasks: list[Task]) -> list[Score]:
        if len(tasks) == 1:
            return here(tasks)
        size = math.ceil(len(tasks) / (2 * cores))
        parts = [pool.submit(_score, tasks[i : i + size], watched) for i in range(0, len(tasks), size)]
        try:
            results = [part.result() for part in parts]
        except Exception as error:
            here(tasks)  # a mistake in the claim is raised as it is on one core
            raise _unsendable(scorer, cores, error) from error
        for _, states in results:
            adopt(states)
        return [score for scores, _ in results for score in scores]

    try:
        parcel = list(user_files.PATHS.values()), pickled((scorer, warnings.filters))
    except Exception as error:  # a user's __reduce__ may raise anything
        raise _unsendable(scorer, cores, error) from error
    env = {"OMP_WAIT_POLICY": "PASSIVE"}  # idle threads would spin on the cores of the other workers
    pool = ProcessPoolExecutor(cores, initializer=_start, initargs=(os.getpid(), parcel), env=env)
    try:
        yield spread
    finally:
        pool.shutdown(kill_workers=True)


def without_repeats(score: Scoring) -> Scoring:
    """Give a case that is met again its earlier score, with the same work, so that the search takes the same path.

    This serves only scores by ratio. Those of exact cases depend on neither the step nor the bar.
    """
    known: dict[Point, Score] = {}

    def is_plain(task: Task) -> bool:
        return not (task.rigorous or task.climbs)

    def remembering(tasks: list[Task]) -> list[Score]:
        earlier = [known.get(task.point) if is_plain(task) else None for task in tasks]
        new_tasks = [task for task, old in zip(tasks, earlier, strict=True) if old is None]
        new_scores = score(new_tasks) if new_tasks else []
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        for task, new in zip(new_tasks, new_scores, strict=True):
            if is_plain(task) and new.exact and not math.isnan(new.guide):
                known[task.point] = new
        remaining = iter(new_scores)
        return [old or next(remaining) for old in earlier]

    return remembering


def _scores(scorer: Scorer, tasks: list[Task]) -> list[Score]:
    """Score the tasks here. The cycles that each leaves are collected at once, which is cheaper than later."""
    scores = []
    for task in tasks:
        scores.append(scorer.score(*task))
        gc.collect(0)
    return scores


def _unsendable(scorer: Scorer, cores: int, error: Exception) -> Refused:
    """Make the refusal for a claim that cannot run in another process."""
    cause = f"{type(error).__name__}: {error}"
    allowed = f"{scorer.claim.name}, its space or something that they refer to cannot be sent to another process"
    return Refused(["cores"], cores, f"{allowed} and run there ({cause}); hunt on one core")


def _start(parent: int, parcel: tuple[list[str], bytes]) -> None:
    """Prepare a new worker."""
    global _parcel
    _parcel = parcel
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """End this worker when its parent has gone. One that is killed cannot stop it, and it would wait for ever."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


@cache
def _scorer() -> Scorer:
    """Return the worker's scorer. It is loaded by the first task, so that an error reaches the parent."""
    for path in _parcel[0]:
        user_files.load(path)
    scorer, filters = pickle.loads(_parcel[1])
    warnings.resetwarnings()
    warnings.filters.extend(filters)  # type: ignore[attr-defined]
    return scorer


def _score(tasks: list[Task], watched: bool) -> tuple[list[Score], States]:
    """Score tasks in a worker, and return the states of the files that were read as well."""
    scorer = _scorer()
    with watching(watched) as watch:
        scores = _scores(scorer, tasks)
    return scores, watch.states
