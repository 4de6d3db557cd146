from django.template import Library

from hotelplatform.runs.nights import trouble_of

register = Library()
register.simple_tag(trouble_of, name="night_trouble")
