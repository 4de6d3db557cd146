"""The kinds of record that files can hold, which the apps that own them register."""

from typing import TYPE_CHECKING

from hotelplatform.common.plugins import Plugins

if TYPE_CHECKING:
    from hotelplatform.intake.imports.importer import Importer

IMPORTERS: Plugins[type["Importer"]] = Plugins()
