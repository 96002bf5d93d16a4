import csv
import json

import pytest

from annotator.progress import CancelledError
from annotator.store import concepts, labels, people, work
from annotator.workflows.demo.demo import add_simulated_annotators
from annotator.workflows.exchange.vote_import import import_votes
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.projects import create_project
from support.projects import write_photo
from support.voting import confirm, first_photos, paper_team, split_vote

HEADER = "image,annotator,concept,present\n"
CLEAN = HEADER + "a/1.jpg,one,fish,1\na/1.jpg,two,fish,1\na/1.jpg,three,fish,0\nb/1.jpg,one,tree,0\n"
LABELS = "image,concept,present,confidence\na/1.jpg,fish,1,0.6667\nb/1.jpg,tree,0,1.0\n"
AS_SAVED = {
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "header case": CLEAN.replace(HEADER, "Image, ANNOTATOR , Concept,Present\n"),
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "title": "Votes of March,,,\n\n" + CLEAN,
    "backslashes": CLEAN.replace("a/1.jpg,two", "a\\1.jpg,two").replace("b/", "b\\"),
    "words": CLEAN.replace(",1\n", ",yes\n", 1).replace(",1\n", ",TRUE\n").replace(",0\n", ",No\n"),
    "concept case": CLEAN.replace("two,fish", "two,Fish"),
    "numbers": CLEAN.replace(",1\n", ",1.0\n").replace(",0\n", ',"0,00"\n'),
    "two files joined": CLEAN + CLEAN,
    "a corrected row": CLEAN.replace(HEADER, HEADER + "b/1.jpg,one,tree,1\n"),
    "other names": CLEAN.replace(HEADER, "photo,worker,label,vote\n"),
}


@pytest.fixture
def small(tmp_path):
    for seed, path in enumerate(["a/1.jpg", "b/1.jpg"]):
        write_photo(tmp_path / "photos" / path, seed)
    with create_project(tmp_path / "small", [tmp_path / "photos"]) as project:
        yield project


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "votes.csv").write_bytes(text.encode())
        return tmp_path / "votes.csv"

    return save


def exported(pickset, project, name):
    out = project.file.with_name(f"{name}-out.csv")
    assert pickset("export", project.file, out, "--format", name, "--force").status == 0
    return out.read_text("utf-8")


@pytest.mark.parametrize("variant", AS_SAVED)
def test_a_file_as_people_save_it_gives_the_clean_files_labels(pickset, small, saved, variant):
    file = saved(AS_SAVED[variant])
    assert pickset("consensus", file).out == LABELS
    assert pickset("import", small.file, file).status == 0
    assert pickset("consensus", small.file).out == exported(pickset, small, "labels") == LABELS


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a/1.jpg,one,fish,maybe", '"maybe" is not a vote'),
        ("a/1.jpg,one,fish", '"present" is empty'),
        ("a/1.jpg,,fish,1", '"annotator" is empty'),
        ("c/9.jpg,one,fish,1", 'no photo "c/9.jpg"'),
        ("1.jpg,one,fish,1", "Several photos"),
        ("a/1.jpg,one,fsih,1", 'no concept "fsih"'),
        ("a/1.jpg,one,fish,1,0", "more cells"),
        ('a/1.jpg,"one,fish,1', "is empty"),
        (f"a/1.jpg,{'x' * 200},fish,1", "Shorten"),
    ],
)
def test_a_bad_row_changes_nothing_and_is_named(pickset, small, saved, row, cause):
    outcome = pickset("import", small.file, saved(f"{CLEAN}\n{row}\nb/1.jpg,two,tree,1\n"))
    assert outcome.status == 1
    assert "line 7" in outcome.err.lower()
    assert cause in outcome.err
    assert (work.history(small), len(people.everyone(small))) == ([], 1)


def test_every_unknown_name_is_listed(pickset, small, saved):
    rows = "x.jpg,one,fish,1\ny.jpg,one,fish,1\nz.jpg,one,fish,1\n"
    message = pickset("import", small.file, saved(CLEAN + rows)).err
    assert all(f"{name}.jpg" in message for name in "xyz")


def test_another_collections_votes_are_not_taken_for_this_ones(pickset, small, saved):
    file = saved("image,annotator,concept,present,collection\na/1.jpg,one,fish,1,zoo\n")
    assert 'no collection "zoo"' in pickset("import", small.file, file).err


def test_a_cancelled_import_changes_nothing(small, saved):
    def cancel(stage, done, total):
        if total:
            raise CancelledError

    with pytest.raises(CancelledError):
        import_votes(small, saved(CLEAN), cancel)
    assert (work.history(small), len(people.everyone(small))) == ([], 1)


def test_importing_twice_adds_nothing_and_a_later_file_changes_only_its_rows(small, saved):
    assert str(import_votes(small, saved(CLEAN))) == "4 votes added, 3 annotators registered."
    before = work.history(small)
    assert str(import_votes(small, saved(CLEAN))) == "0 votes added, 4 already there."
    assert work.history(small) == before
    import_votes(small, saved(HEADER + "a/1.jpg,ONE,tree,1\nb/1.jpg,one,tree,1\n"))
    own = labels.current_labels(small, person_id=people.everyone(small)[1].id)
    assert [(each.yes, each.no) for each in own] == [({"fish", "tree"}, set()), ({"tree"}, set())]


def test_work_in_pickset_outranks_an_import_concept_by_concept(album, saved):
    [me], [photo] = people.everyone(album), first_photos(album, 1)
    confirm(album, me, photo, ["tower"], shown=["tree"])
    rows = "".join(f"{photo.path},me,{vote}\n" for vote in ("tower,0", "tree,1", "cat,1"))
    report = import_votes(album, saved(HEADER + rows))
    assert (report.added, report.outranked) == (1, 2)
    assert [each.yes for each in labels.current_labels(album)] == [{"tower", "cat"}]
    assert CollectionData(album).bar(["cat"]).labelled[0]
    confirm(album, me, photo, ["tower"], shown=["cat"])
    assert [each.yes for each in labels.current_labels(album)] == [{"tower"}]


def test_export_writes_the_zeros_of_answered_pairs_and_imports_back_as_nothing_new(pickset, album, saved):
    team, [photo] = paper_team(album, 2), first_photos(album, 1)
    confirm(album, team[0], photo, ["cat"], proposed=["tower"], shown=["tree"])
    confirm(album, team[1], photo)
    text = exported(pickset, album, "votes")
    assert text.splitlines()[1:] == [
        "photo_001.jpg,annotator 1,cat,1",
        "photo_001.jpg,annotator 2,cat,0",
    ]
    assert import_votes(album, saved(text)).known == 2


def test_names_stay_text_through_export_and_import(pickset, small, saved):
    concepts.add(small, "=SUM(A1)", "tag")
    import_votes(small, saved(HEADER + 'a/1.jpg,=1+1,=SUM(A1),1\na/1.jpg,"<b>x</b>, y",fish,1\n'))
    text = exported(pickset, small, "votes")
    assert not any(cell.startswith("=") for row in csv.reader(text.splitlines()) for cell in row)
    assert import_votes(small, saved(text)).known == 2
    assert [person.name for person in people.everyone(small)] == ["me", "=1+1", "<b>x</b>, y"]


def test_several_collections_add_a_column(pickset, tmp_path, saved):
    for seed, name in enumerate("ab"):
        write_photo(tmp_path / name / "1.jpg", seed)
    text = "image,annotator,concept,present,collection\n1.jpg,one,fish,1,a\n1.jpg,one,fish,0,b\n"
    expected = "image,concept,present,confidence,collection\n1.jpg,fish,1,1.0,a\n1.jpg,fish,0,1.0,b\n"
    with create_project(tmp_path / "two", [tmp_path / "a", tmp_path / "b"]) as project:
        import_votes(project, saved(text))
        assert exported(pickset, project, "votes") == text
        assert exported(pickset, project, "labels") == pickset("consensus", saved(text)).out == expected


def test_simulated_votes_never_leave(pickset, album):
    add_simulated_annotators(album)
    assert exported(pickset, album, "votes") == HEADER
    outcome = pickset("consensus", album.file)
    assert outcome.out == "image,concept,present,confidence\n"
    assert "simulated" in outcome.err


def test_disputes_and_missing_quorums_are_reported(pickset, album):
    team, (tied, short) = paper_team(album, 4), first_photos(album, 2)
    split_vote(album, team, tied, ["tower"], 2)
    split_vote(album, team[:2], short, ["tree"], 2)
    outcome = pickset("consensus", album.file)
    assert outcome.out.splitlines()[1:] == ["photo_001.jpg,tower,0,0.5"]
    assert "Disputed" in outcome.err
    assert "Short of the quorum" in outcome.err
    assert json.loads(pickset("agreement", album.file, "--json").out)["concepts"][0]["name"] == "tower"


def test_another_tools_file_needs_no_concept_and_output_is_not_overwritten(pickset, saved, tmp_path):
    file, out = saved("task,worker,label\n7,a,1\n7,b,1\n"), tmp_path / "out.csv"
    assert pickset("consensus", file, "--method", "Majority", "-o", out).status == 0
    assert out.read_text().splitlines()[1:] == ["7,label,1,1.0"]
    assert "already exists" in pickset("consensus", file, "-o", out).err
    assert "weighted or majority" in pickset("consensus", file, "--method", "best").err
    assert 'no column "concept"' in pickset("consensus", saved("image,annotator,present\n7,a,1\n")).err


def test_two_files_whose_names_differ_only_in_unicode_form_keep_their_own_votes(pickset, saved, tmp_path):
    composed, decomposed = "caf\u00e9.jpg", "cafe\u0301.jpg"
    for seed, name in enumerate((composed, decomposed)):
        write_photo(tmp_path / "photos" / name, seed)
    file = saved(f"{HEADER}{decomposed},one,fish,0\n{composed},one,fish,1\n")
    with create_project(tmp_path / "twins", [tmp_path / "photos"]) as project:
        import_votes(project, file)
        assert exported(pickset, project, "votes") == file.read_text("utf-8")
    assert pickset("consensus", file).out.splitlines()[1:] == [f"{composed},fish,1,1.0"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("labels.csv", LABELS + "a/1.jpg,person,1,1.0\n", 'no column "annotator"'),
        ("other.json", '{"a": 1}', "other.json is JSON, but neither"),
        ("1.JPG", "\xff", "is a photo"),
    ],
)
def test_a_file_of_another_kind_is_called_what_it_is(pickset, small, tmp_path, name, text, cause):
    (tmp_path / name).write_text(text, encoding="latin-1")
    assert cause in pickset("import", small.file, tmp_path / name).err


def test_unknown_concepts_are_added_only_when_asked(pickset, small, saved):
    file = saved(CLEAN + "a/1.jpg,one,stripes,1\n")
    assert "use --add-concepts" in pickset("import", small.file, file).err
    assert "5 votes added" in pickset("import", small.file, file, "--add-concepts").out
    assert concepts.additions(small) == {"stripes": "own"}
