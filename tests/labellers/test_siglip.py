"""SigLIP 2 with its trained weights."""

import numpy as np
import pytest

from annotator.images.decoder import decode
from annotator.labellers import catalogue, demo_album, installing, phrase_worker, siglip_run
from annotator.labellers.siglip_evidence import LOGIT_SCALE, WHOLE
from annotator.labellers.siglip_phrases import PhraseScorer, cached_vectors
from annotator.labellers.siglip_scoring import Scorer
from annotator.labellers.worker import Worker
from annotator.progress import silent
from annotator.study.labels.concept_table import concept_table
from summarizer_core import PRESENT
from support.demo_truth import photo_name

torch = pytest.importorskip("torch")
from tokenizers import Tokenizer  # noqa: E402

from annotator.labellers import siglip, siglip_text, siglip_towers  # noqa: E402
from annotator.labellers.backends import best_device  # noqa: E402
from annotator.labellers.device import PLAIN_CPU  # noqa: E402
from annotator.labellers.siglip_tokenizer import QuickTokenizer  # noqa: E402
from annotator.labellers.siglip_towers import TextTower  # noqa: E402
from annotator.labellers.torch_backend import TorchNetwork  # noqa: E402

pytestmark = pytest.mark.models

WINDMILL, FISH, MEERKATS, EIFFEL_TOWER = map(photo_name, (11, 12, 71, 98))
NAMES = [WINDMILL, FISH, MEERKATS]
OWN = ["Meerkat", "espresso machine"]


def photo(name):
    return decode(demo_album.photo_folder() / name, shorter_side=224)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PICKSET_HOME", str(tmp_path_factory.mktemp("home")))
        yield installing.ensure(catalogue.MODELS["siglip2"], silent)


@pytest.fixture(scope="module")
def answers(folder):
    labeller = siglip.SiglipLabeller(folder, OWN, PLAIN_CPU)
    assert labeller.run == siglip_run.describe(OWN)
    return dict(zip(NAMES, labeller.score([labeller.prepare(photo(name)) for name in NAMES]), strict=True))


def test_both_towers_match_the_transformers_library(folder, answers):
    from transformers import GemmaTokenizer, SiglipImageProcessor, SiglipModel

    texts = ["A Sunset over water", " ".join(["très long"] * 50)]
    tokenizer = GemmaTokenizer.from_pretrained(folder, add_bos_token=False, add_eos_token=True)
    lowered = [text.lower() for text in texts]
    tokens = tokenizer(lowered, padding="max_length", padding_side="right", max_length=64, truncation=True)
    pixels = SiglipImageProcessor(resample=2)(photo(FISH), return_tensors="pt").pixel_values
    with torch.inference_mode():
        model = SiglipModel.from_pretrained(folder)
        expected = model(input_ids=torch.tensor(tokens.input_ids), pixel_values=pixels)
        np.testing.assert_allclose(TextTower(folder, PLAIN_CPU).embed(texts), expected.text_embeds, atol=1e-4)
        assert model.logit_scale.exp().item() == pytest.approx(LOGIT_SCALE, abs=0.01)
    assert answers[FISH].embedding @ expected.image_embeds[0].numpy() > 0.9999


def test_the_quick_tokenizer_gives_the_whole_tokenizers_ids(folder):
    whole = Tokenizer.from_file(str(folder / "tokenizer.json"))
    whole.enable_truncation(64)
    whole.enable_padding(length=64)
    texts = ["", "<eos> <b>tag</b>", "日本の桜 🌸 𓀀", "straße, o'clock 3.14", "x" * 9000, "-" * 70]
    texts += [" ".join(list(concept_table())[start : start + 19]) for start in range(0, 950, 19)]
    quick = QuickTokenizer(folder / "tokenizer.json", 64)
    assert [quick.token_ids(text) for text in texts] == [whole.encode(text).ids for text in texts]


def test_the_shipped_scores_and_vectors_are_what_the_model_gives(folder, answers):
    run, shipped = demo_album.shipped_scores()
    for name, answer in answers.items():
        np.testing.assert_allclose(answer.scores[: len(run.concepts)], shipped[name].scores, atol=0.1)
    (vector,) = siglip_text.encode_phrases(folder, ["windmill"])
    assert vector @ siglip_run.standard_vectors()[run.concepts.index("windmill")] > 0.999


def test_the_fastest_device_agrees_with_float32(folder, answers):
    labeller = siglip.SiglipLabeller(folder, [], best_device())
    (fast,) = labeller.score([labeller.prepare(photo(FISH))])
    assert fast.embedding @ answers[FISH].embedding > 0.995
    np.testing.assert_allclose(fast.scores, answers[FISH].scores[: len(fast.scores)], atol=0.15)


def test_torch_gives_what_openvino_gives(folder, monkeypatch):
    """A GPU runs the network through torch, which here stays on the CPU."""
    monkeypatch.setattr(
        siglip_towers, "compile_network", lambda definition, shape, device: TorchNetwork(definition, device)
    )
    embedder = siglip.WindowEmbedder(folder, PLAIN_CPU)
    batch = [embedder.prepare(photo(name)) for name in NAMES[:2]]
    through_torch = embedder.embed(batch)
    monkeypatch.undo()
    np.testing.assert_allclose(
        through_torch, siglip.WindowEmbedder(folder, PLAIN_CPU).embed(batch), atol=1e-4
    )


def test_own_concepts_are_scored_by_name(answers):
    present = {name: (answer.scores[-len(OWN) :] >= PRESENT).tolist() for name, answer in answers.items()}
    assert present == {WINDMILL: [False, False], FISH: [False, False], MEERKATS: [True, False]}


def test_the_sky_of_a_mural_is_not_ticked(folder):
    embedder = siglip.WindowEmbedder(folder, PLAIN_CPU)
    [windows] = embedder.embed([embedder.prepare(photo(WINDMILL))])
    scorer, sky = Scorer(siglip_run.shipped_calibration()), list(concept_table()).index("sky")
    assert scorer.scores(windows)[sky] >= PRESENT
    windows[WHOLE] += 0.4 * siglip_text.encode_phrases(folder, ["mural"])[0]
    assert scorer.scores(windows)[sky] < PRESENT


def test_a_free_phrase_finds_its_photo_through_the_worker(folder):
    with Worker() as worker:
        job = "annotator.labellers.siglip_text:encode_phrases"
        found, absent = worker.call(job, folder, ["an iron tower in Paris", "children playing football"])
    _, shipped = demo_album.shipped_scores()
    scorer = PhraseScorer(np.array([answer.embedding for answer in shipped.values()]))
    scores = dict(zip(shipped, scorer.scores(found), strict=True))
    assert max(scores, key=scores.get) == EIFFEL_TOWER
    assert scores[EIFFEL_TOWER] >= PRESENT > scores[FISH]
    assert scorer.scores(absent).max() < PRESENT


def test_a_text_that_describes_nothing_matches_no_photo(folder):
    texts = ["IMG_1234", "picture 12", "asdf qwer", "the the the"]
    scorer = PhraseScorer(np.array([answer.embedding for answer in demo_album.shipped_scores()[1].values()]))
    for text, vector in zip(texts, siglip_text.encode_phrases(folder, texts), strict=True):
        assert scorer.scores(vector).max() < PRESENT, text


def test_the_text_network_starts_early_only_for_a_new_phrase(monkeypatch):
    started = []
    monkeypatch.setattr(phrase_worker, "warm_up", lambda: started.append(True))
    cached_vectors(["sunset"], lambda phrases: np.ones((1, 768), np.float32))
    phrase_worker.warm_up_for(["Fish", "traffic light", "sunset"])
    assert not started
    phrase_worker.warm_up_for(["fish", "sunrise"])
    assert started
