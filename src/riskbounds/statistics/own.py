"""A user's function of one sample: run on every sample, held to its declarations, and reused while unchanged."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, permutations, product
from math import factorial, inf
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from riskbounds.samples.detail import Detail
from riskbounds.samples.problem import Problem
from riskbounds.samples.samples import Samples, Statistic
from riskbounds.statistics.randomness import GeneratorWatch
from riskbounds.statistics.rounding import Reruns, Settled
from riskbounds.statistics.view import View
from riskbounds.support.fingerprints import fingerprint
from riskbounds.support.user_files import place

T = TypeVar("T")

_SPOT_CHECKS, _SHUFFLES, _OTHER_ORDERS = 5, 60, 400
_REPEATS, _MOST_REPEATS = 30, 3000
"""Of each sample, and of all together, for a function that may make an unseeded generator."""
_READING_OUTSIDE = {"environ", "getenv", "open", "read_text", "read_bytes", "load", "loadtxt", "read_csv"}
"""Names that show a function to read what no fingerprint holds."""
_RANDOM = "gives two values on {!r}; draw random numbers from s.rng"
_ROUND_IT = "If it is, return just that, as round(x, 12) does."
_ORDERED = "is not symmetric: it differs on {!r} and on {!r}"


class _Results(NamedTuple):
    """The table of a function's values, and the sentences that say what is in doubt about them."""

    table: Any
    doubts: list[str]

    @property
    def nbytes(self) -> int:
        return int(self.table.nbytes)


@dataclass(eq=False)
class UserFunction(Statistic, Generic[T]):
    """A statistic or a learner that is called for each sample and model. It returns a T."""

    function: Callable[..., Any]
    symmetric: bool = False
    span: Any = (-inf, inf)
    work = 30

    @property
    def name(self) -> str:  # type: ignore[override]
        return getattr(self.function, "__name__", type(self.function).__name__)

    def key(self, samples: Samples) -> Hashable | None:
        """Return what identifies the function's values, or None if they must not be reused."""
        identity = id(self.function), id(self.span)
        if identity not in samples.digests:
            digest, _, names = fingerprint((self.function, self.span))
            samples.digests[identity] = None if names & _READING_OUTSIDE else digest
        digest = samples.digests[identity]
        return digest and (type(self), self.symmetric, digest)

    def range(self, problem: Problem) -> tuple[float, float]:
        """Return the declared range at the problem's n."""
        low, high = self.span(problem.n) if callable(self.span) else self.span
        return float(low), float(high)

    @abstractmethod
    def returned(self, s: View) -> T:
        """Call the function once, and check its result."""

    @abstractmethod
    def numbers(self, returned: T) -> Any:
        """Return the array by which two of its results are compared."""

    def scale(self, problem: Problem) -> float:
        """Return the usual size of those numbers."""
        return 1.0

    @abstractmethod
    def differ(self, a: T, b: T, problem: Problem) -> bool:
        """Tell whether two results differ by more than rounding."""

    @abstractmethod
    def collected(self, results: list[Settled[T]], samples: Samples) -> Any:
        """Make the table that is kept. It may list ``doubts``, each a sample's number and what is in doubt."""

    def values(self, samples: Samples, k: int, copy: int) -> Any:
        """Return the table of model k. Unless the function has read the law, it serves any law on these outcomes."""
        cache = samples.cache
        digest_before = self.key(samples) if self.name in cache else None
        key = digest_before, k, copy
        is_new = key not in cache
        results = cache.once(key, lambda: self._results(samples, k, copy))
        if is_new:
            samples.digests.clear()
            digest_after = not samples.has_shown_the_law and self.key(samples)
            if digest_after:
                cache.alias(key, self.name, (digest_after, k, copy))
            if not (digest_after and digest_before):
                cache.discard(key)
        samples.doubts.update(dict.fromkeys(results.doubts))
        return results.table

    def _results(self, samples: Samples, k: int, copy: int) -> _Results:
        """Run the function on every sample, and hold it to its declarations.

        A sum over all samples is wrong if the function is random, or depends on an order that it is said not to.
        """
        on = partial(View, samples, k=k, statistic=self, copy=copy)
        numbers = samples.each(self.name, work=self.work)
        if not samples.problem.evaluator.is_rigorous:
            return _Results(self.collected([Settled(self.returned(on(i))) for i in numbers], samples), [])
        is_enumerated = samples.detail != Detail.RANDOM
        watch = GeneratorWatch(self.function) if is_enumerated else None
        relies_on_symmetry = self.symmetric and (is_enumerated or samples.stand_for_other_orders)
        firsts = list[T]()
        names_read = list[tuple[str, ...]]()
        reruns = self._reruns(samples.problem)
        sees_an_order = False
        for i in numbers:
            s = on(i)
            firsts.append(self.returned(s))
            names_read.append(tuple(s._rounded))
            reruns.add(s, firsts[i])
            if relies_on_symmetry and s._has_shown_an_order:
                sees_an_order = True
                self._require_same(firsts[i], s._again(()), s._reversed())
        results = reruns.results()
        rng = np.random.default_rng(0)
        repeats = _repeats(samples, watch, rng) if watch else []
        other_orders = _other_orders(samples, rng) if sees_an_order else ()
        for i, order in chain(repeats, other_orders):
            self._require_same(firsts[i], on(i), on(i, order=order))
        table = self.collected(results, samples)
        open_samples = [i for i, result in enumerate(results) if result.is_open]
        doubts = [self._hangs_on_rounding(on(i), names_read[i]) for i in open_samples[:1]]
        for i, what in getattr(table, "doubts", ()):
            doubts.append(f"{self.name} gives {what}, on {on(i)!r}. {_ROUND_IT}")
        return _Results(table, doubts)

    def _reruns(self, problem: Problem) -> Reruns[T]:
        is_defined_on_floats = getattr(self.function, "is_defined_on_floats", False)
        return Reruns(self.returned, self.numbers, partial(self.scale, problem), is_defined_on_floats)

    def _hangs_on_rounding(self, s: View, names_read: tuple[str, ...]) -> str:
        """Tell the user why the result on this sample is left open."""
        names = " or ".join(f"s.{name}" for name in names_read)
        advice = "Write it with s.counts, which has whole numbers"
        return f"The result of {self.name} hangs on the rounding of {names}, on {s!r}. {advice}."

    def _require_same(self, returned: T, s: View, other: View) -> None:
        """Raise an error unless the function gives on ``other``, the same sample in any order, what it gave on s."""
        problem = s._samples.problem
        again = self.returned(other)
        if not self.differ(returned, again, problem):
            return
        is_random = any(self.differ(returned, self.returned(s), problem) for _ in range(_REPEATS))
        if is_random or not self.symmetric:
            raise ValueError(f"{place(self.function)} {_RANDOM.format(s, other)}")
        reruns = self._reruns(problem)  # a sum's order changes its rounding
        reruns.add(s, returned)
        reruns.add(other, again)
        first, second = reruns.results()
        if not (first.is_open or second.is_open) and self.differ(best(first), best(second), problem):
            raise ValueError(f"{place(self.function)} {_ORDERED.format(s, other)}")

    def __call__(self, s: Any) -> Any:
        return self.function(s)


def best(result: Settled[T]) -> T:
    """Return what the function gives on exact numbers if that is known, and else what it returned."""
    return result.returned if result.exactly is None else result.exactly


def _repeats(samples: Samples, watch: GeneratorWatch, rng: np.random.Generator) -> list[tuple[int, Any]]:
    """Choose the samples on which a function is called again, to see that it draws nothing."""
    watch.refuse_if_moved()
    numbers = rng.integers(samples.count, size=_SPOT_CHECKS).tolist()
    if watch.may_make_generators:
        numbers += list(range(samples.count)) * min(_REPEATS, 1 + _MOST_REPEATS // samples.count)
    return [(i, slice(None)) for i in numbers]


def _other_orders(samples: Samples, rng: np.random.Generator) -> Iterator[tuple[int, Any]]:
    """Yield samples with other orders of their points, to test a declared symmetry.

    These are all orders of all samples if those are few. Else few samples are each interleaved, and some are shuffled.
    """
    n = samples.problem.n
    numbers = range(samples.count)
    if n < 7 and samples.count * factorial(n) <= _OTHER_ORDERS:
        yield from product(numbers, map(list, permutations(range(n))))
        return
    if 4 * samples.count <= _OTHER_ORDERS:
        half = (n + 1) // 2
        interleaved = np.argsort(np.arange(n) % half, kind="stable")
        yield from product(numbers, [interleaved, interleaved[::-1], rng.permutation(n)])
    for i in rng.integers(samples.count, size=_SHUFFLES).tolist():
        yield i, rng.permutation(n)


def as_range(given: Any) -> Any:
    """Check the ``range`` of a statistic or learner, which is a pair or a function from n to one."""
    if callable(given):
        return given
    is_pair_of_numbers = np.shape(given) == (2,) and np.asarray(given).dtype.kind in "iuf"
    if not (is_pair_of_numbers and given[0] <= given[1]):
        raise ValueError(f"range = {given!r}; it must be a lower and a higher number, or a function from n to those")
    return tuple(given)
