"""Models and inference. Nothing here imports Django."""
