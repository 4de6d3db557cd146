"""Scores polarity linearly from the TF-IDF of words and word pairs, or of Chinese characters."""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Self

import numpy as np
import torch

from mlcore.text.script import SIMPLIFIED
from mlcore.text.segments import HAN

MIN_TEXTS = 2

_UNITS = re.compile(rf"[{HAN}]|[^\W{HAN}]+|\S")


def hashed_ngrams(text: str) -> np.ndarray:
    """Hash the n-grams. Stored models hold these hashes, so a change needs a new file format."""
    singles = np.array(list(map(_hash, _UNITS.findall(text))), dtype=np.uint32)
    pairs = singles[:-1] * np.uint32(1_000_003) + singles[1:]
    return np.unique(np.concatenate([singles, pairs])).view(np.int32)


@lru_cache(maxsize=1 << 16)
def _hash(unit: str) -> int:
    return zlib.crc32(unicodedata.normalize("NFKC", unit).lower().translate(SIMPLIFIED).encode())


class Ngrams(torch.nn.Module):
    hashes: torch.Tensor
    idf: torch.Tensor

    def __init__(self, hashes: torch.Tensor, idf: torch.Tensor, weight: torch.Tensor) -> None:
        super().__init__()
        self.register_buffer("hashes", hashes)
        self.register_buffer("idf", idf.float())
        self.weight = torch.nn.Parameter(weight.float())

    @classmethod
    def untrained(cls, texts: Sequence[str]) -> Self:
        hashes, counts = np.unique(
            np.concatenate([hashed_ngrams(text) for text in texts]), return_counts=True
        )
        kept = counts >= min(MIN_TEXTS, counts.max())
        idf = torch.tensor(np.log(len(texts) / counts[kept]) + 1)
        return cls(torch.tensor(hashes[kept]), idf, torch.zeros(len(idf)))

    def features(self, text: str) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the places of the text's known n-grams, and their values."""
        hashes = torch.from_numpy(hashed_ngrams(text)).to(self.hashes.device)
        places = torch.searchsorted(self.hashes, hashes).clamp(max=len(self.hashes) - 1)
        places = places[self.hashes[places] == hashes]
        return places, torch.nn.functional.normalize(self.idf[places], dim=0)

    def forward(self, features: Sequence[tuple[torch.Tensor, torch.Tensor]]) -> torch.Tensor:
        places, values = (torch.cat(column) for column in zip(*features, strict=True))
        sizes = [len(text_places) for text_places, _ in features]
        return torch.stack([terms.sum() for terms in (self.weight[places] * values).split(sizes)])

    def log_odds(self, texts: Sequence[str]) -> list[float]:
        """Give what `forward` would, with numpy, which is far quicker on such short arrays."""
        known, idf, weight = (
            tensor.detach().cpu().numpy() for tensor in (self.hashes, self.idf, self.weight)
        )
        results = []
        for hashes in map(hashed_ngrams, texts):
            places = known.searchsorted(hashes).clip(max=len(known) - 1)
            places = places[known[places] == hashes]
            values = idf[places]
            results.append(
                float(weight[places] @ values) / max(float(values @ values) ** 0.5, 1e-12)
            )
        return results
