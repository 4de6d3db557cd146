"""Fits the head's scale and thresholds on validation data, and folds them into its weights."""

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from mlcore.encoder import Encoder
from mlcore.sentiment.datasets import Example, Sentence
from mlcore.sentiment.model import SentimentModel
from mlcore.sentiment.network import OPINIONS, VOTE, SentimentNetwork, polarity_log_odds
from mlcore.sentiment.results import OPINION_KINDS, POLARITIES

THRESHOLDS = np.arange(-3, 2, 0.25)


def calibrate(
    encoder: Encoder, network: SentimentNetwork, reviews: list[Example], sentences: list[Sentence]
) -> None:
    model = SentimentModel(encoder, network, torch.float32)  # Less would round the weights.
    labels = {review.text: review.positive for review in reviews}
    votes = {text: polarity_log_odds(s).item() for text, _, s in model.token_scores(list(labels))}
    fitted = LogisticRegression(class_weight="balanced").fit(
        [[vote] for vote in votes.values()], [labels[text] for text in votes]
    )

    kinds = {sentence.text: sentence.kinds for sentence in sentences}
    peaks = {text: s[:, OPINIONS].amax(0) for text, _, s in model.token_scores(list(kinds))}
    scores = torch.stack(list(peaks.values())).numpy()
    truth = np.array([[kind in kinds[text] for kind in OPINION_KINDS] for text in peaks])

    head = network.head
    with torch.no_grad():
        head.weight[VOTE] *= fitted.coef_.item()
        head.bias[VOTE] = head.bias[VOTE] * fitted.coef_.item() + fitted.intercept_.item()
        for polarity in POLARITIES:
            columns = [index for index, kind in enumerate(OPINION_KINDS) if kind[1] == polarity]
            head.bias[OPINIONS][columns] -= _best_threshold(scores[:, columns], truth[:, columns])


def _best_threshold(scores: np.ndarray, truth: np.ndarray) -> float:
    f1 = [f1_score(truth.ravel(), scores.ravel() > cut, zero_division=0) for cut in THRESHOLDS]
    return float(THRESHOLDS[np.argmax(f1)])
