import csv
import gzip
import json
import re
import tomllib

import pytest

from mlcore.sentiment.build.labelling.__main__ import main
from mlcore.sentiment.build.labelling.codes import (
    ASPECT_OF_LETTER,
    LabellingError,
    parse_codes,
)
from mlcore.sentiment.build.labelling.passages import short_clauses
from mlcore.sentiment.build.labelling.sheets import read_sheets
from mlcore.sentiment.build.labelling.sources import SPLITS
from mlcore.sentiment.build.labelling.stored import clauses_of, load_labelled, read_hard_cases
from mlcore.sentiment.build.marks import OWN_LABELS
from mlcore.sentiment.datasets import split_of
from mlcore.sentiment.taxonomy import MATTERS, PROBLEMS, TOPICS

SHARED = "Every split holds this very complaint."


def write_csv(file, header, rows):
    file.parent.mkdir(parents=True, exist_ok=True)
    with gzip.open(file, "wt", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([header.split(), *rows])


@pytest.fixture
def data(tmp_path):
    data = tmp_path / "data"
    hotels = [f"hotel {number}" for number in range(12)]
    reviews = [
        (hotel, 1, f"{split_of(hotel)} {hotel} was loud. {hotel} stank.") for hotel in hotels
    ]
    write_csv(data / "reviews/tripadvisor.csv.gz", "hotel rating text", reviews)
    for name in ("ctrip", "booking-arabic"):
        write_csv(data / f"reviews/{name}.csv.gz", "hotel rating text", [])
    write_csv(data / "listings/singapore-2023-reviews.csv.gz", "listing_id comments", [])
    for split in SPLITS:
        for language in ("en", "zh"):
            write_csv(data / f"sentiment/{language}-{split}.csv.gz", "text label", [])
        count = 1500 if split == "train" else 4
        boxes = [f"{split} room {n} was {'loud' if n % 2 else 'tiny'}" for n in range(count)]
        rows = [(text, "disliked") for text in [*boxes, SHARED]]
        write_csv(data / f"boxes/{split}.csv.gz", "text box", rows)
        row = {"review": "1", "language": "de", "text": f"{split} zu laut", "complaint": True}
        for name in ("opinions", "aspects", "aspects-native"):
            (data / name).mkdir(exist_ok=True)
            (data / name / f"{split}.jsonl.gz").write_bytes(gzip.compress(json.dumps(row).encode()))
    return data


@pytest.fixture
def folder(data, tmp_path):
    assert main(["draw", str(data), str(tmp_path / "work")]) == 0
    return tmp_path / "work"


def by_loudness(text):
    return "noise" if "loud" in text else "."


def answer(folder, kind, suffix="", label=by_loudness):
    for sheet in (folder / "sheets").glob(f"{kind}-*"):
        clauses = re.findall(r"^(\d+) (.*)", sheet.read_text("utf-8"), re.MULTILINE)
        lines = "".join(f"{number} {label(text)}\n" for number, text in clauses)
        (folder / "answers" / f"{sheet.stem}{suffix}.txt").write_text(lines)


def collect(folder):
    assert main(["collect", str(folder), "--labels", str(folder)]) == 0


def texts(folder, kind):
    sheets = read_sheets(folder, kind)
    return [text for sheet in sheets for passage in sheet.passages for text in passage.texts]


def test_codes_imply_topics_and_aspects():
    labels = parse_codes("missing_item linen- bathroom+C staff+ O- !theft")
    assert labels.problems == {"missing_item"}
    assert labels.urgent == {"theft"}
    assert {name for name, side in labels.topics if side == "negative"} == {"amenities", "linen"}
    assert labels.opinions == {
        ("room", "negative"),
        ("overall", "negative"),
        ("cleanliness", "positive"),
        ("service", "positive"),
    }


@pytest.mark.parametrize("codes", ["", "nosie", "bed-", "R-", "other", "!theft", ". bed", "R+C"])
def test_incomplete_or_unknown_codes_are_refused(codes):
    with pytest.raises(LabellingError):
        parse_codes(codes)


def test_the_guide_and_seeds_agree_with_the_taxonomy():
    guide = (OWN_LABELS / "GUIDE.md").read_text("utf-8")
    quoted = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", guide))))
    assert {*PROBLEMS, *MATTERS, *TOPICS} <= quoted
    for name in PROBLEMS.keys() - {"other"}:
        assert PROBLEMS[name].topic in TOPICS
        assert PROBLEMS[name].aspect in ASPECT_OF_LETTER.values()
    seeds = tomllib.loads((OWN_LABELS / "seeds.toml").read_text("utf-8"))
    assert seeds["seeded"].keys() <= PROBLEMS.keys()
    assert tuple(seeds["urgent"]) == MATTERS


def test_a_long_unpunctuated_clause_is_cut_at_a_capital():
    parts = [
        "The corridor carpet was sticky all the way down",
        "Nobody ever answered the phone " * 2,
    ]
    text = " ".join(parts)
    assert [text[a:b] for a, b in short_clauses(text)] == [part.strip() for part in parts]


def test_splits_share_no_text_and_sheets_are_never_redrawn(data, folder):
    assert [SHARED in texts(folder, split) for split in SPLITS] == [True, False, False]
    for split in SPLITS:
        assert {text.split()[0] for text in texts(folder, split)} & set(SPLITS) == {split}
    assert max(len(sheet.asked) for sheet in read_sheets(folder, "train")) == 350
    assert main(["draw", str(data), str(folder)]) == 1


def test_check_names_gaps_repeats_and_unknown_codes(folder, capsys):
    file = folder / "answers/validation-01.txt"
    file.write_text("1 .\n1 .\n3 nosie\n")
    assert main(["check", str(file)]) == 1
    faults = capsys.readouterr().err
    assert all(part in faults for part in ("1: repeated", "3: unknown code nosie", "missing: 2 4"))
    answer(folder, "validation")
    assert main(["check", str(file)]) == 0


def test_labels_are_stored_without_text_and_guide_the_next_round(data, folder):
    answer(folder, "train")
    collect(folder)
    assert b"loud" not in gzip.decompress((folder / "clauses-train.tsv.gz").read_bytes())
    loaded = dict(clauses_of(load_labelled(data, "train", folder)))
    assert loaded == {text: parse_codes(by_loudness(text)) for text in texts(folder, "train")}
    assert main(["draw", str(data), str(folder), "--uncertain", "50", "--labels", str(folder)]) == 0
    added = read_sheets(folder, "train")[-1].passages
    assert [passage.stratum for passage in added] == ["uncertain/boxes"] * 10
    assert not loaded.keys() & {text for passage in added for text in passage.texts}


def test_a_third_pass_settles_what_two_passes_dispute(data, folder, capsys):
    answer(folder, "test", ".a")
    answer(folder, "test", ".b", lambda text: "other R-" if text == SHARED else by_loudness(text))
    collect(folder)
    collect(folder)
    loud = sum("loud" in text for text in texts(folder, "test"))
    assert f"problems {2 * loud / (2 * loud + 1):.2f}" in capsys.readouterr().out
    assert [len(sheet.asked) for sheet in read_sheets(folder, "dispute")] == [1]
    assert load_labelled(data, "test", folder) == []
    answer(folder, "dispute", label=lambda text: "worn")
    collect(folder)
    assert [
        dict(clauses_of(load_labelled(data, name, folder)))[SHARED].problems
        for name in ("test.a", "test.b", "test")
    ] == [set(), {"other"}, {"worn"}]


def test_hard_cases_are_read_and_checked(tmp_path, capsys):
    file = tmp_path / "cases.tsv"
    file.write_text("de\tRuhig, {noise+}aber eng.{room_small}\n")
    assert list(clauses_of(read_hard_cases(file))) == [
        ("Ruhig, ", parse_codes("noise+")),
        ("aber eng.", parse_codes("room_small")),
    ]
    file.write_text("en\tQuiet,{noise+} but tiny\nen\tTiny{small}\n")
    assert main(["check", str(file)]) == 1
    assert re.findall(r"line \d", capsys.readouterr().err) == ["line 1", "line 2"]
