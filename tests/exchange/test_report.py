from html.parser import HTMLParser

from annotator.workflows.labels.agreement import measure_agreement
from support.finished_study import ANNOTATORS, AWKWARD, OTHER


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
