"""The routes of the pages about markets and offers."""

from django.urls import path

from listings.markets import views as markets_views
from listings.offers import views as offers_views
from listings.positioning import market_views, offer_views
from listings.prediction import views as prediction_views

urlpatterns = [
    path("markets/", market_views.market_list, name="market-list"),
    path("markets/<int:pk>/", market_views.market_detail, name="market"),
    path("markets/<int:pk>/listings/", offers_views.listing_list, name="market-listings"),
    path("markets/<int:pk>/model/", prediction_views.market_model, name="market-model"),
    path("markets/<int:pk>/export/", prediction_views.export_listings, name="export-market"),
    path("markets/<int:pk>/train/", prediction_views.train, name="train-market"),
    path("markets/<int:pk>/activate/", prediction_views.activate, name="activate-market"),
    path("markets/<int:pk>/boundaries/", markets_views.set_boundaries, name="set-boundaries"),
    path("markets/<int:pk>/claim/", offers_views.claim, name="claim-listing"),
    path("markets/<int:pk>/offers/new/", offers_views.enter_offer, name="enter-offer"),
    path("listings/<int:pk>/release/", offers_views.release, name="release-listing"),
    path("offers/<int:pk>/", offer_views.offer_detail, name="offer"),
    path("offers/<int:pk>/edit/", offers_views.edit_offer, name="edit-offer"),
    path("offers/<int:pk>/what-if/", offer_views.try_edit, name="what-if"),
    path("offers/<int:pk>/comparables/", offer_views.edit_comparables, name="comparables"),
]
