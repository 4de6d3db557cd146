"""Reads a JSON list of texts with the bundled model of version 0.4, and prints its findings.

sentiment.py runs this with that version's source folder as PYTHONPATH.
"""

import json
import sys
from dataclasses import asdict

from mlcore.topics.matching import find_urgent

from mlcore.sentiment.card import BUNDLED
from mlcore.sentiment.model import SentimentModel
from mlcore.topics.vocabulary import DEFAULT_VOCABULARY, load_vocabulary

texts, vocabulary = json.load(sys.stdin), load_vocabulary(DEFAULT_VOCABULARY)
for text, found in zip(
    texts, SentimentModel.load(BUNDLED, sys.argv[1]).predict(texts), strict=True
):
    urgent = found and list(map(asdict, find_urgent(vocabulary, text, found.language)))
    print(json.dumps(found and asdict(found) | {"urgent": urgent}))
