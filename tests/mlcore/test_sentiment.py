import gzip
import shutil

import pytest
import safetensors.torch
import torch
from hypothesis import given
from hypothesis import strategies as st

from mlcore.encoder import load_encoder
from mlcore.errors import UserError
from mlcore.sentiment import training
from mlcore.sentiment.card import WEIGHTS_FILE
from mlcore.sentiment.datasets import Example, read_rated
from mlcore.sentiment.model import SentimentModel
from mlcore.sentiment.windows import WINDOW_TOKENS, to_documents
from tests import tiny

PRAISE = "The staff were warm and helpful. Highly recommended."
COMPLAINT = "The receptionist was rude. Never again."


@pytest.fixture(scope="module")
def model(tiny_sentiment, tiny_encoder):
    return SentimentModel.load(tiny_sentiment, tiny_encoder, torch.float32)


def test_training_teaches_polarity(model):
    praise, blank, complaint, again = model.predict([PRAISE, " ", COMPLAINT, PRAISE], prior=0.5)
    assert complaint.positive < 0.5 < praise.positive
    assert blank is None
    assert again == praise


def test_no_hotel_is_in_two_splits(tmp_path):
    (tmp_path / "reviews").mkdir()
    rows = "".join(f"Inn {n % 20},5,Inn {n % 20}\n" for n in range(60))
    (tmp_path / "reviews/ctrip.csv.gz").write_bytes(
        gzip.compress(f"hotel,rating,text\n{rows}".encode())
    )
    splits = [
        {text for _, text in read_rated(tmp_path, s)} for s in ("train", "validation", "test")
    ]
    assert all(splits)
    assert sum(map(len, splits)) == len(set.union(*splits)) == 20


def test_the_prior_multiplies_the_odds(model):
    even, hopeful = (model.predict([COMPLAINT], prior)[0].positive for prior in (0.5, 0.9))
    assert hopeful / (1 - hopeful) == pytest.approx(9 * even / (1 - even), rel=1e-3)


def test_a_result_does_not_depend_on_its_batch(model):
    [alone] = model.predict([COMPLAINT])
    together = model.predict([PRAISE * 30, COMPLAINT, "好"])[1]
    assert together.positive == pytest.approx(alone.positive, abs=1e-5)
    assert together.opinions == alone.opinions


@pytest.mark.parametrize(
    "text", ["the room was clean. " * 200, "好" * 1000, "one. " + "bed " * 300]
)
def test_windows_hold_every_token(model, text):
    [document] = to_documents(model.encoder, [text])
    assert max(map(len, document.windows)) <= WINDOW_TOKENS + 2
    tokens = [token for window in document.windows for token in window[1:-1]]
    assert tokens == model.encoder.tokenize([text])["input_ids"][0]


@given(
    st.lists(
        st.sampled_from([PRAISE, COMPLAINT, "前台态度很差", "，", " ", "\n", "😀", "\u200b", "."])
    )
)
def test_opinions_point_into_the_text(model, parts):
    text = "".join(parts)
    for analysis in filter(None, model.predict([text])):
        for opinion in analysis.opinions:
            assert 0 <= opinion.start < opinion.end <= len(text)
            assert text[opinion.start : opinion.end].strip()


def test_only_trained_weights_are_saved(tiny_sentiment):
    names = safetensors.torch.load_file(tiny_sentiment / WEIGHTS_FILE)
    assert "head.weight" in names
    assert not any("word_embeddings" in name or "layer.1." in name for name in names)


def test_a_missing_base_names_the_setting(tiny_sentiment, tmp_path):
    with pytest.raises(UserError, match=r"Cannot load the base model.*HOTELPLATFORM_ENCODER"):
        SentimentModel.load(tiny_sentiment, str(tmp_path))


def test_another_base_of_the_same_shape_is_refused(tiny_sentiment, tmp_path):
    with pytest.raises(UserError, match="not the base model"):
        SentimentModel.load(tiny_sentiment, tiny.make_encoder(tmp_path, seed=1))


def test_damaged_weights_are_refused(tiny_sentiment, tiny_encoder, tmp_path):
    folder = shutil.copytree(tiny_sentiment, tmp_path / "copy")
    weights = folder / WEIGHTS_FILE
    weights.write_bytes(weights.read_bytes()[:-4] + b"oops")
    with pytest.raises(UserError, match="damaged"):
        SentimentModel.load(folder, tiny_encoder)


def test_interrupted_training_resumes_to_the_same_weights(tiny_encoder, tmp_path, monkeypatch):
    examples = [Example(PRAISE, True), Example(COMPLAINT, False)] * 3
    steps_taken = []
    loss = training._loss

    def train(checkpoint=None, dies_at=None):
        def counted(*arguments):
            steps_taken.append(1)
            if len(steps_taken) == dies_at:
                raise KeyboardInterrupt
            return loss(*arguments)

        steps_taken.clear()
        monkeypatch.setattr(training, "_loss", counted)
        recipe = training.Recipe(tokens_per_step=1)
        return training.train(load_encoder(tiny_encoder), [examples], recipe, checkpoint)

    monkeypatch.setattr(training, "CHECKPOINT_STEPS", 2)
    unbroken = train()
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path / "checkpoint", dies_at=4)
    resumed = train(tmp_path / "checkpoint")
    assert len(steps_taken) == 4
    torch.testing.assert_close(resumed.trained_weights(), unbroken.trained_weights())
