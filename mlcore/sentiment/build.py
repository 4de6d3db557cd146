"""Rebuilds the bundled model: python -m mlcore.sentiment.build DATA_FOLDER"""

import argparse
import random
from dataclasses import asdict, replace
from pathlib import Path

from mlcore.encoder import load_encoder
from mlcore.sentiment.calibration import calibrate
from mlcore.sentiment.card import BUNDLED, DEFAULT_ENCODER
from mlcore.sentiment.datasets import (
    LANGUAGES,
    balanced,
    passages,
    read_rated,
    read_reviews,
    read_sentences,
)
from mlcore.sentiment.model import save
from mlcore.sentiment.training import Recipe, train

EPOCHS = 3
RECENT_DRAWS = 4
CREDITS = [
    "Chinese reviews: Tan Songbo's ChnSentiCorp, and online_shopping_10_cats, "
    "from SophonPlus/ChineseNlpCorpus",
    "Recent Chinese reviews: 15968865116/CtripHotelComment, labelled by the guests' ratings",
    "English reviews: Hongning Wang et al., LARA, labelled by the guests' ratings",
    "Aspects: Chebolu et al., OATS; Wu et al., M-ABSA",
]


def build(
    data: Path, out: Path, base: str, layers: int, recipe: Recipe, checkpoint: Path | None = None
) -> None:
    encoder = load_encoder(
        base,
        num_hidden_layers=layers,
        attention_probs_dropout_prob=0.0,
        attn_implementation="eager",  # The fused kernel's backward pass is slow on a CPU.
    )
    chinese, english = (read_reviews(data, language, "train") for language in LANGUAGES)
    sentences = read_sentences(data, "train")
    rng = random.Random(recipe.seed)
    # English has five times the tokens of Chinese, so an epoch takes half of it.
    epochs = [chinese + english[n % 2 :: 2] + list(passages(sentences, rng)) for n in range(EPOCHS)]
    network = train(encoder, epochs, recipe, checkpoint)

    # The Chinese set is old and its reviews are long. From it alone, brief praise such as
    # 服务态度好 reads as a complaint. So a gentler pass adds recent reviews to some of the rest.
    rated = read_rated(data, "train")
    recent = [example for _ in range(RECENT_DRAWS) for example in balanced(rated, rng)]
    mixed = recent + chinese + english[::8] + list(passages(sentences, rng))
    gentle = replace(recipe, learning_rate=recipe.learning_rate / 2)
    second = checkpoint.with_stem(f"{checkpoint.stem}-recent") if checkpoint else None
    network = train(encoder, [mixed], gentle, second, network)

    held_out = [r for language in LANGUAGES for r in read_reviews(data, language, "validation")]
    calibrate(encoder, network, held_out, read_sentences(data, "validation"))
    about = {
        "base": base,
        "recipe": {**asdict(recipe), "epochs": EPOCHS, "recent_draws": RECENT_DRAWS},
        "credits": CREDITS,
        "terms": "Most of the training data states no licence. None of it is distributed here.",
    }
    save(out, encoder, network, about)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, default=BUNDLED)
    parser.add_argument("--base", default=DEFAULT_ENCODER)
    parser.add_argument("--layers", type=int, default=6)
    parser.add_argument(
        "--checkpoint", type=Path, help="a file to save progress to and resume from"
    )
    given = parser.parse_args()
    build(given.data, given.out, given.base, given.layers, Recipe(), given.checkpoint)
