"""The classifier of one task: twenty members, each trained on half of a market's hosts."""
