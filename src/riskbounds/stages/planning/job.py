"""A job: one run of one script, with the digest of all that its result depends on."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from riskbounds.stages.planning.code import Code, imported_by, run_by
from riskbounds.support.user_files import PATHS

_NUMBERS_ONLY = ("data", "bind", "erm", "penalty", "choice", "selection", "certificate")
"""These scripts write no text, so the code that words and prints numbers does not bear on them."""


class Output(str):
    """The path of a job's file. Among the arguments of another job, it is an input of that one."""

    job: "Job"


@dataclass(eq=False)
class Job:
    """A call of ``run(output, **arguments)`` in the module ``script`` of ``riskbounds.stages``."""

    script: str
    name: str
    """That of its settings, its record and its log. Its rule builds the same from its wildcards."""
    arguments: dict[str, Any]
    writes: Sequence[str] = ()
    """Under ``results/``, in the order of the rule's outputs. By default, its name as a Parquet file."""
    imports: Iterable[str] = ()
    """Modules that the script imports by name."""
    own_arguments: dict[str, Any] = field(default_factory=dict)
    """Further ones, which do not change what other jobs take from its files."""
    sources: Sequence[str] = ()
    """The user's files that it reads."""
    megabytes: int = 500
    seconds: float = 0.1

    def __post_init__(self) -> None:
        self.outputs = [Output(f"results/{path}") for path in self.writes or [f"{self.name}.parquet"]]
        for path in self.outputs:
            path.job = self
        self.output, self.kind = self.outputs[0], self.name.partition("/")[0]
        self.inputs = list(dict.fromkeys(_outputs_in(self.arguments)))
        self.upstream = list(dict.fromkeys(path.job for path in self.inputs))
        self.settings_file, self.record = (f"results/{kind}/{self.name}.json" for kind in ("settings", "records"))

    @cached_property
    def code(self) -> Code:
        return run_by(frozenset([f"riskbounds.stages.{self.script}", *self.imports]), self.script in _NUMBERS_ONLY)

    @cached_property
    def parts(self) -> dict[str, str]:
        """A digest of each thing that the result depends on, so that a dry run can name what has changed."""
        parts = {name: digest(value) for name, value in (self.arguments | self.own_arguments).items()}
        return parts | {"the code": self.code.digest, "an input": digest([job.lineage for job in self.upstream])}

    @cached_property
    def digest(self) -> str:
        return digest([self.name, self.parts])

    @cached_property
    def lineage(self) -> str:
        """The digest as it bears on the jobs that read its files."""
        return digest({name: part for name, part in self.parts.items() if name not in self.own_arguments})

    @property
    def _needs_pandas(self) -> bool:
        """A user's code may. A claim of ours does not, nor a hunt unless it imports the reader of tables itself."""
        unused = ("riskbounds.atlas", "riskbounds.populations.table_config") * (self.script in ("verdicts", "hunt"))
        own = (imported_by(module, unused) for module in (f"riskbounds.stages.{self.script}", *self.imports))
        return bool(self.code.modules & PATHS.keys()) or any("pandas" in self.code.modules & one for one in own)

    @cached_property
    def settings(self) -> dict[str, Any]:
        """Plain data, so that neither the job's process nor a cluster's node has to plan again."""
        call = {"script": self.script, "arguments": self.arguments | self.own_arguments, "output": self.outputs}
        return json.loads(json.dumps(call)) | {
            "extensions": [path for module, path in PATHS.items() if module in self.code.modules],
            "needs_pandas": self._needs_pandas,
            "input": [*map(str, self.inputs)],
            "sources": [*self.sources],
            "megabytes": self.megabytes,
            "seconds": self.seconds,
            "record": self.record,
            "upstream": [job.record for job in self.upstream if not job.own_arguments],
            "digest": self.digest,
            "parts": self.parts,
            "code": self.code.checksums,
        }


def with_upstream(jobs: Iterable[Job]) -> list[Job]:
    """The jobs and all that they need, each after those that it waits for."""
    found: dict[Job, None] = {}

    def visit(job: Job) -> None:
        if job not in found:
            for needed in job.upstream:
                visit(needed)
            found[job] = None

    for job in jobs:
        visit(job)
    return list(found)


def digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def _outputs_in(argument: object) -> Iterator[Output]:
    if isinstance(argument, Output):
        yield argument
    elif isinstance(argument, dict | list):
        for part in argument.values() if isinstance(argument, dict) else argument:
            yield from _outputs_in(part)
