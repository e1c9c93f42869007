"""What a claim may speak of: the constants and variables of one learning problem, and their means and probabilities."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np

from riskbounds.families.finite import Variable
from riskbounds.formulas.axes import OUTCOMES, Mismatch
from riskbounds.formulas.combining import stack
from riskbounds.formulas.events import Comparison, Event, is_event
from riskbounds.formulas.known import known
from riskbounds.formulas.quantity import IN_FLOATS, Quantity
from riskbounds.samples.family_on_law import Setting
from riskbounds.samples.losses import defining
from riskbounds.samples.parts import Parts
from riskbounds.samples.samples import Detail, Samples, Statistic
from riskbounds.samples.stopping import Ever, chance_by_then
from riskbounds.statistics.catalogue import built_in
from riskbounds.statistics.complexity import drawn
from riskbounds.statistics.learner import Learner, OfLearner, learner
from riskbounds.statistics.learners import minimiser
from riskbounds.statistics.statistic import UserStatistic, statistic
from riskbounds.support.arrays import LARGEST_SAMPLE, as_integer
from riskbounds.support.lazy import cached_property
from riskbounds.support.options import choices
from riskbounds.verdicts import limits
from riskbounds.verdicts.capacity import Capacity
from riskbounds.verdicts.choice import at_first_least
from riskbounds.verdicts.estimates import Estimates, rounded_outwards, span
from riskbounds.verdicts.premises import Premises
from riskbounds.verdicts.source import FromLaw, Source


@dataclass(eq=False)
class Trial:
    """One run of a claim. Its cells share the level."""

    estimates: Estimates
    details: dict[Hashable, Detail]
    """What earlier runs found each cell to need."""
    sampled: bool = False
    """Whether anything so far rests on replicates."""
    probing: bool = False
    """Whether only the bound is wanted, so that no probability or quantile need be worked out."""
    cells: dict[Hashable, Any] = field(default_factory=dict)
    """Its cells, and what else refers to them."""
    statistics: dict[Hashable, list[Any]] = field(default_factory=dict)
    """The statistics of each name, and the parts of each cell, in the order in which the claim has asked for them."""
    premises: Premises = field(default_factory=Premises)


def _unknown(chance_of: Any = None) -> Quantity:
    found = Quantity(np.float64(0.5), (0.0, 1.0), (0.0, 1.0), estimated=True)
    found.chance_of = chance_of
    return found


class Cell(Capacity):
    """A learning problem, seen through model k or, without k, through its whole list of models.

    A variable has a value for each sample, and then for each model if there is no k.
    """

    def __init__(self, source: Source, trial: Trial, parent: "Cell | None" = None) -> None:
        """``parent`` is the cell that it is a part or a beginning of."""
        self.n, self.k, self.convention = known(source.n), source.k, source.convention
        self._source, self._trial, self._parent = source, trial, parent
        if parent is None:
            trial.cells[source.key] = self

    def at(self, n: int | None = None, k: int | None = None) -> "Cell":
        """The same law and family at another sample size, or through another model."""
        key = (
            self._source.n if n is None else as_integer(n, "n", 1, LARGEST_SAMPLE),
            self.k if k is None else as_integer(k, "k", 1),
        )
        if key == (self._source.n, self.k):
            return self
        if self._parent:
            raise TypeError("a part, or the points so far, cannot be seen otherwise; write cell.at(…).split or .ever")
        return self._trial.cells.get(key) or Cell(self._source.at(*key), self._trial)

    def split(self, *sizes: int) -> list["Cell"]:
        """Cells of fresh, independent samples. Their variables combine, and this cell's E and P take the result."""
        if not sizes:
            raise TypeError("cell.split takes the size of each part, as in cell.split(10, 10)")
        return [
            (self._parent or self)._part(as_integer(n, "the size of a part", 1, LARGEST_SAMPLE), self.k) for n in sizes
        ]

    def _part(self, n: int, k: int | None) -> "Cell":
        source, earlier = self._from_law("split"), self._trial.statistics.setdefault(self._parts.key, [])
        earlier.append(key := (self._parts.key, len(earlier), n, k))
        if key not in self._trial.cells:
            name = f"{source.population}, part {len(earlier)}"
            problem = source.problem.changed(n=n, k=k, population=name, cell=key, parts=self._parts)
            self._trial.cells[key] = Cell(replace(source, problem=problem), self._trial, self)
        return self._trial.cells[key]

    def ever(self, event: Callable[["Cell"], Any]) -> Ever:
        """For cell.P: that the event happens at some size up to n. The function gets the cell of the points so far."""
        source, earlier = self._from_law("ever"), self._trial.statistics.setdefault((self._source.key, "ever"), [])
        earlier.append(key := (source.key, "ever", len(earlier)))
        source = replace(source, problem=source.problem.changed(cell=key, parts=None))
        last = source.paths(self._trial.details.get(key, Detail.LOSSES))
        self._trial.sampled |= last.detail == Detail.RANDOM

        def event_on(samples: Samples) -> Any:
            return event(Cell(source.on(samples), self._trial, self._parent or self))

        return Ever(None if self._trial.probing else chance_by_then(event_on, last), last)

    # Constants. An array is handed out afresh each time, since a claim may change it in place

    @property
    def best_risk(self) -> Any:
        return known(self._of_the_class("best_risk"))

    @cached_property
    def bayes_risk(self) -> Any:
        return known(self._of_the_class("bayes_risk"))

    @property
    def approximation_error(self) -> Any:
        return known(self._gap(self._of_the_class("best_risk"), self._of_the_class("bayes_risk")))

    @cached_property
    def margin(self) -> Any:
        """The least |2η − 1|."""
        if not self._source.is_of("classification"):
            raise ValueError("cell.margin is of classification with the labels 0 and 1")
        return known(self._source.constant("margin"))

    @property
    def family(self) -> str:
        """Its name, without its options."""
        return self._source.family.partition("(")[0]

    # Over the outcomes of a finite law

    @property
    def p(self) -> Any:
        """The mass of each outcome."""
        return known(self._finite("p").p)

    @property
    def q(self) -> Any:
        """The second law, or else the first."""
        return known(self._finite("q").q)

    @property
    def x(self) -> Any:
        """The point of each outcome. With several features it is a plain array, with a row for each outcome."""
        X = (outcomes := self._finite("x").outcomes).X[outcomes.point]
        return known(defining(X[:, 0], OUTCOMES)) if X.shape[1] == 1 else X

    @property
    def y(self) -> Any:
        """The value or label of each outcome."""
        return known(self._finite("y").labels)

    @cached_property
    def loss(self) -> Any:
        """The loss of each function of the model on each outcome."""
        return self._finite("loss").loss(self._one_model("loss"))

    @cached_property
    def predictions(self) -> Any:
        """The prediction of each function of the model for each outcome."""
        return self._finite("predictions").predictions(self._one_model("predictions"))

    @property
    def pn(self) -> Quantity:
        """The sample's share of each outcome."""
        self._finite("pn")
        return self._samples.shares

    def losses_of(self, given: Any = minimiser) -> Quantity:
        """A learner's loss on each outcome."""
        return self._of_learner(given, "losses")

    def predictions_of(self, given: Any = minimiser) -> Quantity:
        """A learner's prediction for each outcome."""
        return self._of_learner(given, "predictions")

    def weights_of(self, given: Any = minimiser) -> Quantity:
        """The chance that a learner returns each function of the model."""
        return self._of_learner(given, "weights")

    def leave_one_out(self, given: Any = minimiser) -> Quantity:
        """The mean loss on each point of the sample, of the learner's fit to the others."""
        self._finite("leave_one_out")
        return self._variable(OfLearner(learner(given), "left_out"), given)

    def _of_learner(self, given: Any, method: str) -> Quantity:
        self._one_model(name := f"{method}_of")
        self._finite(name)
        return self._variable(OfLearner(learner(given), method), given)

    # Variables

    def of(self, given: Any) -> Quantity:
        """The variable of a statistic."""
        if isinstance(given, Learner) or not (isinstance(given, Statistic) or callable(given)):
            raise TypeError(f"cell.of takes a statistic, not {given!r:.80}; for a learner, write cell.risk_of")
        return self._variable(given if isinstance(given, Statistic) else statistic(given), given)

    def risk_of(self, given: Any = minimiser) -> Quantity:
        """The true risk of what a learner returns."""
        return self._variable(learner(given), given)

    def sup(self, function: Callable[[Quantity, Quantity], Any]) -> Quantity:
        """The largest value of function(L, Lₙ) over the functions of the model."""
        self._require_family()
        samples = self._samples
        return samples.sup(function, self.k) if self.k else samples.problem.by_model(lambda k: samples.sup(function, k))

    @cached_property
    def L(self) -> Any:
        """The risk of each function of the model."""
        return self._source.risks(self._one_model("L"))

    @cached_property
    def Ln(self) -> Quantity:
        """The training error of each function of the model."""
        return self._samples.training_errors(self._one_model("Ln"))

    @cached_property
    def estimation_error(self) -> Quantity:
        """L(f̂ₖ) − L*ₖ."""
        best = self._source.constant("best_risk")
        return self._gap(self.risk, best).with_range(0, lambda: self._source.worst_risk - best)

    @cached_property
    def rademacher(self) -> Quantity:
        """The exact Rₙ. Where signs were drawn, its limits hold on every replicate and model at once."""
        mean = self.drawn_rademacher
        if not self._random:
            return mean.within(0, self._extent)
        return self._around_draws(self._estimates.alpha() / (self._estimates.more_replicates * np.size(mean.nominal)))

    def excess_risk(self, penalty: Any) -> Quantity:
        """L(f̂_k̂) − L* under this penalty. Its limits cover every k̂ that the penalty's limits leave possible."""
        if self.k:
            raise TypeError("excess_risk chooses among the models; write @rb.claim(whole_list=True)")
        bayes = self._source.constant("bayes_risk")
        excess = self._gap(at_first_least(self.train_error + penalty, self.risk), bayes)
        return excess.with_range(0, self._source.worst_risk - bayes)

    # Operations

    def E(self, x: Any, proxy: float = np.inf) -> Quantity:
        """The mean. ``proxy`` is a sub-Gaussian variance proxy of x, if one is known."""
        if isinstance(x, Event | Ever):
            return self.P(x)
        if not (x := self._own(x)).rows:
            return x if x.estimated else x.with_range(-np.inf, np.inf)
        return law.mean(x) if (law := self._law_of(x)) else self._estimates.mean(x, float(proxy))

    def P(self, event: Any) -> Quantity:
        if isinstance(event, Ever):
            if event.chance is None:
                return _unknown((self, event))
            return self._probability(~Event(event.chance) if event.opposite else Event(event.chance), event.samples)
        if not is_event(event):
            raise TypeError("cell.P takes an event, such as x > 0.1; for the mean of a variable, write cell.E")
        if self._trial.probing and isinstance(event, Comparison) and not (event.left.columns or event.right.columns):
            return _unknown((self, event))
        if not (x := self._own(event)).rows:
            return x.with_range(0, 1)
        if x.columns:
            return stack([self.P(event[j]) for j in range(len(x))], x.columns)
        return self._probability(event)

    def _probability(self, event: Event, samples: Any = None) -> Quantity:
        law = self._law_of(x := event.quantity, samples)
        found = law.probability(event) if law else self._estimates.probability(event)
        impossible = not (x.limits[1].any() if law else x.nominal.any() or event.could_happen(surely=False))
        if impossible and not law and not event.could_happen(surely=True):
            found = Quantity(found.nominal, (0.0, 0.0), found.range, estimated=True)
        found.impossible, found.chance_of = impossible, (self, event)
        return found

    def Var(self, x: Any, proxy: float = np.inf) -> Quantity:
        if not (x := self._own(x)).rows:
            return self.E(0)
        if x.columns:
            return stack([self.Var(one, proxy) for one in x], x.columns)
        return law.variance(x) if (law := self._law_of(x)) else self._estimates.variance(x, float(proxy))

    def quantile(self, x: Any, q: Any) -> Quantity:
        """The least t with P(x ≤ t) ≥ q."""
        if isinstance(q, bool) or not isinstance(q, Real) or not 0 <= float(q) <= 1:
            raise ValueError(f"q = {q!r}; cell.quantile takes a probability from 0 to 1, such as 0.95")
        if not (x := self._own(x)).rows:
            return self.E(x)
        if x.columns:
            return stack([self.quantile(one, q) for one in x], x.columns)
        if q in (0, 1):
            return self.largest(x) if q else self.least(x)
        if self._trial.probing:
            return _unknown()
        return (self._law_of(x) or self._estimates).quantile(x, Quantity.of(q).as_written())

    def largest(self, x: Any, computed: bool = False) -> Quantity:
        """Over all samples that can occur, or only over those that were computed; and over the columns."""
        if not (x := self._own(x)).rows:
            return x.max() if x.columns else self.E(x)
        if law := self._law_of(x):
            return law.largest(x)
        found = x.largest_along(None)
        if computed:
            return found
        return Quantity(found.nominal, (found.limits[0], rounded_outwards(x, *span(x))[1]), found.range, estimated=True)

    def least(self, x: Any, computed: bool = False) -> Quantity:
        x = self._own(x)
        return -self.largest(-x if x.operation else (-x).within(-np.inf, np.inf), computed)

    # Moments, with what bounded differences say of each variable

    @cached_property
    def mean_deviation(self) -> Quantity:
        """E Sₖ. One point moves Sₖ by at most the width of the losses over n."""
        return self.E(self.deviation, proxy=self._width**2 / (4 * self._source.n)).within(0, self._extent)

    @cached_property
    def mean_rademacher(self) -> Quantity:
        """E Rₙ, which is also E R̂."""
        if (given := self._source.closed_form("mean_rademacher")) is not None:
            return given
        return self.E(self.drawn_rademacher, self._rademacher_proxy).within(0, self._extent)

    @cached_property
    def rademacher_variance(self) -> Quantity:
        """Var R̂ is Var Rₙ plus the mean variance of the draws, which is between 0 and their proxy."""
        mean = self.drawn_rademacher
        if not self._random:
            return self.Var(self.rademacher)
        total, most = self.Var(mean, self._rademacher_proxy), self._signs_proxy / self._estimates.more_draws
        noise = np.minimum(np.mean(self._samples.column(drawn, "rademacher_stderr") ** 2, axis=0), most)
        noise = Quantity(noise, (0 * noise, 0 * noise + most), (0.0, most), columns=total.columns, estimated=True)
        return (total - noise).within(0, self.most_rademacher**2 / 4)

    # Facts that claims ask about

    @property
    def samples(self) -> str:
        """Whether the samples are enumerated or simulated."""
        return "computed samples" if self._random else "all samples"

    @property
    def draws(self) -> float:
        """The number of sign draws behind ``drawn_rademacher``."""
        return self._samples.problem.draws if self._random else np.inf

    @property
    def most_rademacher(self) -> float:
        """The largest Rₙ. One point moves Rₙ by at most this over n, and one sign a draw by twice that."""
        return self._width / 2 if self.convention == "signed" else max(map(abs, self._source.span))

    @property
    def vc_constant(self) -> float:
        return self._source.vc_constant

    @property
    def unseen_mass(self) -> float:
        """The mass that every sample misses, if the models shatter the whole population."""
        return known(self._source.constant("unseen_mass"))

    @property
    def rademacher_varies(self) -> bool:
        """Without ties or fixed cuts, a family on the line sees only the order, so signed Rₙ is constant."""
        return self._source.constant("discrete")

    # The samples

    @cached_property
    def _samples(self) -> Any:
        details, parts = self._trial.details, self._parent and self._from_law("split").problem.parts
        samples = self._source.samples(details.get(parts and parts.key) or details.get(self._source.key, Detail.LOSSES))
        self._trial.sampled |= samples.detail == Detail.RANDOM
        if parts:
            parts.add(samples)
        return samples

    @cached_property
    def _parts(self) -> Parts:
        source = self._from_law("split")
        return Parts(source.problem, source.enumerate_up_to)

    def _law_of(self, x: Quantity, samples: Any = None) -> Any:
        """The probabilities of a variable's samples, or None on replicates."""
        if x.rows and x.rows.parts:
            return x.rows.parts.probabilities(x.rows)
        return None if (samples := samples or self._samples).detail == Detail.RANDOM else samples.probabilities

    def _from_law(self, name: str) -> FromLaw:
        if not isinstance(self._source, FromLaw):
            raise ValueError(f"cell.{name} needs a law and a family, and not an example in closed form")
        return self._source

    def _finite(self, name: str) -> Setting:
        return self._from_law(name).problem.setting.finite()

    @property
    def _width(self) -> float:
        return self._source.span[1] - self._source.span[0]

    @property
    def _extent(self) -> float:
        """No deviation or Rₙ is larger."""
        return 1 if self._source.is_of("classification") else np.inf

    @cached_property
    def _random(self) -> bool:
        return self._samples.detail == Detail.RANDOM

    @property
    def _estimates(self) -> Estimates:
        return self._trial.estimates

    @property
    def _signs_proxy(self) -> float:
        """A variance proxy of R̂ given the sample."""
        return self.most_rademacher**2 / (self._source.n * self.draws)

    @property
    def _rademacher_proxy(self) -> float:
        return self.most_rademacher**2 / (4 * self._source.n) + self._signs_proxy

    def _around_draws(self, alpha: float) -> Quantity:
        """Rₙ, with limits of which each errs with probability α, given the sample."""
        mean, margin = self.drawn_rademacher, limits.margin(self._signs_proxy / self._estimates.more_draws, alpha)
        if not (some := self._samples.column(drawn, "draws") > 0).any():
            return mean.within(0, self._extent)
        ends = mean.limits[0] - some * margin, mean.limits[1] + some * margin
        found = Quantity(mean.nominal, ends, mean.range, None, mean.rows, mean.columns, estimated=True)
        return found.within(0, self._extent)

    def _variable(self, own: Statistic, given: Any) -> Quantity:
        if not isinstance(own, UserStatistic):
            self._require_family()
        namesakes = self._trial.statistics.setdefault(own.name, [])
        if (copy := next((place for place, one in enumerate(namesakes) if one is given), None)) is None:
            copy = len(namesakes)
            namesakes.append(given)
        if own.symmetric and not self._random:
            self._trial.premises.symmetric[own.name] = None
        variable = self._samples.variable(own, copy)
        self._trial.premises.doubts.update(getattr(self._samples, "doubts", {}))
        return variable

    def _own(self, given: Any) -> Quantity:
        rows = (x := Quantity.of(given)).rows
        if rows and not (rows.parts is self._parts if rows.parts and not self._parent else rows is self._samples.rows):
            advice = "the cell that was split" if rows.parts else "that cell"
            raise Mismatch(f"this variable belongs to another cell; take its mean or probability with {advice}")
        return x

    def _of_the_class(self, name: str) -> Quantity:
        self._require_family()
        return self._source.constant(name)

    def _require_family(self) -> None:
        """Without one, the class is the one function whose loss is y. That is never meant of labelled points."""
        if not isinstance(self._source, FromLaw) or not isinstance(self._source.problem.setting.family, Variable):
            return
        if self._source.problem.setting.law.support > 1:
            raise ValueError(
                "the claim speaks of a class of functions on labelled points, so give a family, such as "
                "family='thresholds'; for the mean of the labels, write cell.pn @ cell.y"
            )
        self._trial.premises.has_default_class = True

    def _one_model(self, name: str) -> int:
        self._require_family()
        if self.k is None:
            raise TypeError(
                f"cell.{name} runs over the functions of one model; write cell.at(k=1).{name}, or use cell.sup"
            )
        return self.k

    def _gap(self, larger: Quantity, smaller: Quantity) -> Quantity:
        gap = larger - smaller
        if not IN_FLOATS.get():
            return gap.within(0, self._extent).zero_within_rounding()
        gap.nominal = gap.nominal * (gap.nominal > 1e-14 * abs(larger.nominal))
        return gap

    def __getattr__(self, name: str) -> Any:
        if name in built_in():
            return self._variable(own := built_in()[name], own)
        names = sorted({*built_in(), "n", "k", "convention", *(one for one in dir(Cell) if one[0] != "_")})
        raise AttributeError(f"a cell has no attribute {name!r}; {choices(name, names)}")

    def _fingerprint(self) -> Any:
        """For a statistic that holds its cell. An address would come back in a later case, with another law."""
        return (self._source.identity,)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *built_in()]

    def __repr__(self) -> str:
        return f"<cell: {self._source}>"
