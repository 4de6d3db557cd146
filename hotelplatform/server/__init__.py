"""Runs the web server, the workers and the schedule, and reports their health."""
