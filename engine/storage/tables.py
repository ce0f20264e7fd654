"""The library's tables. Each one in TABLES is created, checked, backed up, rescued and restored alike."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any

import peewee
from playhouse.sqlite_ext import AutoIncrementField

from engine.storage.labels import usual_name

Row = dict[str, Any]
# A row's "label" is its small columns, which a list of saved things shows: see `Table.label`. The ID is the first.
Label = tuple[Any, ...]


class SavedRow(peewee.Model):
    """The columns of every table.

    Never bound to a database: each query names its own, since several files and threads are in use.
    A row is never removed, only marked as deleted.
    """

    id = AutoIncrementField()
    name = peewee.TextField()
    created = peewee.TextField()
    deleted = peewee.TextField(null=True)
    revision = peewee.IntegerField()
    # Of the content. A rename or a delete leaves it as it is.
    checksum = peewee.TextField()
    # A second copy of the label with a checksum of its own, so that damage to either can be found and mended.
    seal = peewee.TextField()
    # The checksums of the revisions that this one replaced, oldest first, with spaces between.
    earlier = peewee.TextField()


class SavedMap(SavedRow):
    width = peewee.IntegerField()
    height = peewee.IntegerField()
    kind = peewee.TextField()
    seed = peewee.TextField()
    # The large columns come last, so that listing the maps does not read them.
    thumbnail = peewee.BlobField()
    header = peewee.BlobField()
    grid = peewee.BlobField()

    class Meta:
        table_name = "saved_map"


class SavedSetup(SavedRow):
    summary = peewee.TextField()
    # By rising size, so that listing and searching do not read the picture.
    thumbnail = peewee.BlobField()
    notes = peewee.BlobField()
    record = peewee.BlobField()
    picture = peewee.BlobField()

    class Meta:
        table_name = "saved_setup"


@dataclass(frozen=True)
class Table:
    model: type[SavedRow]
    # What users call a row.
    noun: str
    # The version of the database that brought the table.
    since: int
    # Names the file that holds the highest ID ever given.
    id_mark: str
    # The columns of bytes that the checksum covers. The first is empty only once a deleted row has expired.
    content: tuple[str, ...]
    # The table's own columns that a list shows.
    facts: tuple[str, ...] = ()

    @cached_property
    def name(self) -> str:
        return str(self.model._meta.table_name)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.model._meta.sorted_field_names)

    @cached_property
    def label(self) -> tuple[str, ...]:
        """The names of the columns that say what a row is without its content. The `seal` column copies them."""
        return ("id", "name", "created", "deleted", "revision", *self.facts)

    @cached_property
    def label_of(self) -> Callable[[Row], Label]:
        return itemgetter(*self.label)

    def usual_name(self, row_id: int) -> str:
        return usual_name(self.noun, row_id)

    def fields(self, columns: Iterable[str]) -> list[Any]:
        return [self.model._meta.fields[name] for name in columns]


MAPS = Table(SavedMap, "map", 1, "id", content=("header", "grid"), facts=("width", "height", "kind", "seed"))
SETUPS = Table(SavedSetup, "set-up", 2, "setup-id", content=("notes", "record", "picture"), facts=("summary",))

TABLES: list[Table] = [MAPS, SETUPS]
