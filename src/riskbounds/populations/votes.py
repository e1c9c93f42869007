"""The law of the number of points at which a majority vote of the sample's labels is wrong."""

from functools import lru_cache
from math import comb, log2

from flint import arb, arb_poly, fmpq

from riskbounds.formulas.precision import PRECISIONS, working_precision


@lru_cache(maxsize=16)
def wrong_votes(n: int, points: int, mass: fmpq, margin: fmpq) -> list[arb]:
    """P(0), …, P(points). Each point has this mass, and the right label with the probability (1 + margin)/2. A coin
    settles a tie, as on a point that was not seen.

    With A(z) = Σₘ (mass·z)ᵐ/m! · P(m votes go wrong), and B likewise for right, P(w) is n! times the coefficient of
    zⁿ in C(points, w) Aʷ B^(points − w) exp((1 − points·mass) z). No coefficient is negative, so nothing cancels.
    """
    wrong = _wrong(n, margin)
    with working_precision(PRECISIONS[0]):
        terms = _exponential(mass, n)
        A = arb_poly([term * chance for term, chance in zip(terms, wrong, strict=True)])
        B = arb_poly([term * (1 - chance) for term, chance in zip(terms, wrong, strict=True)])
        wrongs, rights = [arb_poly([1])], [arb_poly(_exponential(1 - points * mass, n))]
        for _ in range(points):
            wrongs.append((wrongs[-1] * A).truncate(n + 1))
            rights.append((rights[-1] * B).truncate(n + 1))
        pairs = enumerate(zip(wrongs, reversed(rights), strict=True))
        return [arb.fac_ui(n) * comb(points, w) * sum(a[j] * b[n - j] for j in range(n + 1)) for w, (a, b) in pairs]


def _exponential(rate: fmpq, n: int) -> list[arb]:
    terms = [arb(1)]
    for m in range(1, n + 1):
        terms.append(terms[-1] * rate / m)
    return terms


def _wrong(n: int, margin: fmpq) -> list[arb]:
    """Of 0, …, n votes. With v = (1 − margin²)/4 it is ½ − ½ margin Σ C(2i, i) vⁱ over 2i < m, for m votes."""
    v = (1 - margin**2) / 4
    with working_precision(PRECISIONS[0] + (int(-n * log2(4 * v) / 2) if v else 0)):  # so many bits cancel
        chances, term = [arb(0.5)], arb(margin) / 2
        for i in range((n + 1) // 2):
            chances += [chances[-1] - term] * 2
            term *= v * (4 * i + 2) / (i + 1)
    return chances[: n + 1]
