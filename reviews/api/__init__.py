"""The API's routes for hotels, their reviews and their figures."""

from django.urls import path

from reviews.api import alerts, analysis, hotels, insight, reviews, versions

urlpatterns = [
    path("hotels/", hotels.HotelList.as_view(), name="hotels"),
    path("hotels/<int:pk>/", hotels.HotelDetail.as_view(), name="hotel"),
    path("hotels/<int:pk>/sentiment/", insight.Sentiment.as_view(), name="sentiment"),
    path("hotels/<int:pk>/aspects/", insight.Aspects.as_view(), name="aspects"),
    path("hotels/<int:pk>/trend/", insight.Trend.as_view(), name="trend"),
    path("hotels/<int:pk>/comparison/", insight.Comparison.as_view(), name="comparison"),
    path("reviews/", reviews.ReviewList.as_view(), name="reviews"),
    path("reviews/batch/", reviews.Batch.as_view(), name="batch"),
    path("reviews/<int:pk>/", reviews.ReviewDetail.as_view(), name="review"),
    path("analyze/", analysis.Analyze.as_view(), name="analyze"),
    path("alerts/", alerts.AlertList.as_view(), name="alerts"),
    path("alerts/<int:pk>/", alerts.AlertDetail.as_view(), name="alert"),
    path("models/", versions.VersionList.as_view(), name="models"),
    path("models/<slug:name>/", versions.VersionDetail.as_view(), name="model"),
]
