from django import forms

from hotelplatform.hotels.models import MAX_NAME
from hotelplatform.intake.forms import UploadForm
from listings.models import MAX_LABEL


class ListingUploadForm(UploadForm):
    market = forms.CharField(max_length=MAX_LABEL, help_text="A new or an existing market's name.")
    field_order = ["file", "market"]


class ClaimForm(forms.Form):
    listing = forms.CharField(max_length=MAX_LABEL)
    hotel = forms.CharField(max_length=MAX_NAME)
