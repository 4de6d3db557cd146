"""The template tag that counts a member's unread alerts for the menu."""

from django.template import Library

from reviews.alerts.queries import unseen_alerts

register = Library()
register.simple_tag(unseen_alerts)
