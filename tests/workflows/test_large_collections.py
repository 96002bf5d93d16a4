from annotator.store import people, photos, work
from annotator.store.labels import labels_entry
from annotator.study.labels import PhotoLabels
from annotator.workflows.demo.demo import open_demo
from annotator.workflows.explore.spaces import Space
from annotator.workflows.project import knowledge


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
