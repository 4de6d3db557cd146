"""An organisation's own offers: claimed from a market, or entered by hand."""
