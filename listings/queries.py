"""Reads markets, their listings and their models."""

from collections.abc import Iterable
from pathlib import Path

from django.conf import settings
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404

from hotelplatform.accounts.models import Organisation
from hotelplatform.common.cleaning import clean_name
from hotelplatform.registry.models import ModelVersion
from hotelplatform.registry.queries import active_versions
from listings.models import Listing, Market, Ontology, Prediction
from mlcore.errors import UserError
from mlcore.graph.amenities import Amenity

TASK = "offers"


def market_named(organisation: Organisation, name: str) -> Market:
    if market := Market.objects.of(organisation).filter(name=clean_name(name)).first():
        return market
    raise UserError(
        f"{organisation.slug} has no market {name!r}. Create it with `import_listings`."
    )


def market_or_404(organisation: Organisation, pk: int) -> Market:
    return get_object_or_404(Market.objects.of(organisation), pk=pk)


def own_offers(organisation: Organisation) -> QuerySet[Listing]:
    own = Listing.objects.of(organisation).exclude(hotel=None)
    return own.select_related("market", "hotel", "organisation").order_by("pk")


def offer_or_404(organisation: Organisation, pk: int) -> Listing:
    return get_object_or_404(own_offers(organisation), pk=pk)


def offer_owners(organisation: Organisation) -> dict[str, str]:
    """The hotel's name for each claimed listing's id. Of two snapshots, the later one counts."""
    claimed = own_offers(organisation).filter(is_entered=False)
    own = claimed.order_by(F("market__snapshot_date").asc(nulls_first=True), "pk")
    return dict(own.values_list("external_id", "hotel__name"))


def claimed_elsewhere(
    organisation: Organisation, hotels: list[int], ids: Iterable[str]
) -> set[str]:
    """Those of these listing ids that any other hotel has claimed, in any market."""
    claimed = own_offers(organisation).filter(is_entered=False, external_id__in=ids)
    return set(claimed.exclude(hotel__in=hotels).values_list("external_id", flat=True))


def listing_with_id(market: Market, external_id: str) -> Listing:
    if listing := market.listings.filter(external_id=external_id).first():
        return listing
    raise UserError(f"{market.name} has no listing with the id {external_id!r}.").about("listing")


def ontology_of(organisation: Organisation) -> list[Amenity]:
    stored = Ontology.objects.of(organisation).values_list("classes", flat=True).first()
    return [Amenity(**one) for one in stored or ()]


def market_versions(organisation: Organisation) -> dict[int, ModelVersion]:
    """The active model of each market that has one."""
    return {int(scope): one for scope, one in active_versions(organisation, TASK).items()}


def require_version(market: Market) -> ModelVersion:
    if version := market_versions(market.organisation).get(market.pk):
        return version
    raise UserError(f"{market.name} has no model yet. Run `train_offers`.")


def usable_versions(market: Market) -> QuerySet[ModelVersion]:
    """The newest first. A card with no `inputs` is from before the graph, and cannot serve."""
    versions = ModelVersion.objects.of(market.organisation).filter(task=TASK, scope=str(market.pk))
    return versions.filter(card__has_key="inputs").order_by("-pk")


def experiment_folder(market: Market) -> Path:
    return Path(settings.MEDIA_ROOT) / "experiments" / str(market.pk)


def experiment_folders(organisation: Organisation) -> list[Path]:
    return list(map(experiment_folder, Market.objects.of(organisation)))


def unscored_listings(organisation: Organisation, version: ModelVersion) -> QuerySet[Listing]:
    scored = Prediction.objects.filter(listing=OuterRef("pk"), model_version=version)
    listings = Listing.objects.of(organisation).filter(market=int(version.scope))
    return listings.exclude(Exists(scored))


def pending_listings(organisation: Organisation, version: ModelVersion) -> QuerySet[Listing]:
    """The unscored ones, and own offers that have no advice yet."""
    scored = Prediction.objects.filter(listing=OuterRef("pk"), model_version=version)
    done = scored.filter(Q(advice__isnull=False) | Q(listing__hotel=None))
    return Listing.objects.of(organisation).filter(market=int(version.scope)).exclude(Exists(done))
