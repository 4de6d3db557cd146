from typing import Self, TypeVar

from django.contrib.auth.models import AbstractUser
from django.db import models

Row = TypeVar("Row", bound=models.Model)


class User(AbstractUser):
    pass


class Organisation(models.Model):
    slug = models.SlugField(unique=True, error_messages={"unique": "That slug is taken."})
    name = models.CharField(max_length=200)
    is_synthetic = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def lock(self) -> None:
        """Hold the organisation's write lock until the transaction ends.

        Imports, score writes and run changes all take this one lock, so they cannot deadlock.
        """
        Organisation.objects.select_for_update(no_key=True).get(pk=self.pk)


class OwnedQuerySet(models.QuerySet[Row]):
    def of(self, organisation: Organisation) -> Self:
        return self.filter(organisation=organisation)


class Owned(models.Model):
    """A row of one organisation. Reach it with `objects.of(organisation)`."""

    organisation = models.ForeignKey(Organisation, models.CASCADE)

    objects = OwnedQuerySet.as_manager()

    class Meta:
        abstract = True


class Role(models.TextChoices):
    OWNER = "owner"
    EDITOR = "editor"
    VIEWER = "viewer"


class Member(Owned):
    user = models.ForeignKey(User, models.CASCADE)
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organisation", "user"], name="one_role")]

    @property
    def can_edit(self) -> bool:
        return self.role in (Role.OWNER, Role.EDITOR)


class ApiKey(Owned):
    prefix = models.CharField(max_length=12)
    digest = models.CharField(max_length=64, unique=True)
    can_write = models.BooleanField()
    created_at = models.DateTimeField(auto_now_add=True)
