from django.apps import AppConfig


class ListingsConfig(AppConfig):
    name = "listings"

    def ready(self) -> None:
        from hotelplatform.accounts.hooks import ORGANISATION_FOLDERS
        from hotelplatform.api.hooks import CLAIMED_ELSEWHERE
        from hotelplatform.intake.hooks import IMPORTERS
        from reviews.hooks import LISTING_OWNERS

        IMPORTERS.register("listings.markets.importer.ListingImporter", "listings")
        LISTING_OWNERS.register("listings.offers.queries.offer_owners")
        CLAIMED_ELSEWHERE.register("listings.offers.queries.claimed_elsewhere")
        ORGANISATION_FOLDERS.register("listings.prediction.queries.experiment_folders")
