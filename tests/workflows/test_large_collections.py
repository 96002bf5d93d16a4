from annotator.store import labels, people, photos, work
from annotator.store.labels import labels_entry
from annotator.study.labels import PhotoLabels
from annotator.study.request import Request
from annotator.workflows.demo.demo import open_demo
from annotator.workflows.explore.explorer import Explorer
from annotator.workflows.explore.spaces import Space
from annotator.workflows.project import knowledge
from annotator.workflows.project.knowledge import Knowledge
from support.demo_truth import photo_number
from support.gold import Team


def test_a_collection_read_in_blocks_has_the_features_of_one_read_whole(tmp_path, monkeypatch):
    with open_demo(tmp_path / "demo") as project:
        photo, me = photos.list_photos(project)[45], people.everyone(project)[0]
        said = PhotoLabels(photo.id, me.id, frozenset({"piano"}), confirmed=True)
        work.append(project, [labels_entry(said, photo)])

        def read():
            known = knowledge.Knowledge(project)
            spaces = [Space(known, model_scores_only=only) for only in (False, True)]
            assert [space.matches(["piano"])[45] for space in spaces] == [True, False]
            return known.scored.tolist(), [space.features.toarray().tolist() for space in spaces]

        whole = read()
        monkeypatch.setattr(knowledge, "PHOTOS_A_BLOCK", 30)
        assert read() == whole


def test_exploring_again_keeps_the_features_while_they_hold_and_asks_privacy_afresh(album):
    team, request = Team(album), Request(5, query=("windmill",), private=("fish",))
    first = Explorer(Knowledge(album))
    before = first.summarize(request)
    team.label(photo_number(before.photos[0]), "goldfish")  # one vote settles nothing, but it bars
    second = Explorer(Knowledge(album), first)
    after = second.summarize(request)
    assert after.space is before.space
    assert before.photos[0] not in after.photos
    work.append(album, [labels.ruling_entry(team.lead.id, after.photos[0], "windmill", present=False)])
    ruled = Explorer(Knowledge(album), second).summarize(request)
    assert ruled.photos == Explorer(Knowledge(album)).summarize(request).photos != after.photos
