import pytest

from project import Project


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """One complete run, which no test changes."""
    project = Project(tmp_path_factory.mktemp("finished"))
    project.run()
    return project


@pytest.fixture
def project(finished, tmp_path):
    return Project(tmp_path, like=finished)
