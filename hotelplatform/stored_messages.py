"""The English messages that reach pages ready-made. See `translating.py`."""

from django.utils.translation import gettext_noop

MESSAGES = (gettext_noop("It was cancelled."),)
