import re
from pathlib import Path

from summarizer_core import MEASURES

DOCS = Path(__file__).parents[2] / "docs"


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (DOCS / "library.md").read_text("utf-8"), re.DOTALL)
    try:
        exec("\n".join(examples), {})
    finally:
        added = MEASURES.pop("Peaks", None)
    assert added


def test_every_measure_is_documented():
    assert set(MEASURES) <= set(re.findall(r"\w+", (DOCS / "measures.md").read_text("utf-8")))
