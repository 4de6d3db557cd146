"""Deletes an organisation permanently: its rows, its files, and the users who have no other."""

import shutil

from django.db import transaction
from django.db.models import FileField, Model

from hotelplatform.accounts.hooks import DELETED_FIRST, DELETED_LAST, ORGANISATION_FOLDERS
from hotelplatform.accounts.models import Member, Organisation, User
from hotelplatform.common.wiping import wipe_deleted_data

BATCH = 2000


def delete_organisation(organisation: Organisation) -> None:
    for hook in ORGANISATION_FOLDERS.values():
        for folder in hook(organisation):
            shutil.rmtree(folder, ignore_errors=True)
    owned = [relation.related_model for relation in Organisation._meta.related_objects]
    # Later apps refer to earlier ones, so in reverse no deletion cascades far.
    for model in dict.fromkeys([*DELETED_FIRST, *reversed(owned)]):
        while model not in DELETED_LAST and _delete_batch(organisation, model):
            pass
    with transaction.atomic():
        organisation.lock()
        users = list(Member.objects.of(organisation).values_list("user", flat=True))
        for model in DELETED_LAST:
            _delete_files(list(model._default_manager.filter(organisation=organisation)))
        organisation.delete()
        User.objects.filter(pk__in=users, member=None).delete()
        wipe_deleted_data()


@transaction.atomic
def _delete_batch(organisation: Organisation, model: type[Model]) -> bool:
    organisation.lock()
    rows = model._default_manager.filter(organisation=organisation)
    batch = rows.filter(pk__in=list(rows.values_list("pk", flat=True)[:BATCH]))
    if any(isinstance(field, FileField) for field in model._meta.fields):
        _delete_files(list(batch))
    return bool(batch.delete()[0])


def _delete_files(rows: list[Model]) -> None:
    for row in rows:
        for field in row._meta.fields:
            if isinstance(field, FileField):
                getattr(row, field.name).delete(save=False)
