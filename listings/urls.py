from django.urls import path

from listings import offer_views, views

urlpatterns = [
    path("markets/", views.market_list, name="market-list"),
    path("markets/<int:pk>/", views.market_detail, name="market"),
    path("markets/<int:pk>/export/", views.export_listings, name="export-market"),
    path("markets/<int:pk>/train/", views.train, name="train-market"),
    path("markets/<int:pk>/claim/", views.claim, name="claim-listing"),
    path("listings/<int:pk>/release/", views.release, name="release-listing"),
    path("offers/<int:pk>/", offer_views.offer_detail, name="offer"),
    path("offers/<int:pk>/what-if/", offer_views.try_edit, name="what-if"),
    path("offers/<int:pk>/comparables/", offer_views.edit_comparables, name="comparables"),
]
