"""Routes the pages that show reviews and listings together."""

from django.urls import path

from hotelplatform.dashboard import hotel_views, portfolio_views

urlpatterns = [
    path("", portfolio_views.portfolio, name="portfolio"),
    path("hotels/<int:pk>/", hotel_views.overview, name="hotel"),
]
