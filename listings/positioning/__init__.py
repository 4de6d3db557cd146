"""Says where own offers stand in their markets, and what could move them."""
