"""Splitting text into cells with pandas, a block of rows to each thread."""

import io
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.files.dialect import SPACES
from rbridge_dendro.files.numbers import TEXT, Cells, Kinds, parse_cells
from rbridge_dendro.runtime.memory import require_memory
from rbridge_dendro.runtime.threads import run_tasks

# Cells come as bytes of one width, since pandas' own floats would not have R's bits.
_CELL_BYTES, _MOST_CELL_BYTES = 32, 512
# pandas has a cost for each column of each block, so wide tables get larger blocks.
_BLOCK_BYTES, _BLOCK_BYTES_PER_COLUMN, _MOST_BLOCK_BYTES = 2**20, 6_000, 2**25


class Block(NamedTuple):
    """Some rows, stored column by column. `first_column` is None if a cell was too long for it."""

    values: Floats
    kinds: Kinds
    first_column: Cells | None


def read_cells(data: bytes, sep: str, width: int) -> Block:
    """All rows, blank ones too. A row longer than `width`, or an open quote, is a `ParserError`."""
    n_rows = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))) + 1
    require_memory(30 * n_rows * width, f"reading {n_rows:,} rows of {width:,} cells")
    size = min(max(_BLOCK_BYTES, _BLOCK_BYTES_PER_COLUMN * width), _MOST_BLOCK_BYTES)
    spans = list(_spans(data, size))
    try:
        blocks = run_tasks(lambda span: _block(data[span], sep, width), spans, "read")
    except pd.errors.ParserError:
        if len(spans) == 1 or b'"' not in data:
            raise
        blocks = [_block(data, sep, width)]  # A stray quote may have misplaced the ends of blocks.
    firsts = [block.first_column for block in blocks if block.first_column is not None]
    return Block(
        np.concatenate([block.values for block in blocks], axis=1),
        np.concatenate([block.kinds for block in blocks], axis=1),
        np.concatenate(firsts) if len(firsts) == len(blocks) else None,
    )


def read_column(data: bytes, sep: str, width: int, column: int) -> Any:
    """The text of one column, however long."""
    return _split(data, sep, width, dtype=object, usecols=[column]).to_numpy()[1:, 0]


def _spans(data: bytes, size: int) -> Iterator[slice]:
    """Runs of whole lines that end outside quotes."""
    start, quoted = 0, b'"' in data
    while start < len(data):
        stop = data.find(b"\n", start + size) + 1 or len(data)
        quotes = data.count(b'"', start, stop) if quoted else 0
        while quotes % 2 and stop < len(data):
            line_start, stop = stop, data.find(b"\n", stop) + 1 or len(data)
            quotes += data.count(b'"', line_start, stop)
        yield slice(start, stop)
        start = stop


def _split(data: bytes, sep: str, width: int, **options: Any) -> Any:
    # A header and a first row of full width keep pandas from reading meaning into other lengths.
    ruler = sep.join(map(str, range(width))).encode() + b"\n"
    return pd.read_csv(
        io.BytesIO(b"".join([ruler, ruler, data])),
        sep=r"\s+" if sep == SPACES else sep,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
        **options,
    )


def _block(data: bytes, sep: str, width: int, cell_bytes: int = _CELL_BYTES) -> Block:
    frame = _split(data, sep, width, dtype=f"S{cell_bytes}")
    cells = np.array([column.to_numpy()[1:] for _, column in frame.items()], f"S{cell_bytes}")
    values, kinds = parse_cells(cells.ravel())
    values, kinds = values.reshape(cells.shape), kinds.reshape(cells.shape)
    cut_short = cells.view(np.uint8)[:, cell_bytes - 1 :: cell_bytes] != 0
    if cut_short.any():
        if cell_bytes < _MOST_CELL_BYTES and _could_be_numbers(cells[cut_short]):
            return _block(data, sep, width, _MOST_CELL_BYTES)
        kinds[cut_short] = TEXT
    return Block(values, kinds, None if cut_short[0].any() else cells[0].copy())


def _could_be_numbers(cells: Cells) -> bool:
    return bool((np.char.lstrip(cells, b" \t+-.,0123456789eE") == b"").any())
