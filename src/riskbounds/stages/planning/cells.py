"""A cell is one family on one population at one sample size. It is checked here, and its cost is estimated."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from riskbounds.families.finite import Variable
from riskbounds.samples.enumeration import surely_exact
from riskbounds.samples.family_on_law import FamilyOnLaw
from riskbounds.samples.problem import Problem
from riskbounds.selection.base import Circumstances
from riskbounds.stages.config.schema import Config, Experiment, Study
from riskbounds.stages.planning import durations, memory
from riskbounds.stages.planning.job import Job, Output, digest
from riskbounds.stages.planning.populations import NamedLaw, load_law
from riskbounds.stages.storage.models import family_modules, family_recipe
from riskbounds.support.options import Refused
from riskbounds.support.user_files import blame

_MOST_BATCHES = 10_000


class Pair:
    """A family on a population. Its cells share their jobs and their files."""

    def __init__(self, law: NamedLaw, experiment: Experiment, seed: int, taken: list[str]) -> None:
        self.law, self.family, self.bind_n, self._seed = law, experiment.family, experiment.bind_n, seed
        self.key = {"population": law.name, "family": str(self.family)}
        self.modules = law.module, *family_modules(self.family)
        self.on_law = FamilyOnLaw(law.population, self.family)
        self.learns = not isinstance(self.family, Variable)
        """Whether there is anything to fit."""
        self.cells: dict[int, PlannedCell] = {}
        self.unbound = family_recipe(self.family)
        words = re.sub(r"[^\w.-]+", "-", str(self.family), flags=re.ASCII).strip("-.")
        self.name = f"{law.name}/{words}"
        if len(words) > 100 or self.name.lower() in map(str.lower, taken):
            self.name = f"{law.name}/{words[:100]}-{digest(str(self.family))[:6]}"

    @cached_property
    def recipe(self) -> dict[str, Any]:
        """What ``storage.models`` needs to rebuild the family, with the file that binds it if it needs one."""
        if not self.family.unbound:
            return self.unbound
        rows = {"law": self.law.recipe, "population": self.law.name, "n": self.bind_n, "seed": self._seed}
        bind = Job("bind", f"bind/{self.name}", rows | {"family": self.unbound}, imports=self.modules)
        bind.megabytes = max(cell.megabytes for cell in self.cells.values())
        return self.unbound | {"bound": bind.output}


class PlannedCell:
    """Raises ``Refused``, with a key within the experiment, if the cell cannot run in ``limit`` megabytes."""

    def __init__(self, config: Config, experiment: Experiment, pair: Pair, n: int, limit: int) -> None:
        self.pair, self.law, self.family, self.n = pair, pair.law, pair.family, n
        self.key, self.binary = pair.key | {"n": n}, pair.on_law.binary
        self.shown = n == (experiment.show_n or max(experiment.n))
        self._alone, self._joint = (self.law.sizes(n, with_cells) for with_cells in (False, True))
        self.models = self.family.models(self._alone[0])
        self.effort = _effort(config, experiment)
        self.replicates, self.draws, self.absolute = self.effort.values()
        self.rules = experiment.rules if isinstance(experiment, Study) else []
        self._most_samples = config.enumerate_up_to
        self._check_family(self.draws * (1 + self.absolute))
        self._check_rules()
        self.megabytes = self._check_memory(limit)
        self.tabulated = isinstance(experiment, Study) and pair.learns
        """Whether the stages run on it. A cell that only a check names needs them if it is judged on replicates."""
        self.deltas: list[float] = []
        """Those at which it needs certificates."""
        self.files: dict[str, list[Output]] = {}
        """By stage, those that hold its rows, once ``planning.tables`` has made the jobs."""

    def seconds(self, stage: str) -> float:
        """For one replicate."""
        family, n, alone = self.family, self.n, self._alone
        formula = family.has_formula(self.law.population.support == np.inf)
        solves = 2 * self.draws if self.absolute else 0 if formula else self.draws
        return {
            "erm": durations.erm_seconds(family, n, self.models, alone, self._joint),
            "penalty": durations.penalty_seconds(family, n, self.models, alone, solves),
            "choice": durations.choice_seconds(family, n, alone, [rule.solves for rule in self.rules]),
            "certificate": durations.certificate_seconds(family, n, alone, self._joint[0]),
        }[stage]

    @cached_property
    def surely_exact(self) -> dict[bool, bool]:
        """Without the samples' signs, and with them. What a class will be bound to is not known yet."""
        if self.family.unbound and self.law.population.support == np.inf:
            return {False: False, True: False}
        problem = Problem(self.pair.on_law, self.n, None)
        return {signs: surely_exact(problem, self._most_samples, signs) for signs in (False, True)}

    def _check_family(self, draws: int) -> None:
        population = self.law.population
        try:
            if population.support == np.inf and not self.family.unbound:
                self.family.cuts()
            if self.binary:
                self.family.points(population.partition().X)
            else:
                self.pair.on_law.admit()
            self.family.admit(*self._joint, 1, "the exact risks over the population")
            self.family.admit(*self._alone, draws)
        except Refused as error:
            raise (error if error.key[0] == "family" else error.under("family")) from None
        except Exception as error:
            if not (cause := blame(error) or (isinstance(error, ValueError) and str(error))):
                raise
            raise Refused(["family"], self.family.name, f"does not fit {self.law.name}: {cause}") from None

    def _check_rules(self) -> None:
        for i, rule in enumerate(self.rules):
            if not self.binary:
                raise Refused(["rules", i], str(rule), "rules are compared only in classification into 0 and 1")
            try:
                rule.check(Circumstances(self.family, self.n, len(self.law.features)))
                self.family.admit(*self._alone, rule.solves, f"the rule {rule}")
            except Refused as error:
                raise Refused(["rules", i], str(rule), error.allowed) from None

    def _check_memory(self, limit: int) -> int:
        megabytes = memory.job_megabytes(self.family, self.n, self.models, self.replicates, *self._joint)
        if megabytes > limit:
            allowed = (
                f"with {self.models:,} models and {self.replicates:,} replicates this needs about "
                f"{megabytes / 1000:,.2f} GB of memory, and {limit / 1000:,.2f} GB is allowed; "
                "lower one of the three, or set memory_gb for a larger machine"
            )
            raise Refused(["n"], self.n, allowed)
        if self.family.unbound:
            megabytes = max(megabytes, memory.job_megabytes(self.family, self.pair.bind_n, 1, 1, 0, self._joint[1]))
            if megabytes > limit:
                allowed = f"needs about {megabytes / 1000:,.2f} GB of memory, and {limit / 1000:,.2f} GB is allowed"
                raise Refused(["bind_n"], self.pair.bind_n, allowed)
        return megabytes


class Cells:
    """The cells of a run. Experiments and checks that name the same one share it, so they must agree about it."""

    def __init__(self, config: Config, megabytes: int) -> None:
        self._config, self.megabytes = config, megabytes
        self.laws: dict[str, NamedLaw] = {}
        self.pairs: dict[tuple[str, str], Pair] = {}
        self.batch: dict[str, int] = {}
        """For each population, the least number of replicates to a job that an experiment asks for."""

    def __iter__(self) -> Iterator[PlannedCell]:
        return (pair.cells[n] for pair in self.pairs.values() for n in sorted(pair.cells))

    def law(self, name: str) -> NamedLaw:
        if name not in self.laws:
            self.laws[name] = load_law(name, self._config.definition(name))
        return self.laws[name]

    def of(self, experiment: Experiment, *key: str | int) -> list[PlannedCell]:
        """``key`` is the experiment's place in the config, for a refusal."""
        law, name = self.law(experiment.population), experiment.population
        if experiment.setting not in self.pairs:
            taken = [pair.name for pair in self.pairs.values()]
            self.pairs[experiment.setting] = Pair(law, experiment, self._config.seed, taken)
        batch = experiment.batch or self._config.batch
        self.batch[name] = min(batch, self.batch.get(name, batch))
        try:
            return [self._cell(experiment, self.pairs[experiment.setting], n) for n in sorted(experiment.n)]
        except Refused as error:
            raise error.under(*key) from None

    def _cell(self, experiment: Experiment, pair: Pair, n: int) -> PlannedCell:
        earlier, name = f"as earlier for {pair.family} on {pair.law.name}", pair.law.name
        if pair.bind_n != experiment.bind_n:
            raise Refused(["bind_n"], experiment.bind_n, f"must be {pair.bind_n}, {earlier}")
        if n not in pair.cells:
            pair.cells[n] = PlannedCell(self._config, experiment, pair, n, self.megabytes)
        for key, value in _effort(self._config, experiment).items():
            if value != pair.cells[n].effort[key]:
                raise Refused([key], value, f"must be {pair.cells[n].effort[key]}, {earlier} at n = {n}")
        if (most := max(cell.replicates for cell in self if cell.law is pair.law)) > _MOST_BATCHES * self.batch[name]:
            allowed = f"with batch = {self.batch[name]:,}, {name} would have more than {_MOST_BATCHES:,} batches"
            raise Refused(["replicates"], most, allowed)
        return pair.cells[n]


def _effort(config: Config, experiment: Experiment) -> dict[str, Any]:
    own = {key: getattr(experiment, key) for key in ("replicates", "draws", "absolute")}
    return {key: getattr(config, key) if value is None else value for key, value in own.items()}
