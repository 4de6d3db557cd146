"""Judges from the words around a match whether the guest says that it happened."""

from collections.abc import Iterator, Sequence

from mlcore.topics.index import Index, Match
from mlcore.topics.tokens import COMMA, STOP, is_han

# All reaches are in tokens and fixed, which keeps the work linear.
REACH = 18
DOUBT_REACH = 12
LATER_REACH = 7
# How many unlisted words a negation passes over; a Han character counts as two.
SLACK = 2
LIST_SLACK = 9

_BEFORE = ("ends", "negation", "doubt", "joiners", "pauses", "fillers")  # The first wins a tie.


class Context:
    def __init__(self, index: Index, tokens: Sequence[str], hits: Sequence[Match]) -> None:
        self._tokens = tokens
        self._hit_ending = {hit.end: hit for hit in hits}
        self._starting: dict[int, list[Match]] = {}
        self._ending: dict[int, Match] = {}
        for cue in index.find(tokens):
            self._starting.setdefault(cue.start, []).append(cue)
        # Leftmost and longest, so that "not only" and 没想到 hide the negation inside them.
        position = 0
        for start, cues in self._starting.items():
            if start >= position and (before := [cue for cue in cues if cue.role in _BEFORE]):
                cue = min(before, key=lambda cue: (-cue.end, _BEFORE.index(cue.role)))
                self._ending[cue.end] = cue
                position = cue.end

    def happened(self, hit: Match) -> bool:
        if self._follows(hit, "negation_after") or self._later(hit, "retraction"):
            return False
        if self._negated(hit):
            return False
        if self._doubted(hit) or self._follows(hit, "doubt_after"):
            return self._later(hit, "confirmation")
        return True

    def _begins(self, position: int, role: str) -> bool:
        return any(cue.role == role for cue in self._starting.get(position, ()))

    def _follows(self, hit: Match, role: str) -> bool:
        """Also after the rest of a list: "bugs or mice were never a problem"."""
        if self._begins(hit.end, role):
            return True
        joined = self._begins(hit.end, "joiners") or self._begins(hit.end, "pauses")
        others = map(self._hit_ending.get, range(hit.end + 1, hit.end + LATER_REACH))
        return any(
            other and (joined or other.start == hit.end) and self._begins(other.end, role)
            for other in others
        )

    def _later(self, hit: Match, role: str) -> bool:
        return any(self._begins(at, role) for at in range(hit.end, hit.end + LATER_REACH))

    def _within(self, hit: Match) -> Iterator[Match]:
        return (self._ending[end] for end in range(hit.start + 1, hit.end) if end in self._ending)

    def _before(self, hit: Match, reach: int) -> Iterator[tuple[str, str]]:
        """Roles and last tokens of what precedes the match, nearest first, to the scope's end."""
        # A cue may run on into the match: 没有 shares its 有 with the term 有蛇.
        shared = (cue.end for cue in self._within(hit) if cue.start < hit.start)
        position = next(shared, hit.start)
        while position > max(0, hit.start - reach):
            token = self._tokens[position - 1]
            cue = self._ending.get(position)
            if token == STOP or (cue and cue.role == "ends"):
                return
            if cue:
                yield cue.role, token
                position = cue.start
            elif other := self._hit_ending.get(position):
                yield "hit", token
                position = other.start
            else:
                yield "fillers" if token.isdigit() else "word", token
                position -= 1

    def _opens_list(self, hit: Match) -> bool:
        for position in range(hit.end, min(hit.end + LATER_REACH, len(self._tokens))):
            if self._begins(position, "joiners"):
                return True
            if self._tokens[hit.end] != COMMA or self._tokens[position] == STOP:
                break
        return False

    def _negated(self, hit: Match) -> bool:
        if self._begins(hit.start, "negation"):  # The hazard is itself an absence.
            return False
        present = self._begins(hit.end, "presence")
        listed = not present and self._opens_list(hit)
        passed, paused = 0, False
        for role, token in self._before(hit, REACH):
            if paused and role != "hit":  # "no ants and roaches", not "no soap and roaches".
                return False
            paused = False
            if role == "negation":
                return True
            if role in ("joiners", "pauses", "hit") and present:
                return False
            if role == "joiners":
                listed = True
            elif role == "pauses":
                if is_han(token):  # 有 and 不 start a new statement, even after another term.
                    return False
                paused = not (listed and token == COMMA)
            elif role == "word":
                passed += 2 if is_han(token) else 1
                if passed > (LIST_SLACK if listed else SLACK):
                    return False
        return False

    def _doubted(self, hit: Match) -> bool:
        if any(cue.role == "doubt" for cue in self._within(hit)):  # In a gap: 浴室差点滑倒.
            return True
        after_comma = False
        for role, token in self._before(hit, DOUBT_REACH):
            if role == "doubt":
                return True
            if after_comma and role != "hit" and not self._opens_list(hit):
                return False
            after_comma = token == COMMA
        return False
