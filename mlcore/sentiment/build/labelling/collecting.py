"""Stores a working folder's answers, and compares the two passes over the test set."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from mlcore.sentiment.build.labelling.codes import LabellingError, Labels, parse_codes
from mlcore.sentiment.build.labelling.passages import Passage
from mlcore.sentiment.build.labelling.sheets import (
    Answers,
    clause_ids,
    read_answer,
    read_sheets,
    write_sheets,
)
from mlcore.sentiment.build.labelling.stored import store

MEASURES = ("problems", "opinions", "topics", "urgent")


def collect(folder: Path, labels: Path) -> Iterator[str]:
    """Store every sound answer file, and yield a report. It can be run again as more arrive."""
    answers: dict[str, Answers] = defaultdict(dict)
    for file in sorted((folder / "answers").glob("*.txt")):
        try:
            name = file.name.split("-")[0] + Path(file.stem).suffix
            answers[name] |= read_answer(file)
        except (LabellingError, FileNotFoundError) as error:
            yield f"Left out {file.name}: {str(error).splitlines()[0]}"
    for name in ("train", "validation", "test.a", "test.b"):
        passages = _passages(folder, name.split(".")[0])
        store(labels, name, passages, answers[name])
        total = sum(len(passage.spans) for passage in passages)
        yield f"{name}: {len(answers[name])} of {total} clauses"
    test = _passages(folder, "test")
    yield from agreement(test, answers["test.a"], answers["test.b"])
    yield from _settle(folder, labels, test, answers)


def agreement(passages: list[Passage], first: Answers, second: Answers) -> Iterator[str]:
    """Yield the micro-F1 between two passes, by language."""
    pairs: dict[str, list[tuple[Labels, Labels]]] = defaultdict(list)
    for passage in passages:
        rest = [] if passage.language in ("en", "zh") else ["all but en, zh"]
        for clause in first.keys() & clause_ids(passage) & second.keys():
            if (ours := parse_codes(first[clause])) and (theirs := parse_codes(second[clause])):
                for group in ("all", passage.language, *rest):
                    pairs[group].append((ours, theirs))
    for group, both in sorted(pairs.items(), key=lambda item: -len(item[1])):
        scores = ", ".join(f"{measure} {_f1(both, measure)}" for measure in MEASURES)
        yield f"Agreement, {group} ({len(both)} clauses): {scores}"


def _f1(pairs: list[tuple[Labels, Labels]], measure: str) -> str:
    sets = [(getattr(ours, measure), getattr(theirs, measure)) for ours, theirs in pairs]
    total = sum(len(ours) + len(theirs) for ours, theirs in sets)
    return (
        f"{2 * sum(len(ours & theirs) for ours, theirs in sets) / total:.2f}" if total else "none"
    )


def _settle(
    folder: Path, labels: Path, test: list[Passage], answers: dict[str, Answers]
) -> Iterator[str]:
    first, second = answers["test.a"], answers["test.b"]
    disputes = {
        clause: " | ".join(sorted([first[clause], second[clause]]))  # Sorting hides who said which.
        for clause in first.keys() & second.keys() - answers["dispute"].keys()
        if parse_codes(first[clause]) != parse_codes(second[clause])
    }
    drawn = {clause for sheet in read_sheets(folder, "dispute") for clause in sheet.asked}
    new = {clause: codes for clause, codes in disputes.items() if clause not in drawn}
    disputed = [passage for passage in test if new.keys() & clause_ids(passage)]
    for sheet in write_sheets(folder, "dispute", disputed, new):
        yield f"Drew {sheet.name}: {len(sheet.asked)} clauses"
    # Storing only the agreed clauses would make the test set easier than it is.
    if disputes or not len(first) == len(second) == sum(len(passage.spans) for passage in test):
        yield f"test: not stored until both passes are whole; {len(disputes)} disputes are open"
    else:
        store(labels, "test", test, first | answers["dispute"])
        yield f"test: {len(first)} clauses, {len(answers['dispute'])} settled by a third pass"


def _passages(folder: Path, kind: str) -> list[Passage]:
    return [passage for sheet in read_sheets(folder, kind) for passage in sheet.passages]
