"""What worker processes do: claim chunks, finish runs, call other servers, keep the schedule."""
