import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from mlcore import engine
from mlcore.embedding import TextEmbedder


@given(st.lists(st.integers(1, 128)), st.integers(64, 1024))
def test_batches_hold_each_sequence_once_and_keep_the_budget(lengths, budget):
    batches = list(engine.cut_batches(lengths, budget))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    for batch in batches:
        assert len(batch) == 1 or len(batch) * max(lengths[i] for i in batch) <= budget


def test_short_sequences_are_not_padded_to_a_long_one():
    assert list(engine.cut_batches([2, 100, 3, 2], 100)) == [[1], [2, 0, 3]]


@pytest.mark.parametrize(("available", "device"), [(True, "cuda"), (False, "cpu")])
def test_cuda_is_chosen_when_it_is_there(monkeypatch, available, device):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: available)
    assert engine.best_device().type == device


@pytest.mark.parametrize(
    ("has_bf16", "precision"), [(True, torch.bfloat16), (False, torch.float32)]
)
def test_precision_follows_the_cpu(monkeypatch, has_bf16, precision):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": has_bf16})
    assert engine.best_precision(torch.device("cpu")) == precision


def test_a_vector_does_not_depend_on_its_batch(tiny_encoder):
    embedder = TextEmbedder(tiny_encoder)
    texts = ["clean", "", "the room was tiny and dark " * 40, "clean"]
    for text, vector in zip(texts, embedder.embed(texts), strict=True):
        assert vector == pytest.approx(embedder.embed([text])[0], abs=0.03)
