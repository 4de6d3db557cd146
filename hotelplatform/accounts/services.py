import secrets

from django.db import transaction

from hotelplatform.accounts.models import ApiKey, Member, Organisation, User
from hotelplatform.accounts.queries import key_digest
from mlcore.errors import UserError

KEY_PREFIX_LENGTH = 12


def create_organisation(slug: str, name: str = "", *, is_synthetic: bool = False) -> Organisation:
    organisation = Organisation(slug=slug, name=name or slug, is_synthetic=is_synthetic)
    organisation.full_clean()
    organisation.save()
    return organisation


@transaction.atomic
def add_member(organisation: Organisation, username: str, role: str) -> str | None:
    """Add a member or change their role. Return the password, if the user is new."""
    user = User.objects.filter(username=User.normalize_username(username)).first()
    password = None
    if user is None:
        user = User(username=username)
        user.full_clean(exclude=["password"])
        password = reset_password(user)
    Member.objects.update_or_create(organisation=organisation, user=user, defaults={"role": role})
    return password


def reset_password(user: User) -> str:
    password = secrets.token_urlsafe(15)
    user.set_password(password)
    user.save()
    return password


def create_api_key(organisation: Organisation, *, can_write: bool = True) -> str:
    """Return the key. Only its digest and its first characters are stored."""
    secret = f"hp_{secrets.token_urlsafe(32)}"
    ApiKey.objects.create(
        organisation=organisation,
        prefix=secret[:KEY_PREFIX_LENGTH],
        digest=key_digest(secret),
        can_write=can_write,
    )
    return secret


def revoke_api_key(organisation: Organisation, start: str) -> None:
    deleted, _ = ApiKey.objects.of(organisation).filter(prefix=start[:KEY_PREFIX_LENGTH]).delete()
    if not deleted:
        raise UserError(
            f"{organisation.slug} has no such key. Give its first {KEY_PREFIX_LENGTH} characters."
        )
