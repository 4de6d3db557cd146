from django.template import Library

from hotelplatform.intake.imports.controls import for_page

register = Library()
register.filter(for_page)
