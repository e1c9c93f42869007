"""``rb.law``, and a law from whatever stands for one."""

from copy import copy
from functools import cache
from typing import Any

from pydantic import ValidationError

from riskbounds.populations.base import Law
from riskbounds.populations.config import parse_population
from riskbounds.populations.maker import Maker
from riskbounds.support.options import Refused, choices, refusal
from riskbounds.support.sources import project


def law(kind: str, /, name: str | None = None, **options: Any) -> Law:
    """Make a law of the data (X, Y), whose risks are known exactly.

    Parameters
    ----------
    kind : str
        The kind of law, which decides what options it takes.

        - ``"outcomes"`` is any finite list of examples. ``y`` has their values or labels, ``x`` their points, and
          ``mass`` their weights, which are equal by default. ``test_mass`` gives a second law, ``cell.q``.
        - ``"points"`` has X on 0, 1, 2, … with the weights ``mass``. ``eta`` lists P(Y = 1 | X) at each point.
        - ``"line"`` has X uniform on [0, 1], cut at ``breaks`` or into so many equal ``pieces``. The pieces have the
          ``labels`` 0, 1, 0, … by default, each flipped with the probability ``noise``. In their place, ``eta`` may
          give P(Y = 1 | X) as a function of x. With ``atoms``, X is uniform on that many points.
        - ``"checkerboard"`` has X uniform on a lattice in the plane, with ``side`` points and ``squares`` squares along
          each axis, and labels that are flipped with the probability ``noise``.
        - ``"cloud"`` has X uniform on so many ``points`` with so many ``features``. The label is 1 where the first two
          features exceed ⅓, and is flipped with the probability ``noise``.
        - ``"table"`` draws the rows of the file at ``path``, whose column ``target`` has the labels.
    name : str, optional
        The name under which results show the law. The default is the kind. It enters the seeds of simulated samples, so
        two laws with different names get independent ones.
    **options
        The options of the kind, which are also the keys of a population in the config.

    Returns
    -------
    Law
        A law to pass as ``population``. ``sample(n, seed)`` draws X and y. With the labels 0 and 1 it also has
        ``bayes_risk``, ``margin``, and the exact ``risk(classifier)``.

    Examples
    --------
    >>> import riskbounds as rb
    >>> rb.law("line", pieces=5, noise=0.1)
    <law 'line' on [0, 1], with Bayes risk 0.1>
    >>> law = rb.law("points", eta=[0.2, 0.9], mass=[3, 1])
    >>> round(law.risk(lambda X: X[:, 0] > 0), 6)
    0.175
    """
    try:
        new_law = parse_population(options | {"kind": kind}).law()
    except ValidationError as error:
        raise refusal(error) from None
    new_law.name = kind if name is None else str(name)
    return new_law


def as_law(given: Any) -> Law:
    """From a law, its mapping, a function under ``rb.population``, or a name from the default config."""
    if isinstance(given, Law):
        return given
    if isinstance(given, Maker):
        return given()
    if isinstance(given, dict):
        options = dict(given)
        return law(options.pop("kind", None), **options)
    if not isinstance(given, str):
        raise Refused(["population"], given, "must come from rb.law, or be a mapping with the key kind")
    named = default_populations()
    if given not in named:
        raise Refused(["population"], given, f"unknown population; {choices(given, named)}")
    return as_law(named[given] | {"name": given})


@cache
def default_populations() -> dict[str, Any]:
    """The populations of the default config, by name."""
    import yaml

    return copy(yaml.safe_load((project() / "config/config.yaml").read_bytes())["populations"])
