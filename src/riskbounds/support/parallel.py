"""Work in threads. No result depends on their number."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Thread
from typing import TypeVar

T = TypeVar("T")

_MOST_DRAWS = 256
_MOST_STEPS = 2**21


def interruptibly(work: Callable[[], T]) -> T:
    """A long call into a compiled library, which Ctrl-C would not reach. If that comes, the call is abandoned.

    The interpreter still waits for it before it exits: C++ that returns to a closing interpreter aborts the process.
    """
    future = Future[T]()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run).start()
    return future.result()


def chunk_size(steps: float, together: int) -> int:
    """How many draws one call of a solver gets, if it takes so many steps for each ``together`` of them."""
    return together * max(1, min(_MOST_DRAWS // together, int(_MOST_STEPS // steps)))


def map_chunks(work: Callable[[int, int], T], draws: int, size: int) -> Iterator[T]:
    """``work(start, stop)`` for consecutive ranges of draws, in order.

    The number of threads is numba's (``NUMBA_NUM_THREADS``, ``numba.set_num_threads``), but the threads
    are Python's: the kernels release the GIL, and numba's own pools abort the process when they are
    entered from two threads or after a fork.
    """
    import numba

    starts = range(0, draws, size)
    stops = [min(start + size, draws) for start in starts]
    if len(starts) <= 1 or (threads := min(len(starts), numba.get_num_threads())) == 1:
        yield from map(work, starts, stops)
    else:
        with ThreadPoolExecutor(threads) as pool:
            yield from pool.map(work, starts, stops)
