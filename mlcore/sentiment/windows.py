"""Cuts a text of any length into windows that the encoder can read."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mlcore.encoder import Encoder
from mlcore.text.segments import Span, clauses

WINDOW_TOKENS = 126


@dataclass(frozen=True)
class Document:
    windows: list[list[int]]  # Each is wrapped in the encoder's two special tokens.
    token_ends: np.ndarray  # The character offset at which each token ends.

    def tokens_in(self, span: Span) -> slice:
        return slice(*np.searchsorted(self.token_ends, span, side="right").tolist())


def to_documents(encoder: Encoder, texts: list[str]) -> list[Document]:
    if not texts:
        return []
    encoded = encoder.tokenize(texts)
    documents = []
    for text, ids, offsets in zip(
        texts, encoded["input_ids"], encoded["offset_mapping"], strict=True
    ):
        ends = np.array([end for _, end in offsets], dtype=np.int32)
        cuts = np.searchsorted(ends, [end for _, end in clauses(text)], side="right").tolist()
        windows = [encoder.wrap(ids[start:end]) for start, end in _pack(len(ids), cuts)]
        documents.append(Document(windows, ends))
    return documents


def _pack(token_count: int, clause_ends: list[int]) -> Iterator[Span]:
    """End each window with a clause, unless one clause fills it."""
    start = 0
    while start < token_count:
        end = min(start + WINDOW_TOKENS, token_count)
        fitting = bisect_right(clause_ends, end)
        if fitting and clause_ends[fitting - 1] > start:
            end = clause_ends[fitting - 1]
        yield start, end
        start = end
