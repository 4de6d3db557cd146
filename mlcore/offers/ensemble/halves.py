"""Splits a market's hosts in two, many times over. Each half trains one member of an ensemble.

A listing is scored by the members that never saw its host, so neither its own outcome nor those
of its host's look-alike listings flatter it. And halves of a sample differ from one another about
as the whole sample differs from the truth, so the members' spread measures a change's uncertainty.
"""

import hashlib
from collections.abc import Sequence

import numpy as np

SPLITS = 10
MEMBERS = 2 * SPLITS


def learnt_by(hosts: Sequence[str]) -> np.ndarray:
    """Say, for each host and member, whether the member trains on that host."""
    digests = np.array([list(hashlib.sha256(host.encode()).digest()[:SPLITS]) for host in hosts])
    return np.hstack([digests % 2 == 0, digests % 2 == 1])


def mean_of(scores: np.ndarray, voters: np.ndarray) -> np.ndarray:
    """Return each offer's mean over its voters, the members that may score it."""
    return np.asarray((scores * voters).sum(-1) / voters.sum(-1))
