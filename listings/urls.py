from django.urls import path

from listings import views

urlpatterns = [
    path("markets/", views.market_list, name="market-list"),
    path("markets/import/", views.upload_listings, name="upload-listings"),
    path("markets/<int:pk>/", views.market_detail, name="market"),
    path("markets/<int:pk>/train/", views.train, name="train-market"),
    path("markets/<int:pk>/claim/", views.claim, name="claim-listing"),
    path("listings/<int:pk>/release/", views.release, name="release-listing"),
]
