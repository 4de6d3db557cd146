"""Counts a hotel's figures, and answers the questions that its pages ask."""
