"""Background work, its progress and the nightly schedule."""
