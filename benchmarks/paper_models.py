"""Trains the rows of the Chinese table. Finished models are kept, and unfinished ones resume."""

import shutil
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from mlcore.sentiment.datasets import read_rated, read_reviews
from mlcore.sentiment.own.model import OwnModel
from mlcore.sentiment.own.recipe import CHINESE_BERT, Recipe
from mlcore.sentiment.own.splits import Splits
from mlcore.sentiment.own.trainer import train
from mlcore.training.fitting import Tracker

RECIPES = {
    "BERT": Recipe("bert", CHINESE_BERT, epochs=1),
    "BERT + CNN": Recipe("cnn", CHINESE_BERT, epochs=1),
    "BERT + RNN": Recipe("rnn", CHINESE_BERT, epochs=1),
    "BERT after knowledge masking": Recipe(
        "bert", CHINESE_BERT, epochs=1, knowledge_masking=True, masking_texts=4000
    ),
}


def tfidf_log_odds(data: Path, texts: list[str]) -> list[float]:
    reviews = read_reviews(data, "zh", "train")
    model = make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 2), min_df=2, sublinear_tf=True),
        LogisticRegression(C=10, max_iter=1000),
    ).fit([review.text for review in reviews], [review.positive for review in reviews])
    return list(model.decision_function(texts))


def trained(name: str, data: Path, work: Path) -> OwnModel:
    stem = "-".join(name.lower().replace("+", "").split())
    file = work / f"{stem}.zip"
    if not file.exists():
        splits = Splits(
            read_reviews(data, "zh", "train"), read_reviews(data, "zh", "validation"), []
        )
        unlabelled = [text for _, text in read_rated(data, "train")]
        model, _ = train(splits, RECIPES[name], lambda _: [], unlabelled, Tracker(work / stem))
        file.write_bytes(model.to_bytes())
        shutil.rmtree(work / stem)
    return OwnModel.from_bytes(file.read_bytes())
