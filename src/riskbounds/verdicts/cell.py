"""What a claim may speak of: the constants and variables of one learning problem, and their means and probabilities."""

from collections.abc import Callable
from functools import wraps
from numbers import Real
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from riskbounds.families.finite import Variable
from riskbounds.formulas import build, leaves, means
from riskbounds.formulas.axes import OUTCOMES, Mismatch
from riskbounds.formulas.nodes import Node
from riskbounds.formulas.operations import Span
from riskbounds.formulas.quantity import Event, Quantity, as_node, is_event
from riskbounds.formulas.selecting import take_columns
from riskbounds.samples.choosing import paths_of, samples_of
from riskbounds.samples.closed_form import AnyProblem, ClosedForm
from riskbounds.samples.detail import Detail
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.samples.losses import defining
from riskbounds.samples.parts import Parts
from riskbounds.samples.problem import Problem
from riskbounds.samples.samples import Samples, Statistic
from riskbounds.samples.stopping import Ever
from riskbounds.selection.penalties import VC_CONSTANT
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
from riskbounds.verdicts.trace import Trace


class ChanceOf(NamedTuple):
    """What a probability is of."""

    cell: "Cell"
    event: Event


def _built_once(build_formula: Callable[["Cell"], Quantity]) -> Any:
    """A property whose formula is kept. Each use gets its own handle, since a claim may change a list in place."""

    @wraps(build_formula)
    def handle(cell: "Cell") -> Quantity:
        if build_formula not in cell._formulas:
            cell._formulas[build_formula] = build_formula(cell).node
        return cell._handle(cell._formulas[build_formula])

    return property(handle)


class Cell(Capacity):
    """A learning problem, seen through model k or, without k, through its whole list of models.

    A variable has a value for each sample, and then for each model if there is no k.
    """

    def __init__(
        self, problem: AnyProblem, trace: Trace, parent: "Cell | None" = None, samples: Samples | None = None
    ) -> None:
        """``parent`` is the cell that it is a part or a beginning of. A beginning is given its ``samples``."""
        self._problem = problem
        self._trace = trace
        self._parent = parent
        self._answers = trace.answers
        self.n = self._handle(problem.n)
        self.k = problem.k
        self.convention = problem.convention
        self._formulas: dict[Any, Node] = {}
        self._means: WeakValueDictionary[Node, Node] = WeakValueDictionary()
        if samples is not None:
            self._samples = samples
        if parent is None:
            trace.cells[problem.key] = self

    def at(self, n: int | None = None, k: int | None = None) -> "Cell":
        """The same law and family at another sample size, or through another model."""
        size = self._problem.n if n is None else as_integer(n, "n", 1, LARGEST_SAMPLE)
        model = self.k if k is None else as_integer(k, "k", 1)
        if (size, model) == (self._problem.n, self.k):
            return self
        if self._parent:
            raise TypeError("a part, or the points so far, cannot be seen otherwise; write cell.at(…).split or .ever")
        return self._trace.cells.get((size, model)) or Cell(self._problem.at(size, model), self._trace)

    def split(self, *sizes: int) -> list["Cell"]:
        """Cells of fresh, independent samples. Their variables combine, and this cell's E and P take the result."""
        if not sizes:
            raise TypeError("cell.split takes the size of each part, as in cell.split(10, 10)")
        whole = self._parent or self
        return [whole._part(as_integer(n, "the size of a part", 1, LARGEST_SAMPLE), self.k) for n in sizes]

    def _part(self, n: int, k: int | None) -> "Cell":
        whole = self._on_law("split")
        cells = self._trace.cells
        earlier = self._trace.asked.setdefault(self._parts.key, [])
        key = self._parts.key, len(earlier), n, k
        earlier.append(key)
        if key not in cells:
            name = f"{whole.population}, part {len(earlier)}"
            cells[key] = Cell(whole.changed(n=n, k=k, population=name, key=key, parts=self._parts), self._trace, self)
        return cells[key]

    def ever(self, event: Callable[["Cell"], Any]) -> Ever:
        """For cell.P: that the event happens at some size up to n. The function gets the cell of the points so far."""
        trace = self._trace
        earlier = trace.asked.setdefault((self._problem.key, "ever"), [])
        key = self._problem.key, "ever", len(earlier)
        earlier.append(key)
        problem = self._on_law("ever").changed(key=key, parts=None)
        last = paths_of(problem, trace.details.get(key, Detail.LOSSES))
        problem.forget()
        trace.sampled |= last.detail == Detail.RANDOM

        def event_on(samples: Samples) -> Any:
            return event(Cell(samples.problem, trace, self._parent or self, samples))

        return Ever(Event(trace.follow(event_on, last), self._answers), last.chances)

    # Constants. Each is handed out afresh, since a claim may change a list in place

    @property
    def best_risk(self) -> Any:
        """L*ₖ, the least risk in the model."""
        return self._handle(self._of_the_class("best_risk"))

    @property
    def bayes_risk(self) -> Any:
        """L*, the least risk of any function."""
        return self._handle(self._of_the_class("bayes_risk"))

    @property
    def approximation_error(self) -> Any:
        """L*ₖ − L*."""
        return self._gap(self.best_risk, self.bayes_risk)

    @property
    def margin(self) -> Any:
        """The least |2η − 1|."""
        if not self._problem.is_of("classification"):
            raise ValueError("cell.margin is of classification with the labels 0 and 1")
        return self._handle(self._problem.constant("margin"))

    @property
    def family(self) -> str:
        """Its name, without its options."""
        return self._problem.family_name.partition("(")[0]

    # Over the outcomes of a finite law

    @property
    def p(self) -> Any:
        """The mass of each outcome."""
        return self._handle(self._finite("p").p)

    @property
    def q(self) -> Any:
        """The second law, or else the first."""
        return self._handle(self._finite("q").q)

    @property
    def x(self) -> Any:
        """The point of each outcome. With several features it is a plain array, with a row for each outcome."""
        outcomes = self._finite("x").outcomes
        X = outcomes.X[outcomes.point]
        if X.shape[1] == 1:
            return self._handle(defining(X[:, 0], OUTCOMES))
        return X

    @property
    def y(self) -> Any:
        """The value or label of each outcome."""
        return self._handle(self._finite("y").labels)

    @property
    def loss(self) -> Any:
        """The loss of each function of the model on each outcome."""
        return self._handle(self._finite("loss").loss(self._one_model("loss")))

    @property
    def predictions(self) -> Any:
        """The prediction of each function of the model for each outcome."""
        return self._handle(self._finite("predictions").predictions(self._one_model("predictions")))

    @property
    def pn(self) -> Quantity:
        """The sample's share of each outcome."""
        self._finite("pn")
        return self._handle(self._samples.shares)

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
        self._one_model(f"{method}_of")
        self._finite(f"{method}_of")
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

        def of_model(k: int) -> Quantity:
            return samples.sup(lambda L, Ln: function(self._handle(L), self._handle(Ln)), k)

        return self._handle(of_model(self.k) if self.k else samples.problem.by_model(of_model))

    @property
    def L(self) -> Any:
        """The risk of each function of the model."""
        return self._handle(self._problem.risks(self._one_model("L")))

    @_built_once
    def Ln(self) -> Quantity:
        """The training error of each function of the model."""
        return self._handle(self._samples.training_errors(self._one_model("Ln")))

    @_built_once
    def estimation_error(self) -> Quantity:
        """L(f̂ₖ) − L*ₖ."""
        problem = self._problem
        best = self._problem.constant("best_risk")
        return self._gap(self.risk, best).with_range(0, lambda: problem.constant("worst_risk") - best)

    @_built_once
    def rademacher(self) -> Quantity:
        """The exact Rₙ. Where signs were drawn, its limits hold on every replicate and model at once."""
        mean = self.drawn_rademacher
        estimates = self._trace.estimates
        if not self._random:
            return mean.within(0, self._extent)
        return self._around_draws(estimates.alpha() / (estimates.more_replicates * mean.node.size))

    def excess_risk(self, penalty: Any) -> Quantity:
        """L(f̂_k̂) − L* under this penalty. Its limits cover every k̂ that the penalty's limits leave possible."""
        if self.k:
            raise TypeError("excess_risk chooses among the models; write @rb.claim(whole_list=True)")
        problem = self._problem
        bayes = self._problem.constant("bayes_risk")
        chosen = self._handle(build.choice((self.train_error + penalty).node, self.risk.node))
        return self._gap(chosen, bayes).with_range(0, lambda: problem.constant("worst_risk") - bayes)

    # Operations

    def E(self, x: Any, proxy: float = np.inf) -> Quantity:
        """The mean. ``proxy`` is a sub-Gaussian variance proxy of x, if one is known."""
        if isinstance(x, Event | Ever):
            return self.P(x)
        variable = self._own(x)
        if not variable.rows:
            return self._handle(variable if variable.is_estimated else means.of_constant(variable))
        chances = self._chances_of(variable)
        if chances is None:
            return self._handle(self._trace.estimates.mean(variable, float(proxy)))
        return self._handle(self._mean(variable, chances))

    def _mean(self, variable: Node, chances: Node) -> Node:
        """Asked for twice it is one node, and so is known to equal itself."""
        return self._means.get(variable) or self._means.setdefault(variable, means.mean(variable, chances))

    def P(self, event: Any) -> Quantity:
        """The probability of an event."""
        if isinstance(event, Ever):
            return self._probability(event.chance, event.chances)
        if not is_event(event):
            raise TypeError("cell.P takes an event, such as x > 0.1; for the mean of a variable, write cell.E")
        indicator = self._own(event)
        if not indicator.rows:
            return self._handle(means.of_constant(indicator, 0, 1))
        if indicator.columns:
            return self._by_column(indicator, lambda column: self.P(Event(column.node)))
        return self._probability(event, self._chances_of(indicator))

    def _probability(self, event: Event, chances: Node | None) -> Quantity:
        if chances is None:
            probability = self._handle(self._trace.estimates.probability(event.node))
        else:
            probability = self._handle(means.probability(event.node, chances))
        probability.chance_of = ChanceOf(self, event)
        return probability

    def Var(self, x: Any, proxy: float = np.inf) -> Quantity:
        """The variance."""
        variable = self._own(x)
        if not variable.rows:
            return self.E(0)
        if variable.columns:
            return self._by_column(variable, lambda column: self.Var(column, proxy))
        chances = self._chances_of(variable)
        if chances is None:
            return self._handle(self._trace.estimates.variance(variable, float(proxy)))
        return self._handle(means.variance(variable, self._mean(variable, chances)))

    def quantile(self, x: Any, q: Any) -> Quantity:
        """The least t with P(x ≤ t) ≥ q."""
        is_number = not np.ndim(q) and isinstance(q, Real) and not isinstance(q, bool) and as_node(q).is_constant
        level = self._answers.law.rough.value(as_node(q)) if is_number else np.nan
        if not 0 <= level <= 1:
            raise ValueError(f"q = {q!r}; cell.quantile takes a probability from 0 to 1, such as 0.95")
        variable = self._own(x)
        if not variable.rows:
            return self.E(x)
        if variable.columns:
            return self._by_column(variable, lambda column: self.quantile(column, q))
        if level in (0, 1) and q == int(level):
            return self.largest(x) if level else self.least(x)
        if isinstance(self._problem, ClosedForm) and "quantile" in self._problem.known:
            return self._handle(self._problem.known["quantile"](variable, float(level)))
        chances = self._chances_of(variable)
        if chances is None:
            return self._handle(self._trace.estimates.quantile(variable, as_node(q)))
        return self._handle(means.quantile(variable, chances, as_node(q)))

    def largest(self, x: Any, computed: bool = False) -> Quantity:
        """Over all samples that can occur, or only over those that were computed; and over the columns."""
        variable = self._own(x)
        if not variable.rows:
            return self.E(self._handle(variable).max() if variable.columns else x)
        chances = self._chances_of(variable)
        if chances is None and not computed:
            return self._handle(self._trace.estimates.largest(variable))
        return self._handle(means.largest(variable, chances))

    def least(self, x: Any, computed: bool = False) -> Quantity:
        """The same for the least value."""
        return -self.largest(-Quantity(self._own(x)), computed)

    def _by_column(self, x: Node, function: Callable[[Quantity], Quantity]) -> Quantity:
        assert x.columns
        results = [function(self._handle(take_columns(x, j, None))) for j in range(x.shape[1])]
        return self._handle(build.stack([result.node for result in results], x.columns))

    # Moments, with what bounded differences say of each variable

    @_built_once
    def mean_deviation(self) -> Quantity:
        """E Sₖ. One point moves Sₖ by at most the width of the losses over n."""
        return self.E(self.deviation, proxy=self._width**2 / (4 * self._problem.n)).within(0, self._extent)

    @_built_once
    def mean_rademacher(self) -> Quantity:
        """E Rₙ, which is also E R̂."""
        if isinstance(self._problem, ClosedForm) and "mean_rademacher" in self._problem.known:
            return self._handle(self._problem.constant("mean_rademacher"))
        return self.E(self.drawn_rademacher, self._rademacher_proxy).within(0, self._extent)

    @_built_once
    def rademacher_variance(self) -> Quantity:
        """Var R̂ is Var Rₙ plus the mean variance of the draws, which is between 0 and their proxy."""
        mean = self.drawn_rademacher
        if not self._random:
            return self.Var(self.rademacher)
        total = self.Var(mean, self._rademacher_proxy)
        most = self._signs_proxy / self._trace.estimates.more_draws
        stderr = self._samples.column(drawn, "rademacher_stderr")
        noise = np.minimum(np.mean(stderr**2, axis=0), most)
        of_draws = leaves.interval(noise, (0.0, most), (0.0, most), total.node.columns)
        return (total - Quantity(of_draws)).within(0, self.most_rademacher**2 / 4)

    # Facts that claims ask about

    @property
    def samples(self) -> str:
        """Whether the samples are enumerated or simulated."""
        return "computed samples" if self._random else "all samples"

    @property
    def draws(self) -> float:
        """The number of sign draws behind ``drawn_rademacher``."""
        return self._problem.draws if self._random else np.inf

    @property
    def most_rademacher(self) -> float:
        """The largest Rₙ. One point moves Rₙ by at most this over n, and one sign a draw by twice that."""
        if self.convention == "signed":
            return self._width / 2
        return max(map(abs, self._problem.constant("span")))

    @property
    def vc_constant(self) -> float:
        """The C of the penalty by the VC dimension."""
        return self._problem.vc_constant or VC_CONSTANT

    @property
    def unseen_mass(self) -> Any:
        """The mass that every sample misses, if the models shatter the whole population."""
        return self._handle(self._problem.constant("unseen_mass"))

    @property
    def rademacher_varies(self) -> bool:
        """Without ties or fixed cuts, a family on the line sees only the order, so signed Rₙ is constant."""
        return self._problem.constant("discrete")

    # The samples

    @cached_property
    def _samples(self) -> Any:
        problem = self._problem
        details = self._trace.details
        if isinstance(problem, ClosedForm):
            return problem
        of_all_parts = details.get(problem.parts.key) if problem.parts else None
        samples = samples_of(problem, of_all_parts or details.get(problem.key, Detail.LOSSES))
        self._trace.sampled |= samples.detail == Detail.RANDOM
        if problem.parts:
            problem.parts.add(samples)
            problem.forget()  # the samples of a part serve one run only
        return samples

    @cached_property
    def _parts(self) -> Parts:
        return Parts(self._on_law("split"))

    def _chances_of(self, variable: Node) -> Node | None:
        """The probabilities of its samples, or None on replicates."""
        assert variable.rows
        parts = variable.rows.parts
        return parts.chances(variable.rows) if parts else self._samples.chances

    def _on_law(self, name: str) -> Problem:
        if isinstance(self._problem, ClosedForm):
            raise ValueError(f"cell.{name} needs a law and a family, and not an example in closed form")
        return self._problem

    def _finite(self, name: str) -> FamilyOnLaw:
        return self._on_law(name).pair.finite()

    @property
    def _width(self) -> float:
        low, high = self._problem.constant("span")
        return high - low

    @property
    def _extent(self) -> float:
        """No deviation or Rₙ is larger."""
        return 1 if self._problem.is_of("classification") else np.inf

    @property
    def _random(self) -> bool:
        return self._samples.detail == Detail.RANDOM

    @property
    def _signs_proxy(self) -> float:
        """A variance proxy of R̂ given the sample."""
        return self.most_rademacher**2 / (self._problem.n * self.draws)

    @property
    def _rademacher_proxy(self) -> float:
        return self.most_rademacher**2 / (4 * self._problem.n) + self._signs_proxy

    def _around_draws(self, alpha: float) -> Quantity:
        """Rₙ, with limits of which each errs with probability α, given the sample."""
        mean = self.drawn_rademacher
        law = self._answers.law
        has_draws = self._samples.column(drawn, "draws") > 0
        if not has_draws.any():
            return mean.within(0, self._extent)
        x = mean.node
        margin = limits.margin(self._signs_proxy / self._trace.estimates.more_draws, alpha)

        def limits_around() -> Span:
            low, high = law.limits(x)
            return low - has_draws * margin, high + has_draws * margin

        def widened() -> Node:
            return leaves.table(law.value(x), limits_around, law.ranges(x), None, x.rows, x.columns)

        return self._handle(leaves.estimate(widened, [x], like=x)).within(0, self._extent)

    def _variable(self, statistic: Statistic, given: Any) -> Quantity:
        """``given`` is what the user has passed for it. Different ones of one name get independent random numbers."""
        if not isinstance(statistic, UserStatistic):
            self._require_family()
        namesakes = self._trace.asked.setdefault(statistic.name, [])
        premises = self._trace.premises
        if not any(other is given for other in namesakes):
            namesakes.append(given)
        copy = next(place for place, other in enumerate(namesakes) if other is given)
        if statistic.symmetric and not self._random:
            premises.symmetric[statistic.name] = None
        with self._answers.calling(statistic.name):
            variable = self._samples.variable(statistic, copy)
        premises.doubts.update(self._samples.doubts)
        return self._handle(variable)

    def _own(self, given: Any) -> Node:
        """The node of what E, P and the like have been given."""
        x = as_node(given)
        if x.rows is None:
            return x
        is_of_its_parts = x.rows.parts and not self._parent
        if not (x.rows.parts is self._parts if is_of_its_parts else x.rows is self._samples.rows):
            advice = "the cell that was split" if x.rows.parts else "that cell"
            raise Mismatch(f"this variable belongs to another cell; take its mean or probability with {advice}")
        return x

    def _of_the_class(self, name: str) -> Quantity:
        self._require_family()
        return self._problem.constant(name)

    def _require_family(self) -> None:
        """Without one, the class is the one function whose loss is y. That is never meant of labelled points."""
        problem = self._problem
        if isinstance(problem, ClosedForm) or not isinstance(problem.pair.family, Variable):
            return
        if problem.pair.law.support > 1:
            raise ValueError(
                "the claim speaks of a class of functions on labelled points, so give a family, such as "
                "family='thresholds'; for the mean of the labels, write cell.pn @ cell.y"
            )
        self._trace.premises.has_default_class = True

    def _one_model(self, name: str) -> int:
        self._require_family()
        if self.k is None:
            raise TypeError(
                f"cell.{name} runs over the functions of one model; write cell.at(k=1).{name}, or use cell.sup"
            )
        return self.k

    def _gap(self, larger: Quantity, smaller: Quantity) -> Quantity:
        """A difference of risks that is known not to be negative."""
        difference = build.apply("subtract", larger.node, smaller.node)
        return self._handle(build.bounded(difference, 0, self._extent, narrows=True, snaps=True))

    def __getattr__(self, name: str) -> Any:
        if name in built_in():
            return self._variable(built_in()[name], built_in()[name])
        names = sorted({*built_in(), "n", "k", "convention", *(public for public in dir(Cell) if public[0] != "_")})
        raise AttributeError(f"a cell has no attribute {name!r}; {choices(name, names)}")

    def _fingerprint(self) -> Any:
        """For a statistic that holds its cell. An address would come back in a later case, with another law."""
        return (self._problem.identity,)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *built_in()]

    def __repr__(self) -> str:
        return f"<cell: {self._problem}>"
