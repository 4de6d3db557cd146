"""Holds the settings, and the small apps that reviews and listings both stand on."""
