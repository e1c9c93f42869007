"""The jobs of the hunts, and the estimate of their cost."""

from typing import Any

from riskbounds.hunts.hunt import Hunt
from riskbounds.hunts.options import HuntOptions
from riskbounds.hunts.search import USUAL_SECONDS
from riskbounds.lecture.catalogue import CLAIMS
from riskbounds.populations.config import KINDS
from riskbounds.samples.closed_form import AnyProblem
from riskbounds.samples.enumeration import surely_exact
from riskbounds.samples.problem import Problem
from riskbounds.stages.config.extensions import extension_functions
from riskbounds.stages.config.schema import Config, HuntConfig
from riskbounds.stages.planning import durations, memory
from riskbounds.stages.planning.figures import figure_job
from riskbounds.stages.planning.job import Job
from riskbounds.stages.planning.looks import Looks
from riskbounds.stages.planning.populations import NamedLaw
from riskbounds.statistics.catalogue import MODULES
from riskbounds.support import user_files
from riskbounds.support.options import Refused

_PER_NUMBER = 10
"""The fewest evaluations for each range that the config gives."""


def hunt_jobs(config: Config, extensions: list[str], megabytes: int) -> list[Job]:
    """The searches, their figures, and last the table of all. The level is split evenly among the hunts."""
    hunts = {index: hunt for index, hunt in enumerate(config.hunts) if config.runs("hunts", hunt.claim)}
    settings = {"seed": config.seed, "level": config.level / max(len(hunts), 1), "vc_constant": config.vc_constant}
    searches: dict[str, Job] = {}
    for index, hunt in hunts.items():
        try:
            if hunt.title in searches:
                raise Refused(["name"], hunt.title, "an earlier hunt is called that; give this one a name")
            searches[hunt.title] = _search(hunt, extensions, megabytes, settings)
        except Refused as error:
            raise error.under("hunts", index) from None
    table = Job("join", "hunts", {"stage": "hunts", "tables": [job.output for job in searches.values()]})
    drawn = {hunt.title for hunt in hunts.values() if hunt.figure}
    figures = [_figure(f"hunt_{name}", job, Looks(config)) for name, job in searches.items() if name in drawn]
    return [*searches.values(), *figures, table] if hunts else []


def _search(config: HuntConfig, extensions: list[str], limit: int, settings: dict[str, Any]) -> Job:
    claim, name, function = CLAIMS[config.claim], config.title, extension_functions().get(config.space or "")
    options = config.model_dump(include=set(HuntOptions.model_fields))
    hunt = Hunt(claim, HuntOptions(**options), function, **settings)
    if config.evaluations and config.evaluations < (least := _PER_NUMBER * (count := hunt.space.given_ranges)):
        allowed = f"a space of {count:,} numbers needs about {least:,} or more; raise it, or search fewer"
        raise Refused(["evaluations"], config.evaluations, allowed)
    middle, largest = (hunt.typical(share).problem for share in (0.5, 1.0))
    served = getattr(middle, "example", None)
    if served and claim.name in CLAIMS.own and claim.name not in served.claims:
        raise Refused(["example"], served.name, f"serves only {', '.join(served.claims)}")
    each = max(_seconds(one, config.replicates, hunt.scorer.problems.exact_only) for one in (middle, largest))
    seconds = config.evaluations * each if config.evaluations else USUAL_SECONDS + _PER_NUMBER * each
    seconds += _seconds(largest, config.confirm, hunt.scorer.problems.exact_only)
    if seconds > 60 * config.minutes:
        budget = f"{config.evaluations:,} evaluations" if config.evaluations else "the search"
        allowed = f"{budget} may take about {seconds / 60:,.1f} minutes in the largest cases"
        raise Refused(["minutes"], config.minutes, f"{allowed}; raise it, or narrow the space, or lower evaluations")
    if (megabytes := _megabytes(largest, config.confirm)) > limit:
        allowed = f"the largest case needs about {megabytes / 1000:,.1f} GB of memory; lower it, or narrow the space"
        raise Refused(["confirm"], config.confirm, allowed)
    imports = [claim.function.__module__, *MODULES, *([function.__module__] if function else [])]
    imports += [type(largest.pair.family).__module__] if isinstance(largest, Problem) else []
    imports += [module for module in user_files.PATHS if function or _defines(module, config.population)]
    imports += ["riskbounds.populations.table_source"] * ((config.population or {}).get("kind") == "table")
    used = [place for module, place in zip(user_files.PATHS, extensions, strict=True) if module in imports]
    arguments = {"name": name, "module": imports[0], "claim": claim.name, "options": options, "extensions": used}
    arguments |= settings | {"function": function and [function.__module__, config.space]}
    writes = [f"hunts/{name}.parquet", f"figures/hunt_{name}.csv", f"hunts/{name}.yaml"]
    return Job("hunt", f"hunts/{name}", arguments, writes, imports, megabytes=megabytes, seconds=seconds)


def _defines(module: str, population: dict[str, Any] | None) -> bool:
    return any(
        name == (population or {}).get("kind") and one.function.__module__ == module for name, one in KINDS.added()
    )


def _seconds(problem: AnyProblem, replicates: int, exact_only: bool) -> float:
    """For one case."""
    if not isinstance(problem, Problem):
        return 1e-3 + 2e-7 * problem.n
    pair = problem.pair
    if exact_only or surely_exact(problem, 2000, with_signs=True):
        return 2e-3 if pair.given else 0.02
    family, n, law = pair.family, problem.n, NamedLaw("", pair.law, [], {})
    alone, joint = law.sizes(n, with_cells=False), law.sizes(n, with_cells=True)
    draws = 0 if family.has_formula(pair.continuous) else problem.draws
    one = durations.erm_seconds(family, n, problem.models, alone, joint)
    return 0.05 + replicates * (one + durations.penalty_seconds(family, n, problem.models, alone, draws))


def _megabytes(problem: AnyProblem, replicates: int) -> int:
    if not isinstance(problem, Problem):
        return 500 + problem.n // 10_000
    pair = problem.pair
    points, levels = NamedLaw("", pair.law, [], {}).sizes(problem.n, with_cells=True)
    held = replicates * 300 * problem.models // 10**6
    return memory.job_megabytes(pair.family, problem.n, problem.models, 1, points, levels) + held


def _figure(name: str, search: Job, looks: Looks) -> Job:
    arguments = {"hunt": search.outputs[:2], "look": looks.of(name)["look"]}
    files = "figures/{}.pdf figures/{}.png pictures/{}.json"
    return figure_job(f"figures/{name}", "hunt", arguments, files, durations.drawing_seconds(2))
