"""Lets a long step report its progress, and stops the step there when it should not go on."""

import time
from contextvars import ContextVar
from dataclasses import dataclass, field

from hotelplatform.runs.leases import held
from hotelplatform.runs.models import Chunk, Run
from mlcore.errors import UserError
from mlcore.messages import Message

CANCELLED = Message("It was cancelled.")
TURN_SECONDS = 2


class Superseded(Exception):
    """This worker was silent for too long, and another has its chunk."""


class TurnOver(Exception):
    """Another organisation waits for this worker, so the step stops now and resumes later."""


@dataclass
class Turn:
    """Times one stretch of a worker's work on a chunk."""

    chunk: Chunk
    may_end_early: bool
    started_at: float = field(default_factory=time.monotonic)
    caught_up_at: float | None = None

    def is_over(self, done: int, total: int) -> bool:
        """Say whether to give the worker to another organisation.

        A resumed step first reads again what it has done. A turn then does new work for at least as
        long as that took, so that the time of the whole job stays in proportion to its size.
        """
        now, run = time.monotonic(), self.chunk.run
        if not self.may_end_early or not run.done <= done < total:
            return False
        if self.caught_up_at is None:
            self.caught_up_at = now
            return False
        if now - self.caught_up_at < max(TURN_SECONDS, self.caught_up_at - self.started_at):
            return False
        waiting = Chunk.objects.available().filter(queue=self.chunk.queue)
        return waiting.exclude(run__organisation=run.organisation_id).exists()


current_turn: ContextVar[Turn | None] = ContextVar("turn", default=None)


def report_progress(run: Run, done: int, total: int) -> None:
    """Record a long step's progress. Call it outside any transaction: it may stop the step."""
    turn, unfinished = current_turn.get(), Run.objects.filter(pk=run.pk, finished_at=None)
    if turn and not held(turn.chunk).exists() and unfinished.exists():
        raise Superseded
    # The progress that users see does not go back while a resumed step catches up.
    shown = min(max(done, run.done), total) if turn and turn.may_end_early else done
    if not unfinished.update(done=shown, total=total):
        raise UserError(CANCELLED)
    if turn and turn.is_over(done, total):
        raise TurnOver
