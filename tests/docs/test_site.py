"""The manual as a site: it needs no network, and Help opens it."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import sphinx

import annotator
import summarizer_core
from support.window import press

DOCS = Path(__file__).parents[2] / "docs"
LOADED_FROM_A_HOST = re.compile(r"""(?:\ssrc=|<link[^>]*\shref=|url\(|@import\s*)["']?(?:https?:)?//""")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", sphinx.__name__, "-q", DOCS, folder], check=True)
    return folder


def test_it_loads_nothing_from_other_hosts(site):
    files = [*site.rglob("*.html"), *site.rglob("*.css")]
    assert len(files) > len(list(DOCS.rglob("*.md")))
    assert [each.name for each in files if LOADED_FROM_A_HOST.search(each.read_text("utf-8"))] == []


@pytest.mark.parametrize("package", [annotator, summarizer_core])
def test_the_reference_has_every_public_class_and_function(site, package):
    page = (site / "api" / f"{package.__name__}.html").read_text("utf-8")
    public = {
        name for name in package.__all__ if type(getattr(package, name)).__module__ in {"builtins", "abc"}
    }
    described = set(re.findall(rf'id="{package.__name__}\.(\w+)"', page))
    assert {name for name in public if callable(getattr(package, name))} <= described


def test_help_opens_it_or_says_why_not(window, site, monkeypatch):
    opened = []
    # append returns None, as if opening had failed
    monkeypatch.setattr("PySide6.QtGui.QDesktopServices.openUrl", opened.append)
    monkeypatch.setattr("annotator.gui.shell.help_dialogs.MANUAL", site / "index.html")
    press("Shift+F1")
    assert [Path(each.toLocalFile()) for each in opened] == [site / "index.html"]
    assert "No web browser" in window.footer.error.text()
