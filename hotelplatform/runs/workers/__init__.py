"""Holds what workers do: claim chunks, finish runs, call other servers and keep the schedule."""
