"""The places that reviews come from."""
