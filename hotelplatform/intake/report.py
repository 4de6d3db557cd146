"""What an import did. Every row is created, updated, unchanged or rejected."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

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
    notes: list[str] = field(default_factory=list)

    def add_problem(self, problem: Problem) -> None:
        self.counts[REJECTED] += problem.rejected
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(problem)
            if len(self.problems) == MAX_PROBLEMS:
                self.notes.append(f"Only the first {MAX_PROBLEMS:,} problems are listed.")

    def as_json(self) -> dict[str, Any]:
        return {
            "rows": self.counts.total(),
            **{outcome: self.counts[outcome] for outcome in OUTCOMES},
            "problems": [asdict(problem) for problem in self.problems],
        }

    def __str__(self) -> str:
        counts = ", ".join(f"{self.counts[outcome]:,} {outcome}" for outcome in OUTCOMES)
        return f"{self.counts.total():,} rows: {counts}."
