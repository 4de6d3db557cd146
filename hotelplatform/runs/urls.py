from django.urls import path

from hotelplatform.runs import views

urlpatterns = [
    path("runs/", views.run_list, name="run-list"),
    path("runs/score/", views.score_now, name="score-now"),
    path("runs/<int:pk>/cancel/", views.cancel, name="cancel-run"),
    path("runs/<int:pk>/retry/", views.retry, name="retry-run"),
]
