"""Rₙ of each sample: over all signs in an exact cell, and as the penalty stage finds it on replicates."""

from functools import lru_cache
from typing import Any

import numpy as np
from flint import fmpq

from riskbounds.families.labellings import distinct_columns
from riskbounds.formulas.axes import OUTCOMES, Axis
from riskbounds.formulas.counting import all_counts, placements, position
from riskbounds.formulas.exact import Number
from riskbounds.formulas.operations import ULP, Span, widened
from riskbounds.formulas.quantity import Quantity
from riskbounds.samples.enumeration import SIGNS_FOR_A_CALL
from riskbounds.samples.samples import Detail, Sample, Samples
from riskbounds.statistics.catalogue import OfAllSamples
from riskbounds.statistics.rademacher import all_signs, of_real_losses, on_replicate, sign_seed
from riskbounds.statistics.signs import Signs, chances, enumerate_signs, multiplicities
from riskbounds.support.arrays import Floats, Ints, counting_floats
from riskbounds.support.work import charge

_FORMULA_ERROR = 1e-10
_SUMS_FOR_A_CALL = 10_000
_BLOCK, _REMEMBERED = 2**21, 20_000


def drawn(sample: Sample) -> dict[str, Any]:
    problem = sample.problem
    seed = sign_seed(problem.seed, problem.population, problem.n, sample.number)
    if (setting := problem.setting).binary:
        r = on_replicate(setting.family, problem.models, sample.X, sample.y, problem.draws, seed, problem.absolute)
    else:
        losses = np.asarray(setting.real.matrix)[:, setting.atoms.outcome]
        r = of_real_losses(setting.real.family.lists, losses, sample.atoms, problem.draws, seed, problem.absolute)
    found = {"rademacher": r.mean, "rademacher_stderr": r.stderr, "draws": np.full(problem.models, r.draws)}
    return found | {"constant": not (r.draws or problem.absolute or problem.setting.discrete)}  # only the order counts


def _over_all_signs(sample: Sample) -> dict[str, Any]:
    return {"rademacher": all_signs(sample.solver, sample.y, sample.counts, sample.problem.absolute)}


@OfAllSamples
def drawn_rademacher(samples: Samples) -> Quantity:
    """R̂: the mean over the sign draws, or Rₙ itself where none were needed."""
    problem = samples.problem
    most, shape, binary = problem.most_rademacher, (samples.rows, problem.columns), problem.setting.binary
    if samples.detail == Detail.RANDOM:
        value = samples.column(drawn, "rademacher")
        error = _FORMULA_ERROR * (abs(value) if binary else max(map(abs, problem.setting.span)))
        return Quantity.approximately(value, error, (-1, 1), *shape).checked("rademacher", -most, most)
    reduced = {k: _reduced(samples.losses(k), problem.absolute) for k in problem.ks if samples.listed}
    if reduced and all(samples.affords(one.calls(problem.n)) for one in reduced.values()):
        found = problem.by_model(lambda k: _from_losses(samples, k, reduced[k]))
        return found.with_range(-most, most) if binary else found.ranged((0.0, most))
    samples.admit(0 if binary else np.inf)
    samples.admit(placements(problem.n, 2 * len(problem.setting.atoms.y)) / SIGNS_FOR_A_CALL)
    value, error = samples.column(_over_all_signs, "rademacher"), ULP * (64 + 8 * problem.n + samples.count)
    denominator = problem.n << min(problem.n + 1, 64)
    return problem.setting.solved(value, error, lambda: denominator, lambda: None, *shape).with_range(-most, most)


class _Reduced:
    """The losses on the kinds of point that matter, and the kind of each column of counts.

    The signed form is the same for a point and for one with the opposite losses, so it is taken relative to the first
    function, and then no term is negative. Outcomes with zero loss are pooled, into a last kind. Floats are not.
    """

    def __init__(self, raw: bytes, kind: Any, functions: int, absolute: bool) -> None:
        losses = np.frombuffer(raw, kind).reshape(functions, -1)
        losses = losses if absolute else losses != losses[0] if kind == np.bool_ else losses - losses[0]
        (firsts, kinds), some = distinct_columns(losses), np.logical_or.reduce(losses).tolist()
        if kind == np.float64:
            firsts, kinds, some = list(range(len(some))), list(range(len(some))), [True] * len(some)
        telling = {kinds[j]: j for j in firsts if some[j]}
        places = {kind: place for place, kind in enumerate(telling)}
        self.kinds, self.absolute = tuple([places.get(kind, len(places)) for kind in kinds]), absolute
        self.losses = losses.take(list(telling.values()), axis=1).astype(np.float32 if kind == np.bool_ else float)
        self.telling, self.idle = len(telling), len(telling) < len(firsts)

    def signs(self, n: int) -> float:
        return placements(n, 2 * self.telling + self.idle)

    def calls(self, n: int) -> float:
        return self.signs(n) * max(1 / SIGNS_FOR_A_CALL, len(self.losses) / _SUMS_FOR_A_CALL)

    def counts(self, n: int) -> Ints:
        return all_counts(n, self.telling + self.idle)[:, : self.telling]

    def means(self, signs: Signs) -> Any:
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
        blocks = np.cumsum(((counts := reduced.counts(n)) + 1.0).prod(axis=1)) * max(reduced.losses.shape) // _BLOCK
        parts = np.split(counts, np.flatnonzero(np.diff(blocks)) + 1)
        means = np.concatenate([reduced.means(enumerate_signs(part, chances)) for part in parts])
    rows = (_remembered_rows if placements(n, len(reduced.kinds)) <= _REMEMBERED else _rows)(n, reduced.kinds)
    return (means / n)[rows], rows


def _from_losses(samples: Samples, k: int, reduced: _Reduced) -> Quantity:
    n, setting = samples.problem.n, samples.problem.setting
    if not reduced.telling:
        return Quantity.whole(np.zeros(samples.count), (0, 0), samples.rows)
    each = len(reduced.losses) + (4 if reduced.signs(n) <= _REMEMBERED else 40 * reduced.telling)
    charge(reduced.signs(n) * each / 600)
    value, rows = (_remembered_values if samples.count <= 2000 else _values)(reduced, n)
    value = value / (common := setting.loss_denominator or 1)

    def totals(signs: Signs) -> Any:
        if setting.loss_denominator:
            return reduced.means(signs)
        sums = setting.loss(k)[:, setting.atoms.outcome] @ Quantity.whole(
            signs.sums.T, (-n, n), Axis("signs"), OUTCOMES
        )
        suprema = (abs(sums) if reduced.absolute else sums).max().exact_at(np.arange(len(signs.weights)))
        return np.add.reduceat(signs.weights * np.array(suprema, dtype=object), signs.starts)

    def exact(at: Ints) -> list[Number]:
        distinct, index = np.unique(rows[at], return_inverse=True)
        sums = totals(enumerate_signs(counts := reduced.counts(n)[distinct], multiplicities))
        found = [total / fmpq(common * n << sum(row)) for total, row in zip(sums, counts.tolist(), strict=True)]
        return [found[i] for i in index]

    def limits() -> Span:
        low, high = widened((value, value), ULP * (8 * n + (reduced.counts(n) + 1.0).prod(axis=1).max()))
        if setting.loss_denominator:
            return low, high
        flat = setting.loss(k).flat
        error = 2 * np.max(flat.limits[1] - flat.limits[0] + ULP * (4 + reduced.telling) * abs(flat.nominal))
        return np.maximum(low - error, 0), high + error

    return Quantity(value, limits, (0, 1), exact, samples.rows)


def _rows(n: int, kinds: tuple[int, ...]) -> Ints:
    """For each way to place n points on some atoms, the number of the way in which that places them on their kinds."""
    merged = np.equal.outer(kinds, range(max(kinds) + 1))
    return position(np.matmul(all_counts(n, len(kinds)), merged, dtype=counting_floats(n)).astype(np.int64), n)


# A hunt meets the same class under many laws.
_remembered_reduced = lru_cache(maxsize=4096)(_Reduced)
_remembered_values = lru_cache(maxsize=2048)(_values)
_remembered_rows = lru_cache(maxsize=512)(_rows)


@lru_cache(maxsize=512)
def _remembered_signs(n: int, telling: int, idle: bool) -> Signs:
    return enumerate_signs(all_counts(n, telling + idle)[:, :telling], chances)
