"""The training loop that all the neural models share."""
