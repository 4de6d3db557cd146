"""Review polarity and aspect opinions from one encoder pass."""
