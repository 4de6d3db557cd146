"""Serves the pages that show reviews and listings together."""
