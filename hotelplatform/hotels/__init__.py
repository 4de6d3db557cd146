"""The property that reviews and offers belong to."""
