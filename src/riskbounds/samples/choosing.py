"""Which samples a problem gets: all of them in some detail, or else replicates."""

from riskbounds.samples.detail import Detail
from riskbounds.samples.enumeration import Enumeration, enumerated
from riskbounds.samples.problem import Problem
from riskbounds.samples.replicates import Replicates
from riskbounds.samples.samples import Samples
from riskbounds.samples.stopping import admit_paths, can_list_all_sizes


def samples_of(problem: Problem, detail: Detail) -> Samples:
    """In the least detail that is no less than this, and can be afforded."""
    if detail not in problem.kept:
        problem.kept[detail] = _chosen(problem, detail)
    return problem.kept[detail]


def _chosen(problem: Problem, detail: Detail) -> Samples:
    """Try this detail, then counts, and then replicates."""
    if detail == Detail.RANDOM:
        if not problem.replicates:
            raise ValueError("a learner or statistic that draws at random has no exact value; use rb.mixture")
        return Replicates(problem, range(problem.replicates))
    samples = enumerated(problem, detail)
    if samples is not None:
        return samples
    if detail == Detail.LOSSES:
        return samples_of(problem, Detail.COUNTS)
    problem.admit_replicates()
    return samples_of(problem, Detail.RANDOM)


def paths_of(problem: Problem, detail: Detail) -> Samples:
    """For ``cell.ever``, the samples at the last size. They are listed only if those of all sizes can be."""
    samples = samples_of(problem, max(detail, Detail.LOSSES if problem.k else Detail.COUNTS))
    if isinstance(samples, Enumeration) and samples.detail != Detail.ORDERED and not can_list_all_sizes(samples):
        problem.admit_replicates()
        samples = samples_of(problem, Detail.RANDOM)
    if samples.detail == Detail.RANDOM:
        admit_paths(samples)
    return samples
