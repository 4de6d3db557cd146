"""Defines the job that trains an organisation's own sentiment model."""

from django.utils.translation import gettext_lazy as _

from hotelplatform.runs.jobs import TRAINING, Job
from reviews.training.services import retry_training
from reviews.training.trainer import train_version


class TrainSentiment(Job):
    label = _("Train a sentiment model")
    queue = TRAINING

    def start(self) -> None:
        train_version(self.run)

    def restart(self) -> None:
        retry_training(self.run)
