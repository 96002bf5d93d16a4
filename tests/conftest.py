import os
import re
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["PYTHONSAFEPATH"] = (
    "1"  # so that a subprocess imports the same Pickset, wherever pytest was started
)
# For benchmarks/ and scripts/. Last, so that an installed Pickset is found before the checkout's.
sys.path.append(str(Path(__file__).parents[1]))

SERVER_TESTS = Path(__file__).parent / "team" / "server"
MARKERS = {
    "window": "needs Qt; given to every test that uses pytest-qt's application",
    "server": "needs PostgreSQL; given to every test in tests/team/server",
    "posix": "needs signals, links, limits or file names that Windows lacks, and is skipped there",
}
NOT_BASIC = {"window", "server", "models"}
OPTIONAL_LIBRARIES = (
    "cvxpy|datasets|huggingface_hub|imagecodecs|mlcroissant|pillow_heif|psycopg|pyarrow|pycocotools|rawpy"
    "|rouge_score|spacy|sphinx|submodlib"
)
ABSENT = re.compile(
    rf"^E +\w+Error: (No module named '({OPTIONAL_LIBRARIES})[\w.]*'|DLL load failed while importing Qt\w+)",
    re.MULTILINE,
)


def pytest_addoption(parser):
    parser.addoption(
        "--basic", action="store_true", help="Leave out what needs a window, a server or a model."
    )


def pytest_configure(config):
    for name, meaning in MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")


def pytest_ignore_collect(collection_path, config):
    return (collection_path == SERVER_TESTS and config.getoption("basic")) or None


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return skip_if_library_is_absent((yield), collector)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return skip_if_library_is_absent((yield), item)


def skip_if_library_is_absent(report, node):
    """The basic tests run on a plain install too, and where Qt does not load. The full run skips nothing."""
    if report.failed and node.config.getoption("basic") and (absent := ABSENT.search(report.longreprtext)):
        report.outcome, report.longrepr = "skipped", (str(node.path), 0, absent[1])
    return report


@pytest.hookimpl(tryfirst=True)  # ahead of -m
def pytest_collection_modifyitems(config, items):
    for item in items:
        if {"qapp", "qtbot"} & set(item.fixturenames):
            item.add_marker("window")
        if item.path.is_relative_to(SERVER_TESTS):
            item.add_marker("server")
        if item.get_closest_marker("posix") and sys.platform == "win32":
            item.add_marker(pytest.mark.skip("needs POSIX"))
    if config.getoption("basic"):
        left_out = {item for item in items if NOT_BASIC & {mark.name for mark in item.iter_markers()}}
        config.hook.pytest_deselected(items=list(left_out))
        items[:] = [item for item in items if item not in left_out]


@pytest.fixture(autouse=True)
def pickset_home(tmp_path_factory, monkeypatch):
    """Keeps every test out of the user's own caches, recent list and projects."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("PICKSET_HOME", str(home))
    return home


@pytest.fixture(scope="session")
def album_file(tmp_path_factory):
    from support.projects import album_project

    with album_project(tmp_path_factory.mktemp("album") / "album.pickset") as project:
        return project.file


@pytest.fixture
def album(album_file, tmp_path):
    """A solo project over the demo album's 100 photos, with model scores and no human work."""
    from annotator.workflows.project.projects import open_project

    with open_project(str(shutil.copy(album_file, tmp_path))) as project:
        yield project


@pytest.fixture
def offline_datasets(tmp_path, monkeypatch):
    """Hugging Face's `datasets`, with a cache of its own. Offline, it also sends no download count."""
    import datasets.config  # not `datasets`, which the checkout's folder of that name would satisfy
    import huggingface_hub.constants

    for module in (datasets.config, huggingface_hub.constants):
        monkeypatch.setattr(module, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "datasets-cache")
    return datasets


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def pickset(capsys):
    """Runs the command line: `pickset("status", file).out`."""
    from annotator.cli import main

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def themed_app(qapp):
    from annotator.gui.widgets.theme import apply_theme

    apply_theme(qapp)
    return qapp


@pytest.fixture
def window(themed_app, qtbot):
    """The real window, on its start screen. `window.show_project(project, person)` opens a project."""
    from annotator.gui.shell.main_window import MainWindow
    from support.window import settle

    opened = MainWindow()
    faults = []
    opened.activity.failed.connect(lambda text: "Unexpected error" in text and faults.append(text))
    with qtbot.waitActive(opened):
        opened.show()
    yield opened
    while dialog := themed_app.activeModalWidget():
        dialog.reject()
    opened.close()
    settle()
    opened.deleteLater()
    settle()
    assert not faults
