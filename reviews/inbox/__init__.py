"""The reviews that need attention, and what operators do about them."""
