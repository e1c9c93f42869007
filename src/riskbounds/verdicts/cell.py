"""What a claim may speak of: the constants and variables of one learning problem, and their means and probabilities."""

from collections.abc import Callable
from typing import Any

from riskbounds.formulas import build
from riskbounds.formulas.axes import OUTCOMES
from riskbounds.formulas.quantity import Event, Quantity
from riskbounds.samples.choosing import paths_of
from riskbounds.samples.detail import Detail
from riskbounds.samples.losses import defining
from riskbounds.samples.samples import Samples, Statistic
from riskbounds.samples.stopping import Ever
from riskbounds.selection.penalties import VC_CONSTANT
from riskbounds.statistics.catalogue import built_in
from riskbounds.statistics.learner import Learner, OfLearner, learner
from riskbounds.statistics.learners import minimiser
from riskbounds.statistics.statistic import statistic
from riskbounds.support.arrays import LARGEST_SAMPLE, as_integer
from riskbounds.support.options import choices
from riskbounds.verdicts.capacity import Capacity
from riskbounds.verdicts.cell_base import built_once
from riskbounds.verdicts.rademacher import Rademacher


class Cell(Capacity, Rademacher):
    """What a claim receives: a learning problem, seen through model k or through its whole list of models.

    A variable has a value for each sample, and then for each model if there is no k. ``E``, ``P`` and the like turn it
    into a number. Below, L is the risk, Lₙ the training error, and f̂ₖ the minimiser of Lₙ in model k.

    Attributes
    ----------
    n : int
        The sample size.
    k : int or None
        The model, counted from 1. It is None in a claim about the whole list.
    convention : str
        The form of Rₙ, "signed" or "absolute".
    train_error : variable
        Lₙ(f̂ₖ), the least training error in the model.
    risk : variable
        L(f̂ₖ), the true risk of the minimiser.
    deviation : variable
        Sₖ, the supremum of L − Lₙ over the model.
    absolute_deviation : variable
        The supremum of |L − Lₙ| over the model.
    """

    def at(self, n: int | None = None, k: int | None = None) -> "Cell":
        """Return the cell of the same law and family at the sample size ``n``, or through the model ``k``."""
        size = self._problem.n if n is None else as_integer(n, "n", 1, LARGEST_SAMPLE)
        model = self.k if k is None else as_integer(k, "k", 1)
        if (size, model) == (self._problem.n, self.k):
            return self
        if self._parent:
            raise TypeError("a part, or the points so far, cannot be seen otherwise; write cell.at(…).split or .ever")
        return self._trace.cells.get((size, model)) or Cell(self._problem.at(size, model), self._trace)

    def split(self, *sizes: int) -> list["Cell"]:
        """Return a cell of a fresh, independent sample for each of the ``sizes``.

        Their variables combine with each other, but not with those of this cell, whose E and P take the result.
        """
        if not sizes:
            raise TypeError("cell.split takes the size of each part, as in cell.split(10, 10)")
        whole = self._parent or self
        assert isinstance(whole, Cell)
        return [whole._part(as_integer(n, "the size of a part", 1, LARGEST_SAMPLE), self.k) for n in sizes]

    def _part(self, n: int, k: int | None) -> "Cell":
        """The next part. The j-th that a run asks for is the same cell at every value along a curve."""
        whole = self._problem.on_law("split")
        cells = self._trace.cells
        earlier = self._trace.asked.setdefault(self._parts.key, [])
        key = self._parts.key, len(earlier), n, k
        earlier.append(key)
        if key not in cells:
            name = f"{whole.population}, part {len(earlier)}"
            problem = whole.changed(n=n, k=k, population=name, key=key, parts=self._parts)
            cells[key] = Cell(problem, self._trace, self)
        return cells[key]

    def ever(self, event: Callable[["Cell"], Any]) -> Ever:
        """Return the event that something happens at any sample size up to n. Only ``cell.P`` takes it.

        ``event`` is a function from the cell of the points so far to an event.
        """
        trace = self._trace
        earlier = trace.asked.setdefault((self._problem.key, "ever"), [])
        key = self._problem.key, "ever", len(earlier)
        earlier.append(key)
        problem = self._problem.on_law("ever").changed(key=key, parts=None)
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
        """L*ₖ − L*, by which the least risk in the model exceeds the Bayes risk."""
        return self._gap(self.best_risk, self.bayes_risk)

    @property
    def margin(self) -> Any:
        """The least |2η − 1|, where η is P(Y = 1 | X)."""
        if not self._problem.is_of("classification"):
            raise ValueError("cell.margin is of classification with the labels 0 and 1")
        return self._handle(self._problem.constant("margin"))

    @property
    def family(self) -> str:
        """The name of the family, without its options."""
        return self._problem.family_name.partition("(")[0]

    # Over the outcomes of a finite law

    @property
    def p(self) -> Any:
        """The mass of each outcome."""
        return self._handle(self._finite("p").p)

    @property
    def q(self) -> Any:
        """The mass of each outcome under the second law, which is ``p`` if there is none."""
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
        """Return the loss on each outcome of what the learner ``given`` returns. The default is ERM."""
        return self._of_learner(given, "losses")

    def predictions_of(self, given: Any = minimiser) -> Quantity:
        """Return the prediction for each outcome of what the learner ``given`` returns. The default is ERM."""
        return self._of_learner(given, "predictions")

    def weights_of(self, given: Any = minimiser) -> Quantity:
        """Return the probability that the learner ``given`` returns each function of the model. The default is ERM."""
        return self._of_learner(given, "weights")

    def leave_one_out(self, given: Any = minimiser) -> Quantity:
        """Return the leave-one-out error of the learner ``given``. The default is ERM.

        That is the mean, over the points of the sample, of the loss there of its fit to the other points.
        """
        self._finite("leave_one_out")
        return self._variable(OfLearner(learner(given), "left_out"), given)

    def _of_learner(self, given: Any, method: str) -> Quantity:
        """The variable that this method of ``OfLearner`` makes of a learner's outputs."""
        self._one_model(f"{method}_of")
        self._finite(f"{method}_of")
        return self._variable(OfLearner(learner(given), method), given)

    # Variables

    def of(self, given: Any) -> Quantity:
        """Return the variable of the statistic ``given``, a function of a sample with or without ``rb.statistic``."""
        if isinstance(given, Learner) or not (isinstance(given, Statistic) or callable(given)):
            raise TypeError(f"cell.of takes a statistic, not {given!r:.80}; for a learner, write cell.risk_of")
        return self._variable(given if isinstance(given, Statistic) else statistic(given), given)

    def risk_of(self, given: Any = minimiser) -> Quantity:
        """Return the true risk of what the learner ``given`` returns, which is a variable. The default is ERM."""
        return self._variable(learner(given), given)

    def sup(self, function: Callable[[Quantity, Quantity], Any]) -> Quantity:
        """Return the largest value of an expression over the functions of the model, on each sample.

        ``function`` takes the risks L and the training errors Lₙ, as in ``cell.sup(lambda L, Ln: L - Ln)``.
        """
        self._require_family()
        samples = self._samples

        def of_model(k: int) -> Quantity:
            return samples.sup(lambda L, Ln: function(self._handle(L), self._handle(Ln)), k)

        return self._handle(of_model(self.k) if self.k else samples.problem.by_model(of_model))

    @property
    def L(self) -> Any:
        """The risk of each function of the model."""
        return self._handle(self._problem.risks(self._one_model("L")))

    @built_once
    def Ln(self) -> Quantity:
        """The training error of each function of the model."""
        return self._handle(self._samples.training_errors(self._one_model("Ln")))

    @built_once
    def estimation_error(self) -> Quantity:
        """L(f̂ₖ) − L*ₖ, by which the risk of ERM exceeds the least risk in the model."""
        problem = self._problem
        best = self._problem.constant("best_risk")
        return self._gap(self.risk, best).with_range(0, lambda: problem.constant("worst_risk") - best)

    def excess_risk(self, penalty: Any) -> Quantity:
        """Return L(f̂_k̂) − L*, where the model k̂ minimises the training error plus a penalty.

        ``penalty`` has an entry for each model, so the claim needs ``whole_list``. Where the penalty is known only
        within an interval, the result allows for every k̂ that remains possible.
        """
        if self.k:
            raise TypeError("excess_risk chooses among the models; write @rb.claim(whole_list=True)")
        problem = self._problem
        bayes = self._problem.constant("bayes_risk")
        chosen = self._handle(build.choice((self.train_error + penalty).node, self.risk.node))
        return self._gap(chosen, bayes).with_range(0, lambda: problem.constant("worst_risk") - bayes)

    @built_once
    def mean_deviation(self) -> Quantity:
        """E Sₖ, the mean of ``deviation``.

        One point moves Sₖ by at most the width of the losses over n, which narrows its confidence interval.
        """
        deviation = self.deviation
        proxy = self._width**2 / (4 * self._problem.n)
        return self.E(deviation, proxy).within(0, self._extent)

    # Facts that claims ask about

    @property
    def samples(self) -> str:
        """Whether the samples are enumerated or simulated."""
        return "computed samples" if self._random else "all samples"

    @property
    def vc_constant(self) -> float:
        """The C of the penalty by the VC dimension."""
        return self._problem.vc_constant or VC_CONSTANT

    @property
    def unseen_mass(self) -> Any:
        """The mass that every sample misses, if the models shatter the whole population."""
        return self._handle(self._problem.constant("unseen_mass"))

    # Shared steps, and Python's own methods

    def _of_the_class(self, name: str) -> Quantity:
        """A constant of the problem that has no meaning without a family."""
        self._require_family()
        return self._problem.constant(name)

    def _one_model(self, name: str) -> int:
        """k, for the attribute with this name, which a cell of the whole list of models refuses."""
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
            return self._built_in(name)
        if hasattr(Cell, name):
            # Python comes here when a property raises an AttributeError of its own. That is the one to show.
            return object.__getattribute__(self, name)
        public = [attribute for attribute in dir(Cell) if not attribute.startswith("_")]
        names = sorted({*built_in(), *public, "n", "k", "convention"})
        raise AttributeError(f"a cell has no attribute {name!r}; {choices(name, names)}")

    def _fingerprint(self) -> Any:
        """For a statistic that holds its cell. An address would come back in a later case, with another law."""
        return (self._problem.identity,)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *built_in()]

    def __repr__(self) -> str:
        return f"<cell: {self._problem}>"
