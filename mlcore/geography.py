import math

EARTH_RADIUS = 6371  # Kilometres.

Point = tuple[float, float]  # Latitude and longitude.


def kilometres(here: Point, there: Point) -> float:
    """Return the distance along the Earth's surface."""
    north, east, other_north, other_east = map(math.radians, (*here, *there))
    haversine = (
        math.sin((other_north - north) / 2) ** 2
        + math.cos(north) * math.cos(other_north) * math.sin((other_east - east) / 2) ** 2
    )
    return 2 * EARTH_RADIUS * math.asin(math.sqrt(min(haversine, 1)))
