"""A tiny encoder with random weights, and a labelled data folder made from the sample's phrases."""

import csv
import gzip
import json
import random
import re
from pathlib import Path

import torch
import transformers

from hotelplatform.sample import reviews as sample
from mlcore.sentiment.build.labels import digest_of
from mlcore.sentiment.datasets import SITES
from mlcore.sentiment.results import ASPECTS

PHRASES = json.loads(Path(sample.__file__).with_name("phrases.json").read_text("utf-8"))


def make_encoder(folder, seed=0, kind="bert"):
    text = json.dumps(PHRASES, ensure_ascii=False).lower()
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    words += sorted(set(re.findall(r"[a-z]+|\S", text)))
    tokenizer = transformers.BertTokenizer(vocab={word: n for n, word in enumerate(words)})
    tokenizer.save_pretrained(folder)
    torch.manual_seed(seed)
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(words),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=128,
        initializer_range=0.1,
    )
    model = transformers.AutoModel.from_config(config)
    torch.nn.init.normal_(model.get_input_embeddings().weight)
    model.save_pretrained(folder)
    return str(folder)


def make_data(folder):
    (folder / "sentiment").mkdir()
    (folder / "aspects").mkdir()
    reviews = [
        (review["text"], "negative" if review["rating"] < "3" else "positive")
        for review in random.Random(0).sample(list(sample.sample_reviews()), 600)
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
    rated = [(n, one["rating"][0], one["text"]) for n, one in enumerate(sample.sample_reviews(30))]
    for site in SITES.values():
        with gzip.open(folder / f"reviews/{site}.csv.gz", "wt", newline="") as file:
            csv.writer(file).writerows([("hotel", "rating", "text"), *rated])
    return folder


def make_labels(folder):
    with gzip.open(folder / "model-labelled.tsv.gz", "wt") as file:
        for phrases in PHRASES.values():
            for sign, kind in (("+", "praise"), ("-", "complaint")):
                for code, texts in zip("CMAFLRSV", phrases[kind], strict=True):
                    file.writelines(f"{digest_of(t)}\t0 {len(t)} {code}{sign}\n" for t in texts)
    (folder / "synthetic.tsv").write_text("+\tHighly recommended.{}\n-\tNever again.{}\n")
    (folder / "synthetic-hard.tsv").write_text("?\tKind staff, {S+}tiny room{R-}\n")
    (folder / "synthetic-boxes.tsv").write_text("?\tbreakfast{F+}\t\n?\t\tbreakfast{F-}\n" * 10)
    return folder


def tagged_reviews(count, language="en"):
    """Labelled by a word that the bundled model has never seen, so that training can beat it."""
    words = {"en": ("We stayed in the {} wing, room {}.", "north", "south")}
    words["zh"] = ("我们住在{}楼的{}号房间", "东", "西")
    pattern, good, bad = words[language]
    return [
        {
            "hotel": "Inn",
            "text": pattern.format(good if n % 2 else bad, n),
            "rating": f"{2 + n % 2}/5",
        }
        for n in range(count)
    ]
