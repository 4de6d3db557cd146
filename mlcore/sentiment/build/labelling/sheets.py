"""Writes sheets to a working folder, and reads their answers.

sheets/NAME.txt is what a labeller reads, and keys/NAME.json says where its clauses came from.
The answer is answers/NAME.txt, or for a test sheet answers/NAME.a.txt and answers/NAME.b.txt.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from mlcore.sentiment.build.labelling.codes import LabellingError, parse_codes
from mlcore.sentiment.build.labelling.passages import Passage
from mlcore.text.segments import Span

SHEET_CLAUSES = 350
SHEET_BYTES = 27_500
ClauseId = tuple[str, Span]  # The text's digest, and the clause's offsets.
Answers = dict[ClauseId, str]


@dataclass(frozen=True)
class Sheet:
    name: str
    passages: list[Passage]
    asked: list[ClauseId]  # In the order of their numbers.


def clause_ids(passage: Passage) -> list[ClauseId]:
    return [(passage.digest, span) for span in passage.spans]


def write_sheets(
    folder: Path, kind: str, passages: Iterable[Passage], disputes: Mapping[ClauseId, str] = {}
) -> list[Sheet]:
    """Add sheets after the folder's last. Given disputes, only those clauses are asked."""
    for part in ("sheets", "keys", "answers"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    batches: list[list[Passage]] = []
    for passage in passages:
        if batches and _fits(*_render([*batches[-1], passage], disputes)):
            batches[-1].append(passage)
        else:
            batches.append([passage])
    sheets = []
    for number, batch in enumerate(batches, len(read_sheets(folder, kind)) + 1):
        text, asked = _render(batch, disputes)
        sheet = Sheet(f"{kind}-{number:02}", batch, asked)
        (folder / "sheets" / f"{sheet.name}.txt").write_text(text, "utf-8")
        (folder / "keys" / f"{sheet.name}.json").write_text(json.dumps(asdict(sheet)), "utf-8")
        sheets.append(sheet)
    return sheets


def read_sheets(folder: Path, kind: str) -> list[Sheet]:
    return [_read_key(file) for file in sorted((folder / "keys").glob(f"{kind}-*.json"))]


def read_answer(file: Path) -> Answers:
    """Return each clause's codes, or raise an error that lists every fault in the file."""
    sheet = _read_key(file.resolve().parent.parent / "keys" / f"{file.name.split('.')[0]}.json")
    names = [sheet.name + suffix for suffix in answer_suffixes(sheet.name.split("-")[0])]
    faults = [] if file.name in names else [f"name this file {' or '.join(names)}"]
    unanswered = {str(number): clause for number, clause in enumerate(sheet.asked, 1)}
    answers = {}
    for number, *codes in filter(None, map(str.split, file.read_text("utf-8").splitlines())):
        if number not in unanswered:
            faults.append(f"{number}: repeated, or not a number on the sheet")
            continue
        answers[unanswered.pop(number)] = " ".join(codes)
        try:
            parse_codes(" ".join(codes))
        except LabellingError as error:
            faults.append(f"{number}: {error}")
    if unanswered:
        faults.append(f"missing: {' '.join(unanswered)}")
    if faults:
        raise LabellingError("\n".join(f"{file.name}: {fault}" for fault in faults))
    return answers


def answer_suffixes(kind: str) -> tuple[str, ...]:
    return (".a.txt", ".b.txt") if kind == "test" else (".txt",)


def _read_key(file: Path) -> Sheet:
    key = json.loads(file.read_text("utf-8"))
    passages = [
        Passage(**row | {"spans": tuple(map(tuple, row["spans"])), "texts": tuple(row["texts"])})
        for row in key["passages"]
    ]
    return Sheet(key["name"], passages, [(digest, tuple(span)) for digest, span in key["asked"]])


def _render(
    passages: list[Passage], disputes: Mapping[ClauseId, str]
) -> tuple[str, list[ClauseId]]:
    lines, asked = [], []
    for passage in passages:
        for clause, text in zip(clause_ids(passage), passage.texts, strict=True):
            words = " ".join(text.split())
            if disputes and clause not in disputes:
                lines.append(f"  ({words})")
                continue
            asked.append(clause)
            lines.append(f"{len(asked)} {words}")
            if disputes:
                lines.append(f"    {disputes[clause]}")
        lines.append("")
    return "\n".join([*lines, f"END: {len(asked)} clauses\n"]), asked


def _fits(text: str, asked: list[ClauseId]) -> bool:
    return len(asked) <= SHEET_CLAUSES and len(text.encode()) <= SHEET_BYTES
