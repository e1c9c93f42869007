"""The exact signed Rₙ of at most k intervals on n distinct points.

Let T_h be the time at which a simple random walk first stands h above its running minimum. The walk has
j pairs of size at least h when it has risen, fallen, …, risen by h in turn 2j − 1 times. Hence

    Rₙ(k) = (1/n) Σ_{h≥1} Σ_{j≤k} P(the sum of 2j − 1 independent copies of T_h is at most n).

With λ = z / (1 + √(1 − z²)), T_h has the generating function φ_h(z) = λʰ(1 + λ) / (1 + λ²ʰ⁺¹), and each
probability is the coefficient of zⁿ in φ_h²ʲ⁻¹ / (1 − z). We read it off N points of a circle of radius r.
That adds the coefficients of zⁿ⁺ᴺ, zⁿ⁺²ᴺ, … times rᴺ, r²ᴺ, …, and rᴺ = 10⁻¹⁶ puts them below rounding.
"""

from functools import lru_cache

import numpy as np

from riskbounds.families.compiled import kernel
from riskbounds.support.arrays import Floats

_NEGLIGIBLE = 1e-40  # as a squared modulus


def is_cheaper(n: int, draws: int) -> bool:
    """The formula costs about as much as 1,000 draws, which up to n = 10,000 is too little to matter."""
    return draws >= 1000 or n <= 10_000


@lru_cache(maxsize=8)
def rademacher(n: int, models: int) -> Floats:
    """Rₙ(1), …, Rₙ(models), in O(n√models) time and O(models) space."""
    gains = np.zeros(models)
    _mean_gains(n, gains[: (n + 1) // 2])
    return np.minimum(np.cumsum(np.maximum(gains, 0)) / n, 0.5)


@kernel
def _mean_gains(n: int, gains: Floats) -> None:
    """Add the expected size of the j-th largest pair to ``gains[j − 1]``."""
    points = 6 * n
    log_r = np.log(1e-16) / points
    for t in range(points // 2 + 1):
        angle = 2 * np.pi * t / points
        z = np.exp(complex(log_r, angle))
        lam = z / (1 + np.sqrt((1 - z) * (1 + z)))
        mirrored = 1 if t in (0, points // 2) else 2
        weight = mirrored * np.exp(complex(-n * log_r, -np.pi * (t % 6) / 3)) / (points * (1 - z))
        lam_h = lam
        for _ in range(n):
            phi = lam_h * (1 + lam) / (1 + lam_h * lam_h * lam)
            term, step = weight * phi, phi * phi
            for j in range(len(gains)):
                gains[j] += term.real
                term *= step
                if term.real**2 + term.imag**2 < _NEGLIGIBLE:
                    break
            lam_h *= lam
            if lam_h.real**2 + lam_h.imag**2 < _NEGLIGIBLE:
                break
