from django.urls import path

from reviews.views import cards, hotel, inbox, merging, portfolio, report, versions

urlpatterns = [
    path("", portfolio.portfolio, name="portfolio"),
    path("hotels/<int:pk>/", hotel.overview, name="hotel"),
    path("hotels/<int:pk>/change/", hotel.change, name="change"),
    path("hotels/<int:pk>/fix-first/", hotel.fix_first, name="fix-first"),
    path("hotels/<int:pk>/compare/", hotel.peers, name="peers"),
    path("hotels/<int:pk>/reviews/", hotel.review_list, name="hotel-reviews"),
    path("hotels/<int:pk>/report/", report.monthly_report, name="report"),
    path("hotels/<int:pk>/export/", cards.export_reviews, name="export-hotel"),
    path("hotels/<int:pk>/delete/", hotel.delete_hotel, name="delete-hotel"),
    path("hotels/<int:pk>/merge/", merging.merge_hotel, name="merge-hotel"),
    path("reviews/export/", cards.export_reviews, name="export-reviews"),
    path("reviews/<int:pk>/", cards.review_detail, name="review"),
    path("reviews/<int:pk>/handle/", cards.handle_review, name="handle-review"),
    path("reviews/<int:pk>/delete/", cards.delete_review, name="delete-review"),
    path("inbox/", inbox.inbox, name="inbox"),
    path("inbox/done/", inbox.close_all, name="close-all"),
    path("alerts/", inbox.alert_list, name="alert-list"),
    path("models/", versions.model_list, name="model-list"),
    path("models/train/", versions.train_model, name="train-model"),
    path("models/back/", versions.go_back, name="models-back"),
    path("models/<int:pk>/", versions.model_detail, name="model"),
    path("models/<int:pk>/activate/", versions.activate_model, name="activate-model"),
]
