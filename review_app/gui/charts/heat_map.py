"""A table of shaded cells."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QResizeEvent

from review_app.gui import theme
from review_app.gui.charts.chart import Chart, Mark
from review_app.model.arrays import Floats
from review_app.stats.spot_names import worded

MOST_NAMES = 12
_NAMED_COLUMNS = 6


class HeatMap(Chart):
    _columns: Sequence[str] = ()

    def show_cells(
        self,
        names: Sequence[str],
        shades: Floats,
        caption: Callable[[int, int], str],
        hint: Callable[[int, int], str],
        on_click: Callable[[int, int], object],
    ) -> None:
        """Rows and columns have the same names. Shades go from 0 to 1; NaN is an empty cell."""
        size, names = len(names), list(map(worded, names))
        # Many long names do not fit across, so the rows are lettered and the columns take the letters.
        lettered = size > _NAMED_COLUMNS and max(map(len, names)) > 3
        self._columns = [chr(ord("A") + n) for n in range(size)] if lettered else names
        self.reset((-0.5, max(size, 1) - 0.5), (-0.5, max(size, 1) - 0.5), bool(np.isnan(shades).all()))
        self.name_rows(
            [f"{letter}  {name}" for letter, name in zip(self._columns, names, strict=True)] if lettered else names
        )
        self.name_columns(self._columns, thin_out=False)
        self.setMinimumHeight(max(size, 6) * (self.fontMetrics().height() + 2) + theme.scaled(34))
        rows, columns = np.nonzero(~np.isnan(shades))
        if not len(rows):
            return
        depths = np.clip(shades[rows, columns], 0, 1)
        cold, hot = (np.array(QColor(colour).getRgb()) for colour in (theme.COLD, theme.HOT))
        brushes = [QColor(*(cold + (hot - cold) * depth).astype(int).tolist()) for depth in depths]
        self.plot.addItem(
            pg.BarGraphItem(x=columns, y=rows, width=1, height=1, brushes=brushes, pen=self.pen(theme.PAPER, width=2))
        )
        for r, c in zip(rows.tolist(), columns.tolist(), strict=True):
            if text := caption(r, c):
                self.write(text, c, r, (0.5, 0.5), theme.INK)
            self.marks.append(Mark(QRectF(c - 0.5, r - 0.5, 1, 1), hint(r, c), partial(on_click, r, c)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.name_columns(self._columns, thin_out=False)
