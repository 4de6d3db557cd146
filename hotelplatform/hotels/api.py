from django.db.models import QuerySet
from django.urls import path
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from hotelplatform.api.access import organisation_of
from hotelplatform.hotels.models import Hotel
from hotelplatform.hotels.services import get_or_create_hotel


class HotelSerializer(serializers.ModelSerializer[Hotel]):
    synthetic = serializers.BooleanField(source="organisation.is_synthetic", read_only=True)

    class Meta:
        model = Hotel
        fields = ["id", "name", "synthetic"]


class HotelView(generics.GenericAPIView[Hotel]):
    queryset = Hotel.objects.none()
    serializer_class = HotelSerializer

    def get_queryset(self) -> QuerySet[Hotel]:
        return Hotel.objects.of(organisation_of(self.request)).select_related("organisation")


class HotelList(HotelView, generics.ListAPIView[Hotel]):
    def post(self, request: Request) -> Response:
        """Create a hotel (201), or return the one that has this name (200)."""
        given = HotelSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        hotel, created = get_or_create_hotel(organisation_of(request), given.validated_data["name"])
        return Response(HotelSerializer(hotel).data, status=201 if created else 200)


class HotelDetail(HotelView, generics.RetrieveAPIView[Hotel]):
    pass


urlpatterns = [
    path("hotels/", HotelList.as_view(), name="hotels"),
    path("hotels/<int:pk>/", HotelDetail.as_view(), name="hotel"),
]
