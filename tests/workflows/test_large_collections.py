from annotator.store import labels, people, photos, work
from annotator.store.labels import labels_entry
from annotator.study.explore.request import SummaryRequest
from annotator.study.labels.photo_labels import PhotoLabels
from annotator.workflows.demo.demo import open_demo
from annotator.workflows.explore.collection_features import CollectionFeatures
from annotator.workflows.explore.explorer import Explorer
from annotator.workflows.project import collection_data
from annotator.workflows.project.collection_data import CollectionData
from support.demo_truth import photo_number
from support.gold import Team


def test_a_collection_read_in_blocks_has_the_features_of_one_read_whole(tmp_path, monkeypatch):
    with open_demo(tmp_path / "demo") as project:
        photo, me = photos.list_photos(project)[45], people.everyone(project)[0]
        said = PhotoLabels(photo.id, me.id, frozenset({"piano"}), confirmed=True)
        work.append(project, [labels_entry(said, photo)])

        def read():
            known = collection_data.CollectionData(project)
            variants = [CollectionFeatures(known, model_scores_only=only) for only in (False, True)]
            assert [features.matches(["piano"])[45] for features in variants] == [True, False]
            return known.scored.tolist(), [features.matrix.toarray().tolist() for features in variants]

        whole = read()
        monkeypatch.setattr(collection_data, "PHOTOS_A_BLOCK", 30)
        assert read() == whole


def test_exploring_again_keeps_the_features_while_they_hold_and_asks_privacy_afresh(album):
    team, request = Team(album), SummaryRequest(5, query=("windmill",), private=("fish",))
    first = Explorer(CollectionData(album))
    before = first.summarize(request)
    team.label(photo_number(before.photos[0]), "goldfish")  # one vote settles nothing, but it bars
    second = Explorer(CollectionData(album), first)
    after = second.summarize(request)
    assert after.features is before.features
    assert before.photos[0] not in after.photos
    work.append(album, [labels.ruling_entry(team.lead.id, after.photos[0], "windmill", present=False)])
    ruled = Explorer(CollectionData(album), second).summarize(request)
    assert ruled.photos == Explorer(CollectionData(album)).summarize(request).photos != after.photos
