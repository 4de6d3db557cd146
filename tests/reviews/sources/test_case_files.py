"""Imports a folder of sample exports, each described by a line of its expected.jsonl.

Run it as `CASE_FILES=FOLDER pytest tests/reviews/sources/test_case_files.py`.
"""

import json
import os
from pathlib import Path

import pytest
from django.core.management import CommandError

FOLDER = Path(os.environ.get("CASE_FILES", "none"))
EXPECTED = FOLDER / "expected.jsonl"
CASES = list(map(json.loads, EXPECTED.read_text().splitlines())) if EXPECTED.exists() else []


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_sample_export_gives_its_expected_reviews(case, import_reviews, exported):
    try:
        import_reviews((FOLDER / case["file"]).read_bytes(), *case["args"])
    except CommandError as refusal:
        if case.get("may_ask") and "could be" in str(refusal):
            return
        raise
    rows = exported()
    found = {
        "count": len(rows),
        "hotels": sorted({row["hotel"] for row in rows}),
        "ratings": [row["rating"] for row in rows],
        "dates": [row["date"] for row in rows],
        "scale": max((row["scale"] for row in rows if row["scale"]), default=None),
    }
    assert {key: found[key] for key in case.keys() & found} == {
        key: case[key] for key in case.keys() & found
    }
    texts = "\n".join(row["text"] for row in rows)
    assert [text for text in case.get("contains", ()) if text not in texts] == []
    assert [text for text in case.get("lacks", ()) if text in texts] == []


@pytest.mark.parametrize(
    "case", [case for case in CASES if "analyze_labels" in case], ids=lambda case: case["file"]
)
def test_a_sample_export_gets_its_expected_labels(case, lines):
    results = [row["sentiment"] for row in lines("analyze", FOLDER / case["file"])]
    assert [result and result["label"] for result in results] == case["analyze_labels"]
