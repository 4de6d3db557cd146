import shutil
from typing import Any

from hotelplatform.common.commands import PlatformCommand
from mlcore.topics.vocabulary import DEFAULT_VOCABULARY
from reviews.results.vocabulary import current_vocabulary, own_vocabulary_path


class Command(PlatformCommand):
    help = "Check the editable vocabulary of topics and print its path. The first call creates it."
    needs_database = False

    def handle(self, **options: Any) -> None:
        path = own_vocabulary_path()
        if not path.exists():
            shutil.copyfile(DEFAULT_VOCABULARY, path)
        current_vocabulary()
        self.stdout.write(str(path))
