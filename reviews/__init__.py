"""Reviews, their scores and each hotel's sentiment."""
