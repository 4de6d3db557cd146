from django.urls import path

from reviews import views

urlpatterns = [
    path("", views.hotel_list, name="hotel-list"),
    path("hotels/<int:pk>/", views.hotel_detail, name="hotel"),
    path("reviews/import/", views.upload_reviews, name="upload-reviews"),
]
