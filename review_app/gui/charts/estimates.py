"""Values with their intervals: side by side in rows, or as a series over time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QResizeEvent

from review_app.gui import theme
from review_app.gui.charts.chart import Chart, Mark
from review_app.stats.coefficient import Coefficient

_ROWS_IN_SIGHT = 10


@dataclass(frozen=True)
class Estimate:
    name: str
    figure: Coefficient | None
    hint: str
    on_click: Callable[[], object]
    flagged: bool = False

    @property
    def span(self) -> tuple[float, float, float] | None:
        if self.figure is None or self.figure.value is None:
            return None
        low, high = self.figure.ci95 or (self.figure.value, self.figure.value)
        return max(low, -1), self.figure.value, high


def _axis(estimates: Sequence[Estimate]) -> tuple[tuple[float, float], list[tuple[float, str]]]:
    lowest = min([0, *(span[0] for estimate in estimates if (span := estimate.span))])
    step = 0.2 if lowest > -0.45 else 0.5
    start = float(np.floor(lowest / step + 0.25) * step)
    return (min(start, lowest) - 0.05, 1.05), [(value, f"{value:z.1f}") for value in np.arange(start, 1.01, step)]


class _EstimateChart(Chart):
    def _draw(self, estimates: Sequence[Estimate], upright: bool) -> None:
        for n, estimate in enumerate(estimates):
            self.marks.append(
                Mark(
                    QRectF(n - 0.5, -1.2, 1, 2.4) if upright else QRectF(-1.2, n - 0.5, 2.4, 1),
                    estimate.hint,
                    estimate.on_click,
                )
            )
        # Flagged values differ in shape as well as colour.
        for flagged, colour, symbol in ((False, theme.ACCENT, "o"), (True, theme.BAD, "d")):
            found = [(n, *span) for n, e in enumerate(estimates) if e.flagged == flagged and (span := e.span)]
            if found:
                at, low, value, high = np.array(found).T
                ends, points = (np.repeat(at, 2), np.column_stack([low, high]).ravel()), (at, value)
                order = slice(None, None, 1 if upright else -1)
                self.plot.addItem(
                    pg.PlotCurveItem(*ends[order], connect="pairs", pen=self.pen(colour, width=2), antialias=True)
                )
                self.plot.addItem(
                    pg.ScatterPlotItem(
                        *points[order],
                        symbol=symbol,
                        size=9 + 4 * flagged,
                        brush=colour,
                        pen=None,
                        antialias=True,
                        useCache=False,
                    )
                )

    def _guide(self, value: float, upright: bool, dashed: bool = False, colour: str = "") -> None:
        pen = self.pen(theme.MUTED, dashed=True) if dashed else self.pen(colour or theme.LINE)
        self.plot.addItem(pg.InfiniteLine(value, angle=90 if upright else 0, pen=pen))


class EstimateRows(_EstimateChart):
    def show_estimates(self, estimates: Sequence[Estimate], reference: float | None) -> None:
        reach, ticks = _axis(estimates)
        self.reset(reach, (-0.6, max(len(estimates), 2) - 0.4), not estimates)
        self.name_rows([estimate.name for estimate in estimates])
        for side in ("top", "bottom"):
            self.plot.getAxis(side).setTicks([ticks])
        # In a long chart the bottom is out of sight.
        self.plot.showAxis("top", len(estimates) > _ROWS_IN_SIGHT)
        self.setMinimumHeight(max(len(estimates), 4) * (self.fontMetrics().height() + 2) + theme.scaled(36))
        for value, _text in ticks:
            self._guide(value, True)
        if reference is not None:
            self._guide(reference, True, dashed=True)
        self._draw(estimates, upright=False)


class EstimateSeries(_EstimateChart):
    _names: Sequence[str] = ()

    def show_estimates(
        self, estimates: Sequence[Estimate], behind: Sequence[float | None] = (), breaks: Sequence[int] = ()
    ) -> None:
        """`behind` is a dashed series to compare with. The line is broken before each position in `breaks`."""
        reach, ticks = _axis(estimates)
        self._names = [estimate.name for estimate in estimates]
        self.reset((-0.5, len(estimates) - 0.5), reach, not estimates)
        self.plot.getAxis("left").setTicks([ticks])
        self.plot.getAxis("left").setWidth(theme.scaled(36))
        self.name_columns(self._names)
        self.setMinimumHeight(theme.scaled(170))
        for value, _text in ticks:
            self._guide(value, False)
        own = [span[1] if (span := estimate.span) else None for estimate in estimates]
        for series, pen in ((behind, self.pen(theme.MUTED, dashed=True)), (own, self.pen(theme.ACCENT))):
            values = np.array(series, dtype=float)
            for part in np.split(np.arange(len(values)), list(breaks)):
                if len(known := part[~np.isnan(values[part])]) > 1:
                    self.plot.addItem(pg.PlotCurveItem(known, values[known], pen=pen, antialias=True))
        for position in breaks:
            self._guide(position - 0.5, True, colour=theme.WARN)
        self._draw(estimates, upright=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.name_columns(self._names)
