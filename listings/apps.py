from django.apps import AppConfig


class ListingsConfig(AppConfig):
    name = "listings"

    def ready(self) -> None:
        from hotelplatform.accounts.hooks import ORGANISATION_FOLDERS
        from hotelplatform.api.hooks import CLAIMED_ELSEWHERE
        from hotelplatform.intake.hooks import IMPORTERS
        from hotelplatform.runs.jobs import JOBS
        from reviews.hooks import AFTER_ERASING, AFTER_READING_CHANGES, LISTING_OWNERS

        JOBS.register("listings.prediction.jobs.ScoreListings", "score_listings")
        JOBS.register("listings.prediction.jobs.TrainOffers", "train_offers")
        IMPORTERS.register("listings.markets.importer.ListingImporter", "listings")
        JOBS.register("listings.market_reviews.jobs.ScoreMarketReviews", "score_market_reviews")
        IMPORTERS.register(
            "listings.market_reviews.importer.MarketReviewImporter", "market_reviews"
        )
        AFTER_ERASING.register("listings.market_reviews.erasing.delete_erased")
        AFTER_READING_CHANGES.register("listings.market_reviews.jobs.read_again_soon")
        LISTING_OWNERS.register("listings.offers.queries.offer_owners")
        CLAIMED_ELSEWHERE.register("listings.offers.queries.claimed_elsewhere")
        ORGANISATION_FOLDERS.register("listings.prediction.queries.experiment_folders")
