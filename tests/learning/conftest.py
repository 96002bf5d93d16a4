import shutil

import pytest

from annotator.workflows.project.projects import open_project
from support.learning import add_gold, split_album


@pytest.fixture(scope="session")
def golden_file(tmp_path_factory):
    with split_album(tmp_path_factory.mktemp("golden")) as project:
        add_gold(project)
        return project.file


@pytest.fixture
def golden(golden_file, tmp_path):
    """Three collections, with gold in every mode."""
    with open_project(str(shutil.copy(golden_file, tmp_path))) as project:
        yield project
