"""Lists the reviews that need attention, and records what operators do about them."""
