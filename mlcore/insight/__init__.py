"""Statistics over scored reviews. docs/statistics.md gives the formulas. None of it needs torch."""
