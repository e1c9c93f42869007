"""Rₙ of each sample: over all signs in an exact cell, and as the penalty stage finds it on replicates."""

from functools import lru_cache
from typing import Any

import numpy as np
from flint import fmpq

from riskbounds.families.labellings import distinct_columns
from riskbounds.formulas import build, leaves
from riskbounds.formulas.axes import OUTCOMES, Axis
from riskbounds.formulas.counting import all_counts, placements, position
from riskbounds.formulas.exact import Number
from riskbounds.formulas.operations import ULP, Span, widened
from riskbounds.formulas.quantity import Quantity
from riskbounds.samples.detail import Detail
from riskbounds.samples.enumeration import SIGNS_FOR_A_CALL
from riskbounds.samples.samples import Sample, Samples
from riskbounds.samples.solved import solved
from riskbounds.statistics.catalogue import OfAllSamples
from riskbounds.statistics.rademacher import all_signs, of_real_losses, on_replicate, sign_seed
from riskbounds.statistics.signs import SignSums, chances, enumerate_signs, multiplicities
from riskbounds.support.arrays import Floats, Ints, counting_floats
from riskbounds.support.work import charge

_FORMULA_ERROR = 1e-10
_SUMS_FOR_A_CALL = 10_000
_BLOCK, _REMEMBERED = 2**21, 20_000


def drawn(sample: Sample) -> dict[str, Any]:
    """The columns of Rₙ on one replicate."""
    problem = sample.problem
    pair = sample.problem.pair
    signs = problem.draws, sign_seed(problem.seed, problem.population, problem.n, sample.number), problem.absolute
    if pair.binary:
        R = on_replicate(pair.family, problem.models, sample.X, sample.y, *signs)
    else:
        R = of_real_losses(pair.real.family.lists, pair.real.floats[:, pair.atoms.outcome], sample.atoms, *signs)
    return {
        "rademacher": R.mean,
        "rademacher_stderr": R.stderr,
        "draws": np.full(problem.models, R.draws),
        "constant": not (R.draws or problem.absolute or pair.discrete),  # then only the order of the points counts
    }


def _over_all_signs(sample: Sample) -> dict[str, Any]:
    return {"rademacher": all_signs(sample.solver, sample.y, sample.counts, sample.problem.absolute)}


@OfAllSamples
def drawn_rademacher(samples: Samples) -> Quantity:
    """R̂: the mean over the sign draws, or Rₙ itself where none were needed."""
    return samples.defined(_mean_over_signs(samples), "rademacher", samples.problem.k)


def _mean_over_signs(samples: Samples) -> Quantity:
    problem = samples.problem
    pair = samples.problem.pair
    most = problem.most_rademacher
    if samples.detail == Detail.RANDOM:
        values = samples.column(drawn, "rademacher")
        error = _FORMULA_ERROR * (abs(values) if pair.binary else max(map(abs, pair.span)))
        R = Quantity(leaves.approximately(values, error, (-1, 1), samples.rows, problem.columns))
        return samples.checked(R, "rademacher", -most, most)
    reduced = {k: _reduced(samples.losses(k), problem.absolute) for k in problem.ks if samples.listed}
    if reduced and all(samples.affords(losses.calls(problem.n)) for losses in reduced.values()):
        R = problem.by_model(lambda k: _from_losses(samples, k, reduced[k]))
        if pair.binary:
            return R.with_range(-most, most)
        return Quantity(build.ranged(R.node, (0.0, most)))
    samples.admit(0 if pair.binary else np.inf)
    samples.admit(placements(problem.n, 2 * len(pair.atoms.y)) / SIGNS_FOR_A_CALL)
    values = samples.column(_over_all_signs, "rademacher")
    error = ULP * (64 + 8 * problem.n + samples.count)
    denominator = problem.n << min(problem.n + 1, 64)
    R = solved(values, error, lambda: denominator, lambda: None, samples.rows, problem.columns, rests_on=0)
    return R.with_range(-most, most)


class _Reduced:
    """The losses on the kinds of point that matter, and the kind of each column of counts.

    The signed form is the same for a point and for one with the opposite losses, so it is taken relative to the first
    function, and then no term is negative. Outcomes with zero loss are pooled, into a last kind. Floats are not.
    """

    def __init__(self, raw: bytes, kind: Any, functions: int, absolute: bool) -> None:
        losses = np.frombuffer(raw, kind).reshape(functions, -1)
        if not absolute:
            losses = losses != losses[0] if kind == np.bool_ else losses - losses[0]
        firsts, kinds = distinct_columns(losses)
        some = np.logical_or.reduce(losses).tolist()
        if kind == np.float64:
            firsts = list(range(len(some)))
            kinds = list(range(len(some)))
            some = [True] * len(some)
        telling = {kinds[j]: j for j in firsts if some[j]}
        places = {kind: place for place, kind in enumerate(telling)}
        self.kinds = tuple([places.get(kind, len(places)) for kind in kinds])
        self.absolute = absolute
        self.losses = losses.take(list(telling.values()), axis=1).astype(np.float32 if kind == np.bool_ else float)
        self.telling = len(telling)
        self.idle = len(telling) < len(firsts)

    def signs(self, n: int) -> float:
        return placements(n, 2 * self.telling + self.idle)

    def calls(self, n: int) -> float:
        return self.signs(n) * max(1 / SIGNS_FOR_A_CALL, len(self.losses) / _SUMS_FOR_A_CALL)

    def counts(self, n: int) -> Ints:
        return all_counts(n, self.telling + self.idle)[:, : self.telling]

    def means(self, signs: SignSums) -> Any:
        """Of sup Σ σᵢ lossᵢ."""
        sums = self.losses @ signs.sums
        suprema = np.maximum.reduce(np.abs(sums) if self.absolute else sums)
        suprema = suprema.astype(np.int64) if signs.weights.dtype == object else suprema
        return np.add.reduceat(signs.weights * suprema, signs.starts)


def _reduced(losses: Any, absolute: bool) -> _Reduced:
    return (_remembered_reduced if losses.size <= 1024 else _Reduced)(
        losses.tobytes(), losses.dtype, len(losses), absolute
    )


def _values(reduced: _Reduced, n: int) -> tuple[Floats, Ints]:
    """Rₙ of each sample, and its row among the reduced counts. Neither depends on the law."""
    if reduced.signs(n) <= _REMEMBERED:
        means = reduced.means(_remembered_signs(n, reduced.telling, reduced.idle))
    else:
        counts = reduced.counts(n)
        blocks = np.cumsum((counts + 1.0).prod(axis=1)) * max(reduced.losses.shape) // _BLOCK
        parts = np.split(counts, np.flatnonzero(np.diff(blocks)) + 1)
        means = np.concatenate([reduced.means(enumerate_signs(part, chances)) for part in parts])
    rows = (_remembered_rows if placements(n, len(reduced.kinds)) <= _REMEMBERED else _rows)(n, reduced.kinds)
    return (means / n)[rows], rows


def _from_losses(samples: Samples, k: int, reduced: _Reduced) -> Quantity:
    """Rₙ of each sample, from the list of the functions of model k."""
    n = samples.problem.n
    pair = samples.problem.pair
    if not reduced.telling:
        return samples.whole(np.zeros(samples.count), (0, 0))
    work_of_a_sum = len(reduced.losses) + (4 if reduced.signs(n) <= _REMEMBERED else 40 * reduced.telling)
    charge(reduced.signs(n) * work_of_a_sum / 600)
    values, rows = (_remembered_values if samples.count <= 2000 else _values)(reduced, n)
    common = pair.loss_denominator or 1
    values = values / common

    def totals(signs: SignSums, evaluator: Any) -> Any:
        if pair.loss_denominator:
            return reduced.means(signs)
        signed_counts = Quantity(leaves.whole(signs.sums.T, (-n, n), Axis("signs"), OUTCOMES))
        sums = pair.loss(k)[:, pair.atoms.outcome] @ signed_counts
        suprema = evaluator.all((abs(sums) if reduced.absolute else sums).max().node)
        return np.add.reduceat(signs.weights * np.array(suprema, dtype=object), signs.starts)

    def numbers(places: Ints, evaluator: Any) -> list[Number]:
        distinct, index = np.unique(rows[places], return_inverse=True)
        counts = reduced.counts(n)[distinct]
        sums = totals(enumerate_signs(counts, multiplicities), evaluator)
        means = [total / fmpq(common * n << sum(row)) for total, row in zip(sums, counts.tolist(), strict=True)]
        return [means[i] for i in index]

    def limits() -> Span:
        most_terms = (reduced.counts(n) + 1.0).prod(axis=1).max()
        low, high = widened((values, values), ULP * (8 * n + most_terms))
        if pair.loss_denominator:
            return low, high
        least, most = pair.limits(pair.loss(k))
        error = 2 * np.max(most - least + ULP * (4 + reduced.telling) * abs(most))
        return np.maximum(low - error, 0), high + error

    return Quantity(leaves.table(values, limits, (0, 1), numbers, samples.rows))


def _rows(n: int, kinds: tuple[int, ...]) -> Ints:
    """For each way to place n points on some atoms, the number of the way in which that places them on their kinds."""
    merged = np.equal.outer(kinds, range(max(kinds) + 1))
    return position(np.matmul(all_counts(n, len(kinds)), merged, dtype=counting_floats(n)).astype(np.int64), n)


# A hunt meets the same class under many laws.
_remembered_reduced = lru_cache(maxsize=4096)(_Reduced)
_remembered_values = lru_cache(maxsize=2048)(_values)
_remembered_rows = lru_cache(maxsize=512)(_rows)


@lru_cache(maxsize=512)
def _remembered_signs(n: int, telling: int, idle: bool) -> SignSums:
    return enumerate_signs(all_counts(n, telling + idle)[:, :telling], chances)
