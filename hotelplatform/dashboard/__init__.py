"""The pages that show reviews and listings together."""
