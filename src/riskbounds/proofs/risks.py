"""A loss in floats: the risks of rules, Bayes actions, and where it jumps. This guides a search, and proves nothing."""

from math import floor, log10
from typing import Any, NamedTuple

import numpy as np

from riskbounds.formulas.evaluators.floats import InFloats, OnManyLaws
from riskbounds.formulas.nodes import Node, Undefined, in_order
from riskbounds.proofs.loss import Loss
from riskbounds.proofs.rewriting import above
from riskbounds.support.arrays import Floats, Ints
from riskbounds.verdicts.tracing import meets

GRID = 65
"""The number of actions at which a range is first looked at."""
_ZOOMS, _ZOOM = 9, np.array([0, -1, 1, -2, 2, -3, 3]) / 4
_DIGITS_OF_AN_ACTION = 7
_LARGEST_LOSS = 100
"""In units of ``scale``. It stands for an infinite loss."""
_MOST_ENTRIES = 2e6
"""Of the arrays of one evaluation."""
_LAWS_FOR_WALLS, _MOST_PIECES, _MOST_WALLS = 200, 50_000, 300
_PROBE, _TINY = 1e-4, 1e-300


class Rule(NamedTuple):
    """On each sample, the chances of some actions."""

    actions: Any
    """Samples × places. A list of actions has one row for all samples, with the numbers 0, 1, …"""
    chances: Floats
    """Samples × places."""


def without_unused(rule: Rule) -> Rule:
    """The same rule in as few places as it needs. A place without a chance repeats the likeliest action."""
    order = np.argsort(-rule.chances, axis=1, kind="stable")[:, : (rule.chances > 0).sum(axis=1).max()]
    chances = np.take_along_axis(rule.chances, order, axis=1)
    actions = np.take_along_axis(np.broadcast_to(rule.actions, rule.chances.shape), order, axis=1)
    return Rule(np.where(chances > 0, actions, actions[:, :1]), chances)


def as_masses(weights: Ints) -> Floats:
    """The laws in proportion to these rows."""
    return weights / weights.sum(axis=-1, keepdims=True)


class Risks:
    """Each argument ``laws`` has a row of masses for each law. Losses are in units of ``scale``."""

    def __init__(self, loss: Loss) -> None:
        self.loss = loss
        self.n = loss.laws.n
        self.m = loss.laws.m
        self.counts: Ints = loss.chances.detail.counts
        self.faces = np.array([np.isin(np.arange(self.m), face) for face in loss.laws.faces])
        self._events = [event for event, _ in loss.conditions]
        self._losses = OnManyLaws([loss.losses])
        self._conditions = OnManyLaws(self._events)
        varying = in_order([loss.losses, *self._events], enters=lambda x: x.depends_on_law)
        self._comparisons = [x for x in varying if x.kind == "exceeds" and x.depends_on_law]
        self.may_jump = bool(self._comparisons)
        self._fixed_walls: Floats | None = None
        self.is_range = loss.action is not None
        low, high = loss.ends if loss.action else (0, loss.losses.shape[1] - 1)
        self.ends = float(low), float(high)
        self.grid = np.linspace(*self.ends, GRID)[None] if loss.action else np.arange(loss.losses.shape[1])[None]
        """All actions, or some that are spread over their range."""
        self.digits = _DIGITS_OF_AN_ACTION - floor(log10(self.ends[1] - self.ends[0] or 1))
        """After the point, of an action of a range."""
        self.scale = 1.0
        self._largest = np.inf

    def take_scale_from(self, laws: Floats) -> None:
        """The largest finite loss under these laws becomes the unit."""
        sizes = abs(self.losses(laws, self.grid))
        self.scale *= float(sizes.max(where=sizes < np.inf, initial=0)) or 1.0
        self._largest = _LARGEST_LOSS

    def allows(self, laws: Floats) -> Any:
        """Whether each law lies on a face, and meets the conditions."""
        is_on_a_face = ~((laws > 0) @ ~self.faces.T).all(axis=1)
        if not self._events:
            return is_on_a_face
        with np.errstate(all="ignore"):
            return is_on_a_face & meets(self.loss.conditions, self._conditions.on(laws))

    def random_laws(self, count: int, rng: np.random.Generator) -> Floats:
        """From Jeffreys' prior on each face. They need not meet the conditions."""
        faces = self.faces[rng.integers(len(self.faces), size=count)]
        return as_masses(rng.normal(size=faces.shape) ** 2 * faces)

    def chances(self, laws: Floats) -> Floats:
        """Laws × samples. They are kept from underflow, which is slow."""
        counts = self.loss.chances.detail
        logs = np.log(np.maximum(laws, _TINY)) @ counts.as_floats
        logs += counts.log_ways
        return np.exp(np.maximum(logs, -200, out=logs), out=logs)

    def _evaluator(self, laws: Floats, actions: Any) -> InFloats:
        """For a range, the laws are repeated for each place of the actions."""
        if self.loss.action is None:
            return self._losses.on(laws)
        by_place = np.repeat(actions.T, len(laws), axis=0)[..., None]
        return self._losses.on(np.tile(laws, (actions.shape[1], 1)), {self.loss.action: by_place})

    def unchecked_losses(self, laws: Floats, actions: Any) -> Floats:
        """Laws × samples × places, with one sample if all have the same. NaN stands for no value."""
        with np.errstate(all="ignore"):
            values = self._evaluator(laws, actions)(self.loss.losses)
        count = len(laws) * (actions.shape[1] if self.is_range else 1)
        values = np.broadcast_to(values, (count, *values.shape[1:]))
        if self.is_range:
            values = values.reshape(actions.shape[1], len(laws), -1).transpose(1, 2, 0)
        return np.minimum(values / self.scale, self._largest)

    def losses(self, laws: Floats, actions: Any) -> Floats:
        """The same, under laws that count. There the loss must have a value."""
        values = self.unchecked_losses(laws, actions)
        if not values.min(initial=0) > -np.inf:
            law, sample, place = np.argwhere(~(values > -np.inf))[0]
            action = actions[min(sample, len(actions) - 1), place]
            name = f"{action:.13g}" if self.is_range else f"at index {action} of the list"
            fault = "no value" if np.isnan(values[law, sample, place]) else "the value −∞"
            masses = ", ".join(f"{mass:.6g}" for mass in laws[law])
            raise Undefined(
                f"the loss of the action {name} has {fault} at the masses {masses}; guard it with np.where, or "
                "leave such laws out with `where`"
            )
        return values

    def __call__(self, rule: Rule, laws: Floats) -> Floats:
        """The mean loss of the rule under each law, or NaN for one that does not count."""
        risks = np.full(len(laws), np.nan)
        allowed = np.flatnonzero(self.allows(laws))
        places = rule.chances.shape[1] if self.is_range or self.loss.losses.rows else 1
        batch = int(_MOST_ENTRIES / 10 / (len(self.counts) * places)) + 1
        for start in range(0, len(allowed), batch):
            chosen = allowed[start : start + batch]
            chances = self.chances(laws[chosen])
            losses = self.losses(laws[chosen], rule.actions)
            if losses.shape[1] == 1:
                risks[chosen] = np.einsum("la,la->l", chances @ rule.chances, losses[:, 0])
            else:
                risks[chosen] = np.einsum("ls,ls->l", chances, np.einsum("lsa,sa->ls", losses, rule.chances))
        return risks

    def posterior_losses(self, laws: Floats, joint: Floats, actions: Any) -> Floats:
        """Samples × places. ``joint`` has the probability of each law together with each sample."""
        width = int(_MOST_ENTRIES / joint.size) + 1 if self.is_range else actions.shape[1]
        blocks = []
        for start in range(0, actions.shape[1], width):
            losses = self.losses(laws, actions[:, start : start + width])
            blocks.append(joint.T @ losses[:, 0] if losses.shape[1] == 1 else np.einsum("ls,lsa->sa", joint, losses))
        return np.hstack(blocks)

    def bayes_actions(self, laws: Floats, weights: Floats) -> tuple[Any, float]:
        """That of each sample under this prior, and the Bayes risk. A range is narrowed around its best point."""
        joint = self.chances(laws) * weights[:, None]
        posterior = self.posterior_losses(laws, joint, self.grid)
        best = self.grid[0, posterior.argmin(axis=1)]
        spacing = (self.ends[1] - self.ends[0]) / (GRID - 1)
        for zoom in range(_ZOOMS if self.is_range else 0):
            tried = self.within_range(best[:, None] + spacing / 4**zoom * _ZOOM)
            posterior = self.posterior_losses(laws, joint, tried)
            best = tried[np.arange(len(tried)), posterior.argmin(axis=1)]
        return best, float(posterior.min(axis=1).sum())

    def within_range(self, actions: Floats) -> Floats:
        """The nearest actions of the range that have few enough digits."""
        return np.clip(actions.round(self.digits), *self.ends)

    def walls(self, rule: Rule) -> Floats:
        """The planes in which the rule's risk may jump or the laws end, each as its values at the corners."""
        if self._fixed_walls is not None:
            return self._fixed_walls
        moving = above(self.loss.action, self.loss.losses) if self.loss.action else []
        pieces = [self._linear_pieces(x, rule.actions if x in moving else self.grid[:, :1]) for x in self._comparisons]
        walls = np.vstack([np.empty((0, self.m)), *pieces])
        walls = walls[np.unique(walls.round(8), axis=0, return_index=True)[1]][:_MOST_WALLS]
        if not set(moving) & set(self._comparisons):
            self._fixed_walls = walls
        return walls

    def _linear_pieces(self, comparison: Node, actions: Any) -> Floats:
        """The planes that are tangent to the difference of its sides at more than one of some random laws."""
        entries = max(comparison.size, actions.size)
        count = int(np.clip(_MOST_PIECES / entries, 2, _LAWS_FOR_WALLS if actions.size == 1 else 12))
        laws = np.random.default_rng(0).dirichlet(np.ones(self.m), count)
        probes = np.concatenate([laws[None], laws + _PROBE * (np.eye(self.m)[:, None] - laws)])
        in_floats = self._evaluator(probes.reshape(-1, self.m), actions)
        with np.errstate(all="ignore"):
            gaps = in_floats(comparison.operands[0]) - in_floats(comparison.operands[1])
            if len(gaps) == 1:
                return np.empty((0, self.m))
            gaps = gaps.reshape(-1, self.m + 1, count, gaps[0].size)
            planes = gaps[:, :1] + (gaps[:, 1:] - gaps[:, :1]) / _PROBE
            planes /= abs(planes).max(axis=1, keepdims=True)
        planes = planes.transpose(2, 0, 3, 1).reshape(count, -1, self.m)  # laws × entries × corners
        marks = (planes @ np.sqrt(np.arange(2, self.m + 2))).round(7)
        order = np.argsort(marks, axis=0)
        is_repeated = np.diff(np.take_along_axis(marks, order, axis=0), axis=0) == 0
        is_repeated[1:] &= ~is_repeated[:-1].copy()
        planes = np.take_along_axis(planes, order[..., None], axis=0)[1:][is_repeated]
        return planes[(planes.max(axis=1) > 1e-9) & (planes.min(axis=1) < -1e-9)]
