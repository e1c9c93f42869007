import fcntl

import pytest

from riskbounds.support.user_files import PATHS

from project import Project


@pytest.fixture(scope="session")
def finished(tmp_path_factory, worker_id):
    """One complete run, which no test changes. Workers share it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "finished"
    folder.mkdir(exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        project = Project(folder)
        if not (project.folder / "results/artifact.zip").exists():
            project.run("artifact", "report")
    return project


@pytest.fixture
def project(finished, tmp_path):
    return Project(tmp_path, like=finished)


@pytest.fixture(autouse=True)
def no_extensions_left():
    yield
    PATHS.clear()
