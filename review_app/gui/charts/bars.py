"""Bar charts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QResizeEvent

from review_app.gui import theme
from review_app.gui.charts.chart import Chart, Mark


@dataclass(frozen=True)
class Bar:
    name: str
    size: float
    caption: str
    colour: QColor
    hint: str
    on_click: Callable[[], object]


class RowBars(Chart):
    def show_bars(self, bars: Sequence[Bar]) -> None:
        reach = 1.3 * (max((bar.size for bar in bars), default=0) or 1)
        self.reset((0, reach), (-0.5, max(len(bars), 2) - 0.5), not bars)
        self.plot.hideAxis("bottom")
        self.name_rows([bar.name for bar in bars])
        self.setMinimumHeight(max(len(bars), 2) * (self.fontMetrics().height() + 8) + 10)
        for n, bar in enumerate(bars):
            self.plot.addItem(
                pg.BarGraphItem(x0=[0], width=[bar.size], y=[n], height=0.66, brush=bar.colour, pen=pg.mkPen(None))
            )
            self.write(bar.caption, bar.size, n, (0, 0.5))
            self.marks.append(Mark(QRectF(0, n - 0.5, reach, 1), bar.hint, bar.on_click))


class ColumnBars(Chart):
    _bars: Sequence[Bar] = ()

    def show_bars(self, bars: Sequence[Bar]) -> None:
        self._bars = bars
        reach = 1.22 * (max((bar.size for bar in bars), default=0) or 1)
        margin = 0.5 + max(3 - len(bars), 0) / 2
        self.reset((-margin, len(bars) - 1 + margin), (0, reach), not bars)
        self.plot.hideAxis("left")
        self.setMinimumHeight(theme.scaled(150))
        self.name_columns([bar.name for bar in bars])
        for n, bar in enumerate(bars):
            self.plot.addItem(
                pg.BarGraphItem(
                    x=[n],
                    height=[max(bar.size, reach / 100) if bar.size else 0],
                    width=0.7,
                    brush=bar.colour,
                    pen=pg.mkPen(None),
                )
            )
            self.write(bar.caption, n, bar.size, (0.5, 1))
            self.marks.append(Mark(QRectF(n - 0.5, 0, 1, reach), bar.hint, bar.on_click))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.name_columns([bar.name for bar in self._bars])
