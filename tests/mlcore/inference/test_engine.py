import random
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from mlcore.errors import UserError
from mlcore.inference import engine, hardware
from mlcore.inference.embedding import TextEmbedder
from mlcore.inference.encoder import load_encoder
from mlcore.sentiment.own.heads import PaperNetwork
from tests import tiny


@given(st.lists(st.integers(1, 128)), st.integers(64, 1024))
def test_batches_hold_each_sequence_once_and_keep_the_budget(lengths, budget):
    batches = list(engine.cut_batches(lengths, budget))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    for batch in batches:
        assert len(batch) == 1 or len(batch) * max(lengths[i] for i in batch) <= budget


def test_short_sequences_are_not_padded_to_a_long_one():
    assert list(engine.cut_batches([2, 100, 3, 2], 100)) == [[1], [2, 0, 3]]


@pytest.mark.parametrize(
    ("wanted", "available", "device"),
    [("", True, "cuda"), ("", False, "cpu"), ("cpu", True, "cpu"), ("cuda", True, "cuda")],
)
def test_cuda_is_chosen_when_it_is_there(monkeypatch, wanted, available, device):
    monkeypatch.setenv("HOTELPLATFORM_DEVICE", wanted)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: available)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: (9, 0))
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_90"])
    assert hardware.best_device().type == device


@pytest.mark.parametrize(
    ("card", "device"),
    [
        ((6, 1), "cpu"),
        ((7, 0), "cpu"),
        ((7, 5), "cuda"),
        ((8, 9), "cuda"),
        ((11, 0), "cpu"),
        ((13, 0), "cuda"),
    ],
)
def test_a_gpu_that_torch_has_no_kernels_for_is_passed_over(monkeypatch, card, device):
    built = ["sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120", "compute_120"]
    monkeypatch.setenv("HOTELPLATFORM_DEVICE", "auto")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: card)
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: built)
    assert hardware.best_device().type == device


@pytest.mark.parametrize(
    ("has_bf16", "precision"), [(True, torch.bfloat16), (False, torch.float32)]
)
def test_precision_follows_the_cpu(monkeypatch, has_bf16, precision):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": has_bf16})
    assert hardware.best_precision(torch.device("cpu")) == precision


def test_a_vector_does_not_depend_on_its_batch(tiny_encoder):
    embedder = TextEmbedder(tiny_encoder)
    texts = ["clean", "", "the room was tiny and dark " * 40, "clean"]
    for text, vector in zip(texts, embedder.embed(texts), strict=True):
        assert vector == pytest.approx(embedder.embed([text])[0], abs=0.03)


def one_by_one(network, sequences):
    return [network(torch.tensor([ids]), torch.ones(1, len(ids)) > 0)[0] for ids in sequences]


def some_sequences():
    rng = random.Random(0)
    return [[rng.randrange(5, 50) for _ in range(rng.randint(2, 40))] for _ in range(150)]


@pytest.mark.parametrize("architecture", ["bert", "ernie", "cnn", "rnn"])
@pytest.mark.parametrize(
    ("precision", "slack"), [(torch.float32, 1e-4), (torch.bfloat16, 0.05), (torch.int8, 0.05)]
)
def test_the_engine_agrees_with_transformers_in_any_batch(tmp_path, architecture, precision, slack):
    if precision not in (torch.float32, torch.int8, hardware.best_precision(torch.device("cpu"))):
        pytest.skip("this CPU has no bf16")
    encoder = load_encoder(
        tiny.make_encoder(tmp_path, kind="ernie" if architecture == "ernie" else "bert")
    )
    network, sequences = PaperNetwork(encoder.module, architecture).eval(), some_sequences()
    with torch.no_grad():
        expected = torch.stack(one_by_one(network, sequences))
    fast = engine.Engine(network, encoder, precision)
    together = torch.stack(fast.run(sequences))
    assert torch.allclose(together, expected, atol=slack)
    alone = torch.stack([fast.run([sequence])[0] for sequence in sequences])
    assert (together - alone).abs().median() < 1e-5
    assert torch.allclose(together, alone, atol=slack / 5)
    assert network.encoder is encoder.module


@pytest.mark.parametrize(("heads", "width"), [(3, 78), (2, 128), (12, 384)])
@pytest.mark.parametrize("architecture", ["bert", "cnn"])
def test_the_kernels_serve_any_width_and_give_a_text_the_same_bits_in_any_batch(
    tiny_encoder, heads, width, architecture
):
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=(base := load_encoder(tiny_encoder)).module.config.vocab_size,
        hidden_size=width,
        num_hidden_layers=2,
        num_attention_heads=heads,
        intermediate_size=2 * width,
        initializer_range=width**-0.5,
    )
    network = PaperNetwork(transformers.BertModel(config), architecture).eval()
    sequences = [*some_sequences()[:12], [7], list(range(5, 21)), [*range(5, 50)] * 3]

    def hidden(network, sequences):
        [(order, ids, mask)] = engine.padded_batches(sequences, 10_000, torch.device("cpu"))
        with torch.no_grad():
            rows = network.encoder(ids, mask).last_hidden_state
        lengths = mask.sum(1) if architecture == "cnn" else [1] * len(order)
        return [rows[at, : lengths[at]] for at in map(order.index, range(len(order)))]

    expected = torch.cat(hidden(network, sequences))
    exact = engine.Engine(network, base, torch.float32).network
    assert torch.allclose(torch.cat(hidden(exact, sequences)), expected, atol=1e-4)
    quick = engine.Engine(network, base, torch.int8).network
    together = torch.cat(hidden(quick, sequences))
    assert (together - expected).norm() < 0.03 * expected.norm()
    assert torch.equal(together, torch.cat([hidden(quick, [ids])[0] for ids in sequences]))


def engine_with(tiny_encoder, change):
    base = load_encoder(tiny_encoder)
    with torch.no_grad():
        for layer in base.module.encoder.layer:
            change(layer)
    return engine.Engine(PaperNetwork(base.module, "bert"), base)


def test_one_huge_unit_does_not_take_all_of_the_range_of_int8(tiny_encoder, monkeypatch):
    def add_outlier(layer):
        layer.intermediate.dense.bias[0] = 3000
        layer.output.dense.weight[:, 0] = 0

    monkeypatch.setattr(engine, "has_quick_int8", lambda: True)
    assert engine_with(tiny_encoder, add_outlier).precision == torch.int8


def test_a_model_that_int8_disturbs_runs_in_floating_point(tiny_encoder, monkeypatch):
    def add_pair_that_cancels(layer):
        layer.intermediate.dense.weight[:2] = 0
        layer.intermediate.dense.bias[:2] = 3000
        layer.output.dense.weight[:, 0], layer.output.dense.weight[:, 1] = 1, -1

    monkeypatch.setattr(engine, "has_quick_int8", lambda: True)
    fast = engine_with(tiny_encoder, add_pair_that_cancels)
    assert fast.int8_error > engine.MOST_INT8_ERROR
    assert fast.precision.is_floating_point


def test_attention_is_right_where_its_scores_lie_far_apart(tiny_encoder):
    module = (base := load_encoder(tiny_encoder)).module
    network, sequences = PaperNetwork(module, "cnn").eval(), some_sequences()[:20]
    with torch.no_grad():
        module.encoder.layer[0].attention.self.query.weight *= 300
        expected = torch.stack(one_by_one(network, sequences))
    found = torch.stack(engine.Engine(network, base, torch.float32).run(sequences))
    assert torch.allclose(found, expected, atol=1e-3)


def test_batches_are_halved_when_memory_runs_out(tiny_encoder):
    class Cramped(PaperNetwork):
        room, largest = 300, 0

        def forward(self, ids, mask):
            if ids.numel() > Cramped.room:
                raise torch.OutOfMemoryError
            Cramped.largest = max(Cramped.largest, ids.numel())
            return super().forward(ids, mask)

    base = load_encoder(tiny_encoder)
    fast = engine.Engine(Cramped(base.module, "bert"), base)
    assert len(fast.run(some_sequences())) == 150
    assert 128 < Cramped.largest <= 256
    Cramped.room = 10
    with pytest.raises(UserError, match="too little free memory"):
        fast.run(some_sequences())
    Cramped.room = 10_000
    fast.run(some_sequences())
    assert Cramped.largest > 256


def test_streams_share_the_cores_and_leave_the_default_alone(tiny_encoder):
    class Counting(PaperNetwork):
        def forward(self, ids, mask):
            seen.add(torch.get_num_threads())
            return super().forward(ids, mask)

    base = load_encoder(tiny_encoder)
    fast, seen = engine.Engine(Counting(base.module, "bert"), base), set()
    before = torch.get_num_threads()
    try:
        torch.set_num_threads(1)
        alone = torch.stack(fast.run(some_sequences()))
        torch.set_num_threads(2)
        for _ in range(2):
            assert torch.allclose(torch.stack(fast.run(some_sequences())), alone, atol=1e-4)
        with ThreadPoolExecutor(1) as new:
            assert (seen, new.submit(torch.get_num_threads).result()) == ({1}, 2)
    finally:
        torch.set_num_threads(before)


def test_a_cards_budget_follows_its_free_memory():
    small, large = (engine.gpu_budget(transformers.BertConfig(), gb * 10**9) for gb in (1, 80))
    assert 4000 < small < 10_000
    assert large == engine.MOST_GPU_BUDGET


@pytest.mark.parametrize("precision", [torch.float32, torch.int8])
def test_weights_that_are_stored_transposed_give_the_same_result(tiny_encoder, precision):
    """Checkpoints that were converted from TensorFlow hold them so, and loading keeps that."""
    torch.manual_seed(0)
    base = load_encoder(tiny_encoder)
    sizes = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=base.module.config.vocab_size,
        num_hidden_layers=1,
        initializer_range=0.125,
        **sizes,
    )
    network, sequences = PaperNetwork(transformers.BertModel(config), "bert"), some_sequences()[:9]
    expected = torch.stack(engine.Engine(network, base, precision).run(sequences))
    for layer in network.encoder.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.weight.data = layer.weight.data.T.contiguous().T
    found = torch.stack(engine.Engine(network, base, precision).run(sequences))
    assert torch.allclose(found, expected, atol=0.01)
