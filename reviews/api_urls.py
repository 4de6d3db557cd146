"""Routes the API for hotels, their reviews and their figures."""

from django.urls import path

from reviews.alerts import api as alerts_api
from reviews.figures import api as figures_api
from reviews.scoring import api as scoring_api
from reviews.sources.partner_api import hotels, reviews
from reviews.training import api as training_api

urlpatterns = [
    path("hotels/", hotels.HotelList.as_view(), name="hotels"),
    path("hotels/<int:pk>/", hotels.HotelDetail.as_view(), name="hotel"),
    path("hotels/<int:pk>/sentiment/", figures_api.Sentiment.as_view(), name="sentiment"),
    path("hotels/<int:pk>/aspects/", figures_api.Aspects.as_view(), name="aspects"),
    path("hotels/<int:pk>/problems/", figures_api.Problems.as_view(), name="problems"),
    path("hotels/<int:pk>/trend/", figures_api.Trend.as_view(), name="trend"),
    path("hotels/<int:pk>/comparison/", figures_api.Comparison.as_view(), name="comparison"),
    path("reviews/", reviews.ReviewList.as_view(), name="reviews"),
    path("reviews/batch/", reviews.Batch.as_view(), name="batch"),
    path("reviews/<int:pk>/", reviews.ReviewDetail.as_view(), name="review"),
    path("analyze/", scoring_api.Analyze.as_view(), name="analyze"),
    path("alerts/", alerts_api.AlertList.as_view(), name="alerts"),
    path("alerts/<int:pk>/", alerts_api.AlertDetail.as_view(), name="alert"),
    path("models/", training_api.VersionList.as_view(), name="models"),
    path("models/<slug:name>/", training_api.VersionDetail.as_view(), name="model"),
]
