"""The one way in and out for a review: its identity, storing, merging and erasing."""
