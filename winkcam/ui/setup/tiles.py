"""Grids whose tiles are all one size, whatever they hold."""

import math
from collections.abc import Sequence

from PyQt6.QtWidgets import QGridLayout, QSizePolicy, QWidget

_MOST_IN_A_COLUMN, _LEAST_IN_A_COLUMN = 4, 3


def place_tiles(grid: QGridLayout, tiles: Sequence[QWidget], columns: int, least_rows: int = 0) -> None:
    """In reading order, in place of whatever the grid held."""
    while grid.takeAt(0):
        pass
    for position, tile in enumerate(tiles):
        tile.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        grid.addWidget(tile, *divmod(position, columns))
    rows = max(math.ceil(len(tiles) / columns), least_rows)
    for row in range(max(rows, grid.rowCount())):
        grid.setRowStretch(row, int(row < rows))
    for column in range(max(columns, grid.columnCount())):
        grid.setColumnStretch(column, int(column < columns))


def list_tiles(grid: QGridLayout, tiles: Sequence[QWidget]) -> None:
    """Wide tiles, one a player: in one column for a small table, and two for a large one."""
    place_tiles(grid, tiles, 1 if len(tiles) <= _MOST_IN_A_COLUMN else 2, _LEAST_IN_A_COLUMN)
