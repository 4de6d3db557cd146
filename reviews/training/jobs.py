from django.utils.translation import gettext_lazy as _

from hotelplatform.runs.jobs import TRAINING, Job
from reviews.training.services import retry_training
from reviews.training.trainer import train_version

TRAIN_SENTIMENT = Job(
    _("Train a sentiment model"), TRAINING, lambda run, _: train_version(run), retry=retry_training
)
