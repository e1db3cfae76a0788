"""Reading games from files."""

import os
from pathlib import Path
from typing import TypeAlias

from kado._kado import MAX_RECORD_BYTES, Board, parse

StrPath: TypeAlias = str | os.PathLike[str]


def read(path: StrPath, rules: str | None = None) -> list[Board]:
    """The games of a record (codes, .blksgf or games.jsonl), a result folder or a folder of shards.

    `rules` overrides the record's rule set. ValueError gives the line and the cause of a fault.
    """
    path = Path(path)
    if path.is_dir():
        files = list(path.glob("games.jsonl")) or sorted(path.glob("*/games.jsonl"))
        if not files:
            raise ValueError(f"{path} is not a result folder: it has no games.jsonl")
        return [board for file in files if file.stat().st_size for board in read(file, rules)]
    record = read_bytes(path)
    try:
        return parse(record, rules)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def read_bytes(path: StrPath) -> bytes:
    """A file's contents, unless it is larger than any that Kado reads."""
    with Path(path).open("rb") as file:
        contents = file.read(MAX_RECORD_BYTES + 1)
    if len(contents) > MAX_RECORD_BYTES:
        raise ValueError(
            f"{path}: the file is too large: the limit is {MAX_RECORD_BYTES >> 20} MiB"
        )
    return contents
