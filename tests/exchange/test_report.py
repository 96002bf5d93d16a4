import json
import re
from html.parser import HTMLParser

import pytest

from annotator.exchange.latex import latex_table
from annotator.store import labels, people, work
from annotator.workflows.gold.accepted import gold_lines
from annotator.workflows.labels.agreement import measure_agreement
from annotator.workflows.project.projects import open_project
from support.finished_study import ANNOTATORS, AWKWARD, OTHER
from support.learning import add_gold, split_album
from support.voting import confirm, first_photos


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.elements, self.texts = [], []
        self.source = file.read_text(encoding="utf-8")
        self.feed(self.source)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)


def test_it_needs_no_other_file(study, export):
    page = Page(export(study, "report", "--photos"))
    assert not [tag for tag, given in page.elements if "src" in given or given.get("href", "#")[0] != "#"]
    pictured = {given["title"] for _, given in page.elements if given.get("role") == "img"}
    assert (
        page.source.count("url(")
        == page.source.count("url(data:image/jpeg;base64,/9j/")
        == len(pictured)
        == 9
    )
    assert "Berthold Werner" in page.texts


def test_it_shows_no_photo_unless_asked(study, export):
    page = Page(export(study, "report"))
    assert "url(" not in page.source
    assert "photo_010.jpg" in page.texts


def test_it_has_the_study_s_figures(study, export):
    texts = Page(export(study, "report")).texts
    figures = dict(zip(texts[1:], texts, strict=False))
    assert figures["gold summaries"] == "5"
    assert figures["summaries"] == "6"
    assert figures["Annotators: Krippendorff's α"] == f"{measure_agreement(study).alpha:.2f}"


def test_users_text_stays_text(study, export):
    page = Page(export(study, "report", "--names", "--licence", "<script>1</script>"))
    assert {*AWKWARD, *ANNOTATORS, OTHER} <= set(page.texts)
    assert not {tag for tag, _ in page.elements} & {"i", "em", "script"}


def test_before_anyone_has_worked_it_shows_the_model_s_labels_as_such(album, export):
    texts = Page(export(album, "report")).texts
    assert {"Model-labelled photos", "animal", "Nobody has worked in this project yet."} <= set(texts)


def test_results_show_mixtures_tables_charts_and_the_effect_of_eta_and_nu(pickset, export, tmp_path):
    with split_album(tmp_path) as project:
        add_gold(project)
    options = "--mode", "query", "--epochs", 2
    pickset("train", project.file, "--name", "<i>mine</i>", *options)
    records = json.loads(pickset("evaluate", project.file, "--json", *options).out)
    page = Page(export(project, "report"))
    assert {"Query summaries", "The effect of η and ν", "<i>mine</i>"} <= set(page.texts)
    assert "2 epochs" in page.source
    latex = "".join(text for text in page.texts if text.startswith("\\begin"))
    humans = next(record for record in records if record["method"] == "People")
    assert float(re.search(r"People & ([\d.]+)", latex)[1]) == pytest.approx(humans["f_mean"], abs=1e-3)
    assert page.source.count('class="mean ') == len(records) + 2

    with open_project(str(project.file)) as again:
        withdrawn = next(line for line in gold_lines(again) if line.query and not line.private)
    pickset("withdraw", project.file, f"{withdrawn.collection}/{withdrawn.images[0]}")
    outcome = pickset("export", project.file, tmp_path / "later.html", "--format", "report")
    later = Page(tmp_path / "later.html")
    assert "Left out the mixture" in outcome.err
    assert "<i>mine</i>" not in later.texts
    assert "20 epochs" in later.source


def test_latex_keeps_users_text_as_text():
    text = latex_table([["Name", "", "α"], ["[a_b] & 5% \\x", "", "0.50"], ["*", "", "–"]], "#1 {ν}")
    assert "{lr}" in text
    assert r"{[}a\_b] \& 5\% \textbackslash{}x & 0.50 \\" in text
    assert r"\caption{\#1 \{$\nu$\}}" in text


def test_an_adjusted_protocol_is_not_called_the_paper_s(study, pickset, export):
    pickset("protocol", study.file, "--quorum", "1")
    assert "Paper protocol, adjusted" in Page(export(study, "report")).texts
    assert "Paper protocol, adjusted" in (export(study, "dataset") / "README.md").read_text("utf-8")


def test_one_ruling_does_not_settle_a_photo(album, export):
    [me], (confirmed, ruled) = people.everyone(album), first_photos(album, 2)
    confirm(album, me, confirmed, ["cat"])
    work.append(album, [labels.ruling_entry(me.id, ruled, "cat", present=True)])
    assert "| 100 | 1 | 1 | 0 | 0 |" in (export(album, "dataset") / "README.md").read_text("utf-8")


def test_a_long_table_comes_as_several_that_each_fit_a_page():
    rows = [["Concept", "Photos"], *([f"concept {number}", "1"] for number in range(81))]
    tables = latex_table(rows, "Concepts.").split(r"\begin{table}")[1:]
    assert [(each.count("concept "), "Concept & Photos" in each) for each in tables] == [
        (40, True), (40, True), (1, True),
    ]  # fmt: skip
