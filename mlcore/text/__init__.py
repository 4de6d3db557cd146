"""Plain-text helpers. Nothing here imports torch."""
