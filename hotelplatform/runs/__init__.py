"""Does background work and keeps the nightly schedule. Start with jobs.py."""
