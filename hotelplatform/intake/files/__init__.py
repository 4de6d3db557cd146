"""Turns a file's bytes into rows, whatever its packing, format and encoding."""
