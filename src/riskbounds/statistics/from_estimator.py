"""Fit a scikit-learn estimator as a learner, with any randomness drawn from the sample's generator."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from riskbounds.support.arrays import Floats, Ints


class FromEstimator:
    """A scikit-learn estimator as a function of a sample."""

    is_defined_on_floats = True

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator
        self.__name__ = type(estimator).__name__

    def __call__(self, s: Any) -> Any:
        """A ``random_state`` that is None gets its numbers from ``s.rng``, if the fit or a prediction draws any."""
        from sklearn.base import is_regressor

        X, y = s.X, s.y
        if y.min() == y.max() and not is_regressor(self.estimator):
            return lambda X: np.full(len(X), y[0])
        unseeded = self._unseeded
        if not unseeded:
            return self._fitted(X, y)
        if unseeded != ["random_state"]:  # a part is cloned with a copy of the generator, whose draws cannot be seen
            return self._seeded(s)
        state = np.random.RandomState(0)
        fitted = self._fitted(X, y, random_state=state)
        unused = _position(np.random.RandomState(0))
        if _position(state) != unused:
            return self._seeded(s)

        def predict(Z: Any) -> Any:
            labels = fitted.predict(Z)
            if _position(state) == unused:
                return labels
            return self._seeded(s).predict(Z)

        return predict

    def _fitted(self, X: Floats, y: Ints, **parameters: Any) -> Any:
        from sklearn.base import clone

        return clone(self.estimator).set_params(**parameters).fit(X, y)

    def _seeded(self, s: Any) -> Any:
        """Fit with seeds from ``s.rng``. Labels that the fit draws are new on each replicate, and no function of x."""
        fitted = self._fitted(s.X, s.y, **{name: int(s.rng.integers(2**32)) for name in self._unseeded})
        return SimpleNamespace(predict=fitted.predict)

    @property
    def _unseeded(self) -> list[str]:
        """The names of the estimator's ``random_state`` parameters that are None, also those of its parts."""
        parameters = self.estimator.get_params()
        return [name for name, value in parameters.items() if name.split("__")[-1] == "random_state" and value is None]


def _position(state: np.random.RandomState) -> tuple[bytes, int]:
    """Return a value that changes whenever this generator draws."""
    _, words, position, *_ = state.get_state()
    return np.asarray(words).tobytes(), int(position)
