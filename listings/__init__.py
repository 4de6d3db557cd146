"""Markets, offers, their predictions and positioning."""
