from dataclasses import dataclass

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Rows:
    """The learners' inputs. An offer that has a gap has a row for each way to fill it."""

    linear: sparse.csr_array
    stated: np.ndarray  # Per row and field. A missing text or tag adds nothing to a linear score.
    trees: np.ndarray
    owners: np.ndarray  # Each row's offer, in ascending order.

    def __getitem__(self, offers: np.ndarray) -> "Rows":
        """Those of some offers, given in ascending order."""
        kept = np.flatnonzero(np.isin(self.owners, offers))
        owners = np.searchsorted(offers, self.owners[kept])
        return Rows(self.linear[kept], self.stated[kept], self.trees[kept], owners)

    def per_offer(self, values: np.ndarray) -> np.ndarray:
        """The mean of each offer's rows."""
        _, starts, counts = np.unique(self.owners, return_index=True, return_counts=True)
        return np.transpose(np.add.reduceat(values, starts).T / counts)
