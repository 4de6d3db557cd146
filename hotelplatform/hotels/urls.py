from django.urls import path

from hotelplatform.hotels import views

urlpatterns = [
    path("hotels/new/", views.edit_hotel, name="new-hotel"),
    path("hotels/names/", views.hotel_names, name="hotel-names"),
    path("hotels/<int:pk>/edit/", views.edit_hotel, name="edit-hotel"),
]
