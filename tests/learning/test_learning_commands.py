import csv
import json

import numpy as np
import pytest

from annotator.errors import UserError
from annotator.store import embeddings, mixtures, photos, settings
from annotator.workflows.learning.mixtures import find_model
from summarizer_core import MODES, Measure, Mixture
from summarizer_core.mixture_sets import load_model
from support.learning import TASKS, add_gold

QUICK = ("--epochs", 2)


def scores(pickset, project, *options):
    records = json.loads(pickset("evaluate", project.file, "--json", *QUICK, *options).out)
    return {record["method"]: record for record in records}


def test_a_trained_mixture_is_kept_with_its_data_settings_and_scores(pickset, golden):
    outcome = pickset("train", golden.file, "--seed", 7)
    assert "18 summaries of 6 tasks in 3 collections" in outcome.out
    kept = mixtures.get(golden, "learned 1")
    assert list(kept.modes) == list(MODES)
    assert kept.training["settings"]["recipe"]["seed"] == 7
    assert kept.training["gold"]["joint"][0]["private"] == ["fish"]
    assert len(kept.training["results"]["query"]["losses"]) == 20
    assert kept.training["results"]["query"]["learned"]["f"] > kept.training["results"]["query"]["start"]["f"]
    assert find_model(golden, "Learned 1") == kept.modes


def test_an_exported_mixture_summarizes_as_the_kept_one_and_names_no_photo(pickset, golden, tmp_path):
    file = tmp_path / "ours.json"
    pickset("train", golden.file, "--name", "Ours", "--recipe", "paper", *QUICK)
    assert pickset("mixtures", golden.file, "export", "ours", file).status == 0
    assert load_model(file) == mixtures.get(golden, "Ours").modes
    assert "photo_" not in file.read_text()
    assert "fish" not in file.read_text()
    pickset("mixtures", golden.file, "import", file, "copy")
    asked = ("summarize", golden.file, "--collection", "part 1", "--query", "fish", "--json", "--model")
    kept, read, copy, default = (
        json.loads(pickset(*asked, model).out)["images"] for model in ("Ours", file, "copy", "default")
    )
    assert kept == read == copy != default
    assert "GCQ" in pickset("mixtures", golden.file, "show", "ours", "qfvs").out
    pickset("mixtures", golden.file, "delete", "OURS")
    assert mixtures.names(golden) == ["copy"]


def test_evaluation_gives_five_tables_and_their_csv(pickset, golden, tmp_path):
    outcome = pickset("evaluate", golden.file, *QUICK, "-o", tmp_path / "out.csv")
    assert {"Generic", "Query", "Private", "Joint", "η and ν"} <= set(outcome.out.splitlines())
    with (tmp_path / "out.csv").open(encoding="utf-8") as stream:
        rows = {(row["mode"], row["method"]): row for row in csv.DictReader(stream)}
    row = rows["private", "Mixture"]
    assert (row["left_out"], row["features"], row["private_photos"]) == (
        "collection",
        "model scores",
        "barred",
    )
    assert "no photo has consensus labels" in row["labels"]
    assert float(row["f_min"]) <= float(row["f_mean"]) <= float(row["f_max"])
    assert mixtures.names(golden) == []


def test_one_collection_leaves_tasks_out_and_says_so(pickset, album):
    add_gold(album, TASKS[:3])
    out = pickset("evaluate", album.file, *QUICK).out
    assert "tasks were left out" in out
    assert "no mixture was learned" in out


def test_v_rouge_counts_the_consensus_while_the_measures_see_scores(pickset, golden, tmp_path):
    before = scores(pickset, golden, "--mode", "generic")
    lines = [
        f"{photo.collection.name},{photo.path},annotator 1,piano,1" for photo in photos.list_photos(golden)
    ]
    (tmp_path / "votes.csv").write_text("\n".join(["collection,image,annotator,concept,present", *lines]))
    assert pickset("import", golden.file, tmp_path / "votes.csv").status == 0
    after = scores(pickset, golden, "--mode", "generic")
    assert after["People"]["f_mean"] != before["People"]["f_mean"]
    assert after["People"]["features"] == "model scores"
    assert after["People"]["labels"].startswith("consensus labels")
    on_labels = scores(pickset, golden, "--mode", "generic", "--features", "labels")
    assert on_labels["People"]["features"].startswith("consensus labels")


def test_barring_can_be_left_off_as_in_the_paper(pickset, golden):
    barred, free = (scores(pickset, golden, "--mode", "private", flag) for flag in ("--bar", "--no-bar"))
    assert free["FL"]["private_photos"].startswith("not barred")
    assert free["FL"]["f_mean"] < barred["FL"]["f_mean"]


def test_own_embeddings_replace_the_similarity_but_not_the_labels(pickset, golden):
    random = np.random.default_rng(0)
    vectors = {photo.id: random.normal(size=8).astype(np.float32) for photo in photos.list_photos(golden)}
    embeddings.put(golden, vectors)
    own, plain = (
        scores(pickset, golden, "--mode", "generic", flag) for flag in ("--embeddings", "--no-embeddings")
    )
    assert "imported embeddings" in own["FL"]["features"]
    assert own["FL"]["f_mean"] != plain["FL"]["f_mean"]
    assert own["People"]["f_mean"] == plain["People"]["f_mean"]


def test_a_kept_mixture_is_marked_as_having_seen_the_gold(pickset, golden):
    pickset("train", golden.file, "--mode", "generic", *QUICK)
    found = scores(pickset, golden, "--mode", "generic", "--compare", "learned 1", "--compare", "qfvs")
    assert {"learned 1 (not held out)", "qfvs (as it is)"} <= found.keys()


@pytest.mark.parametrize("command", ["train", "evaluate"])
def test_without_gold_the_missing_step_is_named(pickset, album, command):
    assert "has no tasks" in pickset(command, album.file).err
    add_gold(album, TASKS[:1], verdict=False)
    outcome = pickset(command, album.file)
    assert outcome.status != 0
    assert "3 summaries, and none has passed" in outcome.err


def test_without_model_scores_it_says_to_label(pickset, golden):
    settings.set_labellers(golden, [])
    assert "Label them first" in pickset("train", golden.file).err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("train", "--name", "QFVS"), "already named"),
        (("train", "--mode", "update"), "no mode"),
        (("evaluate", "--compare", "FL"), "single measure"),
        (("mixtures", "delete", "default"), "keeps no mixture"),
        (("mixtures", "rename"), "Use show"),
    ],
)
def test_a_mistake_gets_one_line(pickset, golden, arguments, cause):
    outcome = pickset(arguments[0], golden.file, *arguments[1:])
    assert outcome.status != 0
    assert cause in outcome.err
    assert len(outcome.err.splitlines()) == 1


def test_models_are_found_by_any_letter_case_or_by_file(tmp_path):
    mixture = Mixture([Measure("FL")])
    (tmp_path / "own.JSON").write_text(mixture.to_json(), encoding="utf-8-sig")
    found = [
        find_model(None, name)
        for name in (None, "Default", "QFVS", "flcmi", "spopt", str(tmp_path / "own.JSON"))
    ]
    assert found == [None, None, "qfvs", "FLCMI", "SpOpt", mixture]
    with pytest.raises(UserError, match="FL1MI"):
        find_model(None, "FLMI")


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\xfe{",
        b"[]",
        b'{"modes": {"other": {}}}',
        b'{"modes": {"query": 1}}',
        b'{"components": [{}]}',
    ],
)
def test_a_file_that_is_no_mixture_is_refused(tmp_path, content):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(UserError, match="not a mixture"):
        find_model(None, str(tmp_path / "bad.json"))
