from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularJSONAPIView

from hotelplatform.health import healthz

api: list[URLPattern | URLResolver] = [
    path("", include("hotelplatform.hotels.api")),
    path("", include("hotelplatform.intake.api")),
    path("", include("reviews.api")),
    path("", include("listings.api")),
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
]

urlpatterns = [
    path("", include("hotelplatform.accounts.urls")),
    path("", include("hotelplatform.hotels.urls")),
    path("", include("hotelplatform.runs.urls")),
    path("", include("hotelplatform.intake.urls")),
    path("", include("reviews.urls")),
    path("", include("listings.urls")),
    path("api/v1/", include((api, "api"))),
    path("healthz", healthz, name="healthz"),
]
