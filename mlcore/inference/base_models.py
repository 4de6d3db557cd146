"""Says which revision of a base model to use, and where this machine already holds it."""

from pathlib import Path

from huggingface_hub import try_to_load_from_cache

# Commits on huggingface.co, whose main branches can change under a trained model.
REVISIONS = {
    "google-bert/bert-base-chinese": "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
    "google-bert/bert-base-multilingual-cased": "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
    "nghuyong/ernie-3.0-base-zh": "8ad12310fa2e9668f9df5dd15e3857e374ab8147",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}


def revision_of(name: str) -> str:
    return REVISIONS.get(name, "main")


def cached_folder(name: str) -> Path | None:
    """Find the model in Hugging Face's cache, with no request. The folder may be incomplete."""
    # A cache filled before a model was pinned holds the revision that its user has trained on.
    for revision in (revision_of(name), "main"):
        config = try_to_load_from_cache(name, "config.json", revision=revision)
        if isinstance(config, str):
            return Path(config).parent
    return None
