"""Snapshots of HTML for syrupy: `assert page == snapshot.use_extension(HtmlExtension)`."""

from typing import ClassVar

from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from ._native import Html, Ignore, Node, canonical


class HtmlExtension(SingleFileSnapshotExtension):
    """Stores a string, a page or a node as an `.html` file in its `canonical` form."""

    file_extension = "html"
    _write_mode = WriteMode.TEXT

    ignore: ClassVar[Ignore | None] = None
    """What a subclass leaves out of its snapshots."""

    def serialize(self, data: str | Html | Node, **_options: object) -> str:
        # A carriage return would not survive a text file, or a checkout on Windows.
        return canonical(data, ignore=self.ignore).replace("\r", "&#13;") + "\n"
