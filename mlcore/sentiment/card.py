"""Names the files of the bundled sentiment model, and reads its model card without torch."""

import json
from pathlib import Path
from typing import Any

BUNDLED = Path(__file__).parent / "bundled"
DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MODEL_CARD_FILE = "card.json"
WEIGHTS_FILE = "weights.safetensors"


def read_model_card(folder: Path) -> dict[str, Any]:
    model_card: dict[str, Any] = json.loads((folder / MODEL_CARD_FILE).read_text("utf-8"))
    return model_card
