"""Holds the importer of each kind of record. The app that owns the records registers it."""

from typing import TYPE_CHECKING

from hotelplatform.common.plugins import Plugins

if TYPE_CHECKING:
    from hotelplatform.intake.imports.importer import Importer

IMPORTERS: Plugins[type["Importer"]] = Plugins()
