"""Reads JSON and JSON Lines as a table: of its lists of records, the one that fits best."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

from hotelplatform.intake.files import limits
from hotelplatform.intake.files.csv_file import Cells, Fit, OtherTable
from hotelplatform.intake.files.cues import has_cue
from hotelplatform.intake.files.json_records import Flat, Path, keyed_items, records_in, too_deep
from hotelplatform.intake.files.text import Text
from hotelplatform.intake.files.workbook import as_text
from mlcore.errors import UserError
from mlcore.messages import Message

_START = re.compile(r"\s*(\{|\[\s*([{\]]|\[\s*[{\[]|$))")
_SPACE = re.compile(r"\s*")
_ASIDE = re.compile("repl|(owner|manage|host|hotel).*(respon|answer)|photo|image|回复|回覆", re.I)
_ANSWERS = re.compile("respon|answer", re.IGNORECASE)  # A hotel's, unless they are all there is.
_DAMAGED = object()
SAMPLE_RECORDS = 30

# Whether some rows hold texts, and how much their values look like the records that are sought.
Evidence = Callable[[Sequence[str], Sequence[Sequence[str]]], tuple[bool, int]]


def is_json(text: Text) -> bool:
    return bool(_START.match(next(filter(str.strip, text.lines(1000)), "")))


class JsonFile:
    def __init__(self, text: Text, fit: Fit, evidence: Evidence) -> None:
        self._text = text
        own: dict[Path, Flat] = defaultdict(dict)
        listed: dict[Path, Flat] = defaultdict(dict)
        samples: dict[Path, list[Flat]] = defaultdict(list)
        for _, document in self._documents():
            for path, record in records_in(document, limits.MAX_JSON_DEPTH):
                if len(samples[path]) < SAMPLE_RECORDS:
                    samples[path].append(record.own)
                if len(own[path]) + len(listed[path]) <= limits.MAX_COLUMNS:
                    own[path].update(dict.fromkeys(record.own))
                    listed[path].update(dict.fromkeys(record.listed))
                if len(own) > limits.MAX_PARTS:
                    raise UserError(
                        "Its JSON holds over {limit:,} kinds of list.", limit=limits.MAX_PARTS
                    )
        narrow = (path for path in own if len(own[path]) + len(listed[path]) <= limits.MAX_COLUMNS)
        fits = {path: fit(list(own[path])) for path in narrow}
        if own and not fits:
            raise UserError(
                "Its JSON objects have over {limit:,} fields.", limit=limits.MAX_COLUMNS
            )
        if not fits:
            raise OtherTable("It holds no JSON objects.")

        def rank(path: Path) -> tuple[Any, ...]:
            keys = list(own[path])
            rows = [[_as_text(record.get(key)) for key in keys] for record in samples[path]]
            has_text, weight = evidence(keys, rows)
            is_named, known = fits[path]
            is_aside = bool(_ASIDE.search("".join(path[-1:])))
            is_list = weight > 0 and len(rows) > 1
            # Where no name is known, the widest records are the likeliest.
            width = 0 if is_named else len(keys)
            is_kind = (has_text or is_named) and not is_aside
            is_said = weight > 0 and has_cue("".join(path[-1:]), "text")
            is_plain = not _ANSWERS.search("".join(path[-1:]))
            return is_kind, weight, is_plain, is_named, is_list, is_said, known, width, -len(path)

        ranks = {path: rank(path) if len(fits) > 1 else () for path in fits}
        best = max(ranks, key=lambda path: ranks[path])
        # Lists side by side, such as pages or hotels, are all read.
        siblings = (
            path
            for path in fits
            if path != best and len(path) == len(best) and ranks[path][0] and ranks[path][2]
        )
        self._paths = dict.fromkeys(
            [best, *(path for path in siblings if _alike(own[path], own[best]))]
        )
        self._depth = len(best)
        keys = (key for path in self._paths for key in (*own[path], *listed[path]))
        self._keys = list(dict.fromkeys(keys))
        self.header = list(map(_as_text, self._keys))

    def records(self, lists: Sequence[int] = ()) -> Iterator[Cells]:
        """Yield the records, numbered by line where each line is one, and otherwise in order.

        A list of texts becomes a line each, except in the columns `lists`, where it stays JSON.
        """
        order = count(1)
        for line, document in self._documents():
            is_one = isinstance(document, dict) and not keyed_items(document)
            by_line = line and not self._depth and is_one
            if not isinstance(document, dict | list):
                yield line, Message("The line is not a JSON object.")
            for path, record in records_in(document, self._depth):
                if path in self._paths:
                    values = record.listed | record.own
                    cells = [_as_text(values.get(key)) for key in self._keys]
                    for at in lists:
                        if isinstance(value := values.get(self._keys[at]), list):
                            cells[at] = json.dumps(value)
                    yield line if by_line else next(order), cells

    def _documents(self) -> Iterator[tuple[int, Any]]:
        """Yield each document with its line's number, or with 0 if it spans several lines."""
        lines = (
            (number, line) for number, line in enumerate(self._lines(), start=1) if line.strip()
        )
        number, first = next(lines)
        if (document := _parsed(first)) is _DAMAGED and not _is_lines(first, lines):
            yield from ((0, document) for document in self._spanning())
            return
        yield number, document
        for later, line in enumerate(self._lines(), start=1):
            if later > number and line.strip():
                yield later, _parsed(line)

    def _lines(self) -> Iterator[str]:
        for line in self._text.lines(limits.MAX_JSON_CHARACTERS):
            if len(line) > limits.MAX_JSON_CHARACTERS:
                raise _too_large()
            yield line

    def _spanning(self) -> Iterator[Any]:
        lines, size = [], 0
        for line in self._lines():
            lines.append(line)
            if (size := size + len(line)) > limits.MAX_JSON_CHARACTERS:
                raise _too_large()
        content, at = "".join(lines).strip(), 0
        del lines
        while at < len(content):
            try:
                document, at = json.JSONDecoder().raw_decode(content, at)
            except RecursionError:
                raise too_deep() from None
            except ValueError as error:
                raise UserError("It is not valid JSON: {error}.", error=error) from None
            yield document
            at += len(space[0]) if (space := _SPACE.match(content, at)) else 0


def _parsed(line: str) -> Any:
    try:
        with suppress(ValueError):
            return json.loads(line)
    except RecursionError:
        raise too_deep() from None
    return _DAMAGED


def _is_lines(first: str, rest: Iterator[tuple[int, str]]) -> bool:
    """Tell whether an unparsable first line is a damaged record, not a document's opening."""
    opens = first.rstrip().endswith(("[", "{", ","))
    return not opens and isinstance(_parsed(next(rest, (0, ""))[1]), dict)


def _alike(first: Flat, second: Flat) -> bool:
    return 2 * len(first.keys() & second.keys()) > min(len(first), len(second))


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        # JSON can spell half an emoji, which no database or tokenizer takes.
        return value.encode("utf-8", "replace").decode()
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return _as_text("\n".join(value))
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return as_text(value) if isinstance(value, float) else json.dumps(value)


def _too_large() -> UserError:
    return UserError(
        "A JSON document has over {limit:,} characters. Save it as JSON Lines or CSV.",
        limit=limits.MAX_JSON_CHARACTERS,
    )
