from django.urls import path

from hotelplatform.runs import views

urlpatterns = [path("runs/", views.run_list, name="run-list")]
