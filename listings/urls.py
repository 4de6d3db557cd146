from django.urls import path

from listings import offer_views, views

urlpatterns = [
    path("markets/", views.market_list, name="market-list"),
    path("markets/<int:pk>/", views.market_detail, name="market"),
    path("markets/<int:pk>/listings/", views.listing_list, name="market-listings"),
    path("markets/<int:pk>/model/", views.market_model, name="market-model"),
    path("markets/<int:pk>/export/", views.export_listings, name="export-market"),
    path("markets/<int:pk>/train/", views.train, name="train-market"),
    path("markets/<int:pk>/activate/", views.activate, name="activate-market"),
    path("markets/<int:pk>/boundaries/", views.set_boundaries, name="set-boundaries"),
    path("markets/<int:pk>/claim/", views.claim, name="claim-listing"),
    path("markets/<int:pk>/offers/new/", offer_views.enter_offer, name="enter-offer"),
    path("listings/<int:pk>/release/", views.release, name="release-listing"),
    path("offers/<int:pk>/", offer_views.offer_detail, name="offer"),
    path("offers/<int:pk>/edit/", offer_views.edit_offer, name="edit-offer"),
    path("offers/<int:pk>/what-if/", offer_views.try_edit, name="what-if"),
    path("offers/<int:pk>/comparables/", offer_views.edit_comparables, name="comparables"),
]
