import hashlib

from hotelplatform.accounts.models import ApiKey, Organisation
from mlcore.errors import UserError


def organisation_named(slug: str) -> Organisation:
    if organisation := Organisation.objects.filter(slug=slug).first():
        return organisation
    raise UserError(f"There is no organisation {slug!r}. Create it with `create_org`.")


def key_digest(secret: str) -> str:
    # A key is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def api_key_for(secret: str) -> ApiKey | None:
    return ApiKey.objects.select_related("organisation").filter(digest=key_digest(secret)).first()
