from django.urls import path

from reviews import views

urlpatterns = [
    path("", views.hotel_list, name="hotel-list"),
    path("hotels/<int:pk>/", views.hotel_detail, name="hotel"),
    path("reviews/export/", views.export_reviews, name="export-reviews"),
    path("hotels/<int:pk>/export/", views.export_reviews, name="export-hotel"),
]
