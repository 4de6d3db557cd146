"""The limits on a listing or an offer, in files, forms and the API alike."""

MAX_LABEL = 200
MAX_TEXT = 50_000
