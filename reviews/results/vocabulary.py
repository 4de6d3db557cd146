"""Loads the vocabulary of topics and urgent matters: the data folder's, or else the bundled one."""

from functools import lru_cache
from pathlib import Path

from django.conf import settings

from mlcore.topics.vocabulary import DEFAULT_VOCABULARY, Vocabulary, load_vocabulary


def own_vocabulary_path() -> Path:
    return Path(settings.MEDIA_ROOT) / "vocabulary.toml"


def current_vocabulary() -> Vocabulary:
    path = own_vocabulary_path() if own_vocabulary_path().exists() else DEFAULT_VOCABULARY
    return _load(path, path.read_bytes())


@lru_cache(maxsize=1)
def _load(path: Path, content: bytes) -> Vocabulary:
    """`content` is only the cache's key, so that a running worker sees an edit."""
    return load_vocabulary(path)
