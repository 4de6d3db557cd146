"""The limits on a listing or an offer. Files, forms and the API all take them from here."""

MAX_LABEL = 200  # Characters in an id, a room type or a neighbourhood.
MAX_TEXT = 100_000  # Characters in a title, a description or a whole list of amenities.
MAX_AMENITIES = 500
MAX_AMENITY_NAME = 1000
MAX_NUMBER = 1e12
MAX_LATITUDE, MAX_LONGITUDE = 90, 180

# The least and the most that may be entered. A market's file is taken as it comes.
BOUNDS: dict[str, tuple[float, float]] = {
    "price": (0.01, MAX_NUMBER),
    "latitude": (-MAX_LATITUDE, MAX_LATITUDE),
    "longitude": (-MAX_LONGITUDE, MAX_LONGITUDE),
    **dict.fromkeys(("minimum_nights", "maximum_nights"), (1, MAX_NUMBER)),
    **dict.fromkeys(("accommodates", "host_listings"), (1, MAX_NUMBER)),
    **dict.fromkeys(("bedrooms", "beds", "bathrooms"), (0, MAX_NUMBER)),
}
