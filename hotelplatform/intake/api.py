from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hotelplatform.api.access import organisation_of
from hotelplatform.intake import uploads
from hotelplatform.intake.dates import DATE_ORDERS
from hotelplatform.intake.models import MAX_NAME, Import
from hotelplatform.intake.options import Options, parse_columns
from hotelplatform.intake.queries import import_or_404, imports_of
from hotelplatform.intake.undoing import request_undo
from hotelplatform.intake.views import rejected_download
from mlcore.errors import UserError


class ProblemSerializer(serializers.Serializer[Any]):
    file = serializers.CharField()
    row = serializers.IntegerField()
    reason = serializers.CharField()
    rejected = serializers.BooleanField()


class CountsSerializer(serializers.Serializer[Any]):
    rows = serializers.IntegerField()
    created = serializers.IntegerField()
    updated = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    rejected = serializers.IntegerField()


class ImportSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    name = serializers.CharField()
    status = serializers.CharField(
        help_text="preview, importing, done, failed, unfinished, undoing or undone."
    )
    error = serializers.CharField()
    counts = CountsSerializer(source="totals")
    notes = serializers.ListField(child=serializers.CharField())
    problems = ProblemSerializer(many=True, help_text="The first 200.")
    created_at = serializers.DateTimeField()


class NewImportSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()
    kind = serializers.ChoiceField(list(settings.IMPORTERS))
    target = serializers.CharField(
        default="", max_length=MAX_NAME, help_text="The hotel's or the market's name."
    )
    scale = serializers.IntegerField(default=None)
    date_order = serializers.ChoiceField(DATE_ORDERS, default=None)
    encoding = serializers.CharField(default=None, max_length=40)
    column = serializers.ListField(
        child=serializers.CharField(max_length=1000),
        default=list,
        help_text="Each as FIELD=HEADER.",
    )


class ImportList(generics.ListAPIView[Import]):
    queryset = Import.objects.none()
    serializer_class = ImportSerializer
    parser_classes = [MultiPartParser]

    def get_queryset(self) -> QuerySet[Import]:
        return imports_of(organisation_of(self.request))

    @extend_schema(request=NewImportSerializer, responses={202: ImportSerializer})
    def post(self, request: Request) -> Response:
        """Check a file, and have a worker import it. An ambiguous one is a 400 that says why."""
        form = NewImportSerializer(data=request.data)
        form.is_valid(raise_exception=True)
        given = form.validated_data
        options = Options(
            parse_columns(given["column"]), given["encoding"], given["date_order"], given["scale"]
        )
        order = uploads.keep_upload(
            organisation_of(request), given["kind"], given["file"], given["target"], options
        )
        if question := uploads.preview_of(order).question:
            uploads.discard(order)
            raise UserError(question)
        uploads.start(order)
        return Response(ImportSerializer(order).data, status=202)


class ImportDetail(generics.RetrieveAPIView[Import]):
    queryset = Import.objects.none()
    serializer_class = ImportSerializer

    def get_queryset(self) -> QuerySet[Import]:
        return imports_of(organisation_of(self.request))


class Undo(APIView):
    @extend_schema(request=None, responses={202: ImportSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Have a worker take the import back."""
        request_undo(order := import_or_404(organisation_of(request), pk))
        return Response(ImportSerializer(order).data, status=202)


class RejectedRows(APIView):
    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    def get(self, request: Request, pk: int) -> FileResponse:
        """Every rejected row with its reason. 404 if there is none."""
        return rejected_download(import_or_404(organisation_of(request), pk))


urlpatterns = [
    path("imports/", ImportList.as_view(), name="imports"),
    path("imports/<int:pk>/", ImportDetail.as_view(), name="import"),
    path("imports/<int:pk>/undo/", Undo.as_view(), name="undo-import"),
    path("imports/<int:pk>/rejected/", RejectedRows.as_view(), name="rejected-rows"),
]
