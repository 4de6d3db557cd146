"""Runs one BERT-base classifier in several ways, each as a function from texts to logits."""

import numpy as np
import torch
import transformers

from mlcore.inference.encoder import load_encoder
from mlcore.inference.engine import MOST_INT8_ERROR, Engine
from mlcore.inference.hardware import best_device

MAX_TOKENS = 512
CLASSIFIER = transformers.AutoModelForSequenceClassification


def pipeline(model, batch_size=1, precision=torch.float32):
    """Run it at its defaults unless told, but truncate, or a long review would be an error."""
    device = None if best_device().type == "cuda" else "cpu"
    classify = transformers.pipeline("text-classification", model, device=device, dtype=precision)
    labels = classify.model.config.label2id

    def run(texts):
        results = classify(texts, truncation=True, max_length=MAX_TOKENS, batch_size=batch_size)
        return np.eye(len(labels))[[labels[result["label"]] for result in results]]

    return run


class _Network(torch.nn.Module):
    reads_first_token_only = True

    def __init__(self, classifier):
        super().__init__()
        self.encoder, self.output = classifier.bert, classifier.classifier
        self.pooler, self.encoder.pooler = self.encoder.pooler, None

    def forward(self, ids, mask):
        hidden = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        return self.output(self.pooler(hidden.float()))


def ours(model, precision=None):
    encoder = load_encoder(model, loader=CLASSIFIER)
    engine = Engine(_Network(encoder.module), encoder, precision)
    print(f"Ours runs in {engine.precision} on {engine.device}.", flush=True)
    if engine.int8_error is not None:
        print(f"Its int8 check finds {engine.int8_error:.3f}, and allows {MOST_INT8_ERROR}.")
    return lambda texts: torch.stack(engine.run(sequences_of(encoder, texts))).numpy()


def sequences_of(encoder, texts):
    return [encoder.wrap(ids[: MAX_TOKENS - 2]) for ids in encoder.token_ids(texts)]


def operations(model, texts):
    """Count each text's operations in the layers' products with weights, without padding."""
    encoder = load_encoder(model)
    weights = sum(p.numel() for p in encoder.module.encoder.parameters() if p.dim() == 2)
    return [2 * weights * len(sequence) for sequence in sequences_of(encoder, texts)]


def write_random_model(folder, texts):
    """Make a model of BERT-base's size that has a token for each character."""
    characters = sorted(set("".join(texts).lower()))
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *characters,
        *(f"##{c}" for c in characters),
    ]
    tokenizer = transformers.BertTokenizer(vocab={word: at for at, word in enumerate(words)})
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=len(words), num_labels=5)
    model = CLASSIFIER.from_config(config).eval()
    batch = tokenizer(texts[:64], padding=True, truncation=True, max_length=64, return_tensors="pt")
    with torch.no_grad():  # Or one label would always win, and anything would agree with it.
        model.classifier.bias -= model(**batch).logits.mean(0)
    model.save_pretrained(folder)
