"""A tiny encoder with random weights, and a labelled data folder made from the sample's phrases."""

import csv
import gzip
import json
import re
from pathlib import Path

import torch
import transformers

from hotelplatform.sample import reviews as sample
from mlcore.sentiment.results import ASPECTS

PHRASES = json.loads(Path(sample.__file__).with_name("phrases.json").read_text("utf-8"))


def make_encoder(folder, seed=0):
    text = json.dumps(PHRASES, ensure_ascii=False).lower()
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    words += sorted(set(re.findall(r"[a-z]+|\S", text)))
    tokenizer = transformers.BertTokenizer(vocab={word: n for n, word in enumerate(words)})
    tokenizer.save_pretrained(folder)
    torch.manual_seed(seed)
    config = transformers.BertConfig(
        vocab_size=len(words),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=128,
        initializer_range=0.1,
    )
    model = transformers.BertModel(config)
    torch.nn.init.normal_(model.get_input_embeddings().weight)
    model.save_pretrained(folder)
    return str(folder)


def make_data(folder):
    (folder / "sentiment").mkdir()
    (folder / "aspects").mkdir()
    reviews = [
        (review["text"], "negative" if review["rating"] < "3" else "positive")
        for review in sample.sample_reviews()
    ]
    sentences = [
        {"review": aspect, "language": language, "text": text, "labels": [[aspect, polarity]]}
        for language, phrases in PHRASES.items()
        for polarity, kind in (("positive", "praise"), ("negative", "complaint"))
        for aspect, texts in zip(ASPECTS, phrases[kind], strict=True)
        for text in texts
    ]
    for split, some in (("train", reviews[:500]), ("validation", reviews[500:])):
        for language in ("zh", "en"):
            with gzip.open(
                folder / f"sentiment/{language}-{split}.csv.gz", "wt", newline=""
            ) as file:
                rows = [row for row in some if row[0].isascii() == (language == "en")]
                csv.writer(file).writerows([("text", "label"), *rows])
        with gzip.open(folder / f"aspects/{split}.jsonl.gz", "wt") as file:
            file.writelines(json.dumps(sentence) + "\n" for sentence in sentences * 3)
    (folder / "reviews").mkdir()
    with gzip.open(folder / "reviews/ctrip.csv.gz", "wt", newline="") as file:
        rated = [
            (n, one["rating"][0], one["text"]) for n, one in enumerate(sample.sample_reviews(30))
        ]
        csv.writer(file).writerows([("hotel", "rating", "text"), *rated])
    return folder
