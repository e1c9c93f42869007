"""The labellings that each family's first models give a few points, and a check of their VC dimensions."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from riskbounds.families.base import Family
from riskbounds.families.capacity import sauer
from riskbounds.families.shattering import achievable, shattered_set
from riskbounds.stages.storage import laws
from riskbounds.stages.storage.figure_data import write_csv
from riskbounds.stages.storage.models import load_family
from riskbounds.support.seeds import derive_seed, generator

_POINTS = 10
_MODELS = (1, 2, 4)
_BUDGET = 3e9  # solver steps for one count or search; a dear family is shown on fewer points


def run(output: str, cells: list[dict[str, Any]], seed: int) -> None:
    write_csv(output, (part for own in cells for part in _counts(seed, **own)))


def _counts(seed: int, key: dict[str, Any], law: dict[str, Any], family: dict[str, Any]) -> Iterator[dict[str, Any]]:
    fixed, name = load_family(family), ("growth", key["population"])
    pool = laws.load(law).sample(2000, generator(seed, *name))[0]
    points = pool[np.sort(np.unique(pool, axis=0, return_index=True)[1])[:_POINTS]]
    length, features = fixed.models(_POINTS), pool.shape[1]
    dimensions = fixed.dimensions(length, features)
    for k in (k for k in _MODELS if k <= length):
        first, V, exact = fixed.first(k), dimensions.values[k - 1], bool(dimensions.exact[k - 1])
        most = max(size for size in range(1, _POINTS + 1) if size == 1 or _steps(first, size, features) <= _BUDGET)
        sizes, labellings = np.arange(1, len(points[:most]) + 1), achievable(first, points[:most], k)[:, k - 1]
        counts = np.array([labellings.reshape(-1, 2**size).any(axis=0).sum() for size in sizes])
        shattered, goal = int((counts == 2**sizes).sum()), int(min(V, most))
        if shattered < goal:  # an upper bound on V is likely out of reach, so it gets a short search
            tries = _BUDGET * (3 if exact else 0.1) / _steps(first, goal, features)
            found = shattered_set(first, pool, goal, k, int(np.ceil(tries)), derive_seed(seed, *name))
            shattered = max(shattered, len(found))
        yield key | {
            "k": k,
            "points": sizes,
            "labellings": counts,
            "sauer": sauer(sizes, V).astype(np.int64),
            "vc_dimension": V,
            "vc_exact": exact,
            "shattered": shattered,
        }


def _steps(family: Family, points: int, features: int) -> float:
    """The work of trying every labelling, with what Python spends on the call and on each feature."""
    blocks = max(1, 2**points / max(16, family.side_by_side))
    return (family.work(points, [points] * features) + 3000 * features) * blocks + 50_000 * (features + 10)
