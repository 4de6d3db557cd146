"""The names of everything that the model can find. Importing this does not import torch."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ProblemKind:
    """Says who mends a problem, and which topic and aspect it is a complaint about."""

    department: str
    topic: str | None = None  # Only the problem "other" has no topic and no aspect of its own.
    aspect: str | None = None


_TAXONOMY = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))

OTHER_PROBLEM = "other"
TOPICS: dict[str, str] = {  # Each topic has the aspect that it is listed under.
    topic: aspect for aspect, topics in _TAXONOMY["topics"].items() for topic in topics
}
PROBLEMS = {name: ProblemKind(**kind) for name, kind in _TAXONOMY["problems"].items()}
DEPARTMENTS = tuple(dict.fromkeys(kind.department for kind in PROBLEMS.values()))
MATTERS: tuple[str, ...] = tuple(_TAXONOMY["urgent"])
