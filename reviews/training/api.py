from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hotelplatform.api.fields import PageQuery, Shape
from hotelplatform.api.views import ApiView, operation
from hotelplatform.registry.models import ModelVersion
from reviews.results.active_models import TASK, Serving, serving_of


class ModelVersionSerializer(Shape):
    name = serializers.CharField(help_text="As a result's `model_version` gives it.")
    task = serializers.CharField(help_text="`sentiment` or `offers`.")
    active = serializers.SerializerMethodField()
    languages = serializers.SerializerMethodField(help_text="Taken over from the bundled model.")
    market = serializers.SerializerMethodField()
    created_at = serializers.DateTimeField()
    card = serializers.DictField(help_text="How it was trained, and what it measured.")

    def get_active(self, version: ModelVersion) -> bool:
        is_bundled = version == self.context["serving"].bundled
        return version.is_active or is_bundled or bool(self.get_languages(version))

    def get_languages(self, version: ModelVersion) -> list[str]:
        serving: Serving = self.context["serving"]
        return serving.languages_of(version)

    def get_market(self, version: ModelVersion) -> int | None:
        return None if version.task == TASK else int(version.scope)


class VersionView(ApiView):
    spans_hotels = True  # A card tells of all the organisation's reviews.

    def versions(self, serving: Serving) -> QuerySet[ModelVersion]:
        return ModelVersion.objects.filter(
            Q(organisation=self.organisation) | Q(pk=serving.bundled.pk)
        )


class VersionList(VersionView):
    @operation("list_models", ModelVersionSerializer(many=True), query=PageQuery)
    def get(self, request: Request) -> Response:
        """The bundled sentiment model, and all that the organisation has trained."""
        serving = serving_of(self.organisation)
        return self.listed(self.versions(serving), ModelVersionSerializer, serving=serving)


class VersionDetail(VersionView):
    @operation("get_model", ModelVersionSerializer)
    def get(self, request: Request, name: str) -> Response:
        serving = serving_of(self.organisation)
        version = get_object_or_404(self.versions(serving), name=name)
        return Response(ModelVersionSerializer(version, context={"serving": serving}).data)
