"""Counts what an import did with each row, and collects its notes and problems."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

from mlcore.messages import Message, joined

CREATED, UPDATED, UNCHANGED, REJECTED = OUTCOMES = ("created", "updated", "unchanged", "rejected")
MAX_PROBLEMS = 10_000


@dataclass(frozen=True)
class Problem:
    file: str
    row: int
    reason: str
    rejected: bool

    def __str__(self) -> str:
        return (
            f"{self.file}, row {self.row}: {'rejected' if self.rejected else 'kept'}. {self.reason}"
        )


@dataclass
class Report:
    counts: Counter[str] = field(default_factory=Counter)
    problems: list[Problem] = field(default_factory=list)
    _noted: dict[str, list[str]] = field(default_factory=dict)

    def add_problem(self, problem: Problem) -> None:
        self.counts[REJECTED] += problem.rejected
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(problem)

    def note(self, file: str, text: str) -> None:
        self._noted.setdefault(text, []).append(file)

    @property
    def notes(self) -> list[str]:
        """Return each note once, though it may hold for hundreds of pages in a zip."""
        return [
            Message("{file} and {count:,} more: {note}", file=first, count=len(others), note=text)
            if others
            else joined([first, text], ": ")
            for text, (first, *others) in self._noted.items()
        ]

    def as_json(self) -> dict[str, Any]:
        return totals(self.counts) | {"problems": [asdict(problem) for problem in self.problems]}

    def __str__(self) -> str:
        counts = ", ".join(f"{self.counts[outcome]:,} {outcome}" for outcome in OUTCOMES)
        return f"{self.counts.total():,} rows: {counts}."


def totals(counts: Counter[str]) -> dict[str, Any]:
    return {"rows": counts.total(), **{outcome: counts[outcome] for outcome in OUTCOMES}}
