import json

import pytest

from annotator.errors import UserError
from annotator.store import people, tasks, work
from annotator.workflows.gold.accepted import export_gold
from annotator.workflows.gold.importing import import_gold
from annotator.workflows.project.collection_data import CollectionData
from annotator.workflows.project.projects import create_project
from support.gold import gold_line, json_lines
from support.projects import write_photo

LINES = [
    gold_line(),
    gold_line(
        (2, 7),
        query=[],
        private=["fish"],
        author="=1+1",
        verdicts={"<b>x</b>": True, "Invité": False, "c": True},
    ),
    gold_line((3, 4), query=[], seen=["photo_001.jpg"]),
]
CLEAN = json_lines(*LINES)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "gold.jsonl"


def imported(project, file, text):
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return import_gold(project, file)


def exported(project, file):
    export_gold(project, file)
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n \n" + CLEAN.replace("\n", "\n\n").rstrip(),
        "Summaries, [final] version\n\n" + CLEAN + "# the end",
        CLEAN + "\ufeff" + CLEAN,
        json.dumps(LINES, indent=2),
        CLEAN.replace("}\n", "},\n"),
        CLEAN.replace('"images"', '"Images "').replace('"query"', '"QUERY"').replace('"fish"', '" Fish"'),
        CLEAN.replace("true", '"Yes"').replace("false", '"FALSE"'),
        CLEAN.replace("true", "1").replace("false", "0"),
        CLEAN.replace('"photo_', '"C:\\\\Users\\\\me\\\\photos\\\\PHOTO_'),
        CLEAN.replace('"collection": "photos", ', '"note": "mine", ').replace("[]", "null"),
        CLEAN.replace('["fish"]', '"fish"').replace('"photos"', '"D:/albums/Photos/"'),
    ],
    ids=range(14),
)
def test_files_as_people_save_them_give_the_clean_result(team, file, text):
    imported(team.project, file, text)
    assert exported(team.project, file) == LINES


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (json_lines(gold_line((10, 999))), 'Line 4: There is no photo "photo_999.jpg"'),
        (json_lines(gold_line((10, 10))), "Line 4: the summary has the same photo twice"),
        (json_lines(gold_line(())), 'Line 4: the summary has no "images"'),
        (json_lines(gold_line(query=["fisch"])), 'Line 4: There is no concept "fisch". Did you mean "fish"'),
        (json_lines(gold_line(collection="beach")), 'Line 4: there is no collection "beach"'),
        (json_lines(gold_line(verdicts={"v": "maybe"})), 'Line 4: the verdict of "v" is "maybe"'),
        (json_lines(gold_line(verdicts={"v": True, "V": False})), "Line 4: one verifier has two verdicts"),
        (json_lines(gold_line(verdicts=[True])), 'Line 4: "verdicts" must give'),
        (json_lines(gold_line()).replace('"private"', '"privat"'), 'Line 4: there is no field "privat"'),
        (json_lines(gold_line()).replace("photo_", "a\\photo_"), "Line 4 .* a backslash stands alone"),
        (json_lines(gold_line()).replace('"photo_', '"a\\trip_'), "Line 4: .* a path's backslash"),
        (json_lines(gold_line()).replace('"', "'"), "Line 4 .* wrong quotation marks"),
        (json_lines(gold_line())[:70], "Line 4 is not valid JSON"),
        ('{"a": ' * 100_000, "Line 4 .* nested too deeply"),
        ("photo_001.jpg, photo_002.jpg\n", "Line 4 is not valid JSON"),
    ],
    ids=range(15),
)
def test_a_bad_line_is_named_and_nothing_changes(album, file, bad, message):
    with pytest.raises(UserError, match=message):
        imported(album, file, CLEAN + bad)
    assert (tasks.list_tasks(album), work.history(album), len(people.everyone(album))) == ([], [], 1)


@pytest.mark.parametrize(
    ("text", "message"), [(b"\0\1\2", "is not text"), ("\n", "holds no summary")], ids=range(2)
)
def test_a_file_that_is_no_gold_is_refused(album, file, text, message):
    with pytest.raises(UserError, match=message):
        imported(album, file, text)


def test_an_import_registers_people_who_get_no_work_and_repeats_add_nothing(album, file):
    report = imported(album, file, CLEAN)
    assert str(report) == "Added 3 summaries, 9 verdicts, 3 tasks and 8 people."
    assert all(person.guest for person in people.everyone(album)[1:])
    before = work.history(album)
    assert "had 3 summaries already" in str(imported(album, file, CLEAN))
    assert work.history(album) == before


def test_import_takes_any_summary_and_export_writes_those_that_passed(team, file):
    rejected = gold_line((2, 7, 11), verdicts={"a": False, "b": False, "c": True})
    assert (
        imported(
            team.project, file, json_lines(gold_line(), rejected, gold_line((1, 3, 4), verdicts={}))
        ).summaries
        == 3
    )
    assert export_gold(team.project, file) == ["Left out 2 summaries (needs verdicts: 1; excluded: 1)."]
    assert exported(team.project, file) == [gold_line()]


def test_work_done_in_pickset_outranks_an_import(team, file):
    summary = team.submit(team.summarizers[0], team.task(["fish"]), (10, 12, 22))
    team.judge(summary, False)
    report = imported(team.project, file, json_lines(gold_line(), gold_line((27, 46, 48))))
    assert (report.summaries, report.verdicts, report.repeats, report.outranked) == (0, 2, 1, 1)
    assert exported(team.project, file) == [
        gold_line(verdicts={"verifier 1": False, "verifier 2": True, "verifier 3": True})
    ]


def test_gold_goes_in_and_out_through_the_command_line(team, file, pickset, tmp_path):
    file.write_text(CLEAN)
    assert pickset("import", team.project.file, file).status == 0
    assert pickset("export", team.project.file, tmp_path / "out.jsonl", "--format", "gold").status == 0
    assert list(map(json.loads, (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines())) == LINES


def test_a_collection_may_be_a_folder_within_one(tmp_path, file):
    write_photo(tmp_path / "trip" / "photos" / "photo_010.jpg")
    with create_project(tmp_path / "p.pickset", [tmp_path / "trip"]) as project:
        imported(project, file, json_lines(gold_line([10])))
        assert exported(project, file) == [gold_line(collection="trip", images=["photos/photo_010.jpg"])]


def test_the_export_names_the_photos_of_imported_gold_that_a_model_suspects(team, file):
    data = CollectionData(team.project)
    barring = data.bar(["fish"])
    suspect, clear = (data.photos[flags.argmax()].path for flags in (barring.suspected, ~barring.barred))
    imported(
        team.project,
        file,
        json_lines(gold_line() | {"query": [], "private": ["fish"], "images": [clear, suspect]}),
    )
    [notice] = export_gold(team.project, file)
    assert notice.startswith("A model suspects something private in 1 photo of the gold")
    assert notice.endswith(f": {suspect}")
    assert len(exported(team.project, file)) == 1
