"""Charts of lines, which show values under the pointer and zoom by dragging."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from nicegui import ui

from pydcg._core.arrays import Floats
from pydcg.app import widgets

SPEED, TIME = "Speed [km/h]", "Time [s]"

# Dragging selects a span from the start, but not on a touch screen, where it must scroll the page.
_START_ZOOMING = """() => {
  const chart = getElement(%d)?.chart;
  if (!chart || chart.zooms || !matchMedia("(pointer: fine)").matches) return;
  chart.zooms = true;
  setTimeout(() => chart.dispatchAction(
    {type: "takeGlobalCursor", key: "dataZoomSelect", dataZoomSelectActive: true}));
}"""
_SHOW_ALL = "() => getElement(%d).chart.dispatchAction({type: 'dataZoom', start: 0, end: 100})"
_TOP, _BOTTOM, _GAP = 30, 44, 16  # [px]


class Line(NamedTuple):
    """Rows of x and y, of which NaN breaks the line. `axis` is its panel's title."""

    name: str
    points: Floats
    colour: str
    axis: str = SPEED
    is_shown: bool = True
    width: float = 1.5


def line_of(name: str, time: Floats, values: Floats, colour: str, **style: Any) -> Line:
    """The line of one signal."""
    return Line(name, np.column_stack([time[: values.size], values]), colour, **style)


def line_chart(label: str, lines: Sequence[Line], height: int = 250, along: str = TIME) -> None:
    """One panel for each axis. The first is `height` pixels high, and the others are lower.

    `along` is the title of the horizontal axis, which the panels share.
    """
    axes = list(dict.fromkeys(line.axis for line in lines))
    heights = [height, *[height // 3] * (len(axes) - 1)]
    tops = _TOP + np.cumsum([0, *(one + _GAP for one in heights)])
    panels = list(range(len(axes)))
    options = {
        "animation": False,
        "textStyle": {"fontFamily": "Roboto, sans-serif"},
        "legend": {
            "top": 0,
            "left": 0,
            "type": "scroll",
            "icon": "roundRect",
            "inactiveColor": "#8a94a3",
            "itemHeight": 4,
            "itemWidth": 16,
            "selected": {line.name: line.is_shown for line in lines},
        },
        "tooltip": {"trigger": "axis", "confine": True, "transitionDuration": 0},
        "axisPointer": {"link": [{"xAxisIndex": "all"}]},
        "toolbox": {"bottom": -12, "left": -8, "feature": {"dataZoom": _zooming(panels)}},
        "grid": [
            {"left": 52, "right": 16, "top": int(top), "height": own, "outerBoundsMode": "none"}
            for top, own in zip(tops, heights, strict=False)
        ],
        "xAxis": [_shared_axis(along, panel, panel == panels[-1]) for panel in panels],
        "yAxis": [
            {**_titled(axis, 36), "gridIndex": panel, "splitNumber": 3 if panel else 5}
            for panel, axis in enumerate(axes)
        ],
        "series": [_series(line, axes.index(line.axis)) for line in lines],
    }
    chart = ui.echart(options, renderer="svg").classes("w-full")
    chart.style(f"height: {tops[-1] - _GAP + _BOTTOM}px").props.update(role="img")
    chart.props["aria-label"] = label
    chart.on("chart:rendered", js_handler=_START_ZOOMING % chart.id)
    chart.on("dblclick", js_handler=_SHOW_ALL % chart.id)
    widgets.caption("Drag across a span to zoom, and double-click to see all.").classes(
        "text-xs self-end -mt-6 max-md:hidden pointer-events-none"
    )


def _zooming(panels: list[int]) -> dict[str, Any]:
    titles = {"zoom": "Zoom", "back": "Back"}
    return {"xAxisIndex": panels, "yAxisIndex": False, "filterMode": "none", "title": titles}


def _titled(title: str, gap: int) -> dict[str, Any]:
    return {"type": "value", "name": title, "nameLocation": "middle", "nameGap": gap}


def _shared_axis(title: str, panel: int, is_lowest: bool) -> dict[str, Any]:
    return _titled(title if is_lowest else "", 26) | {
        "gridIndex": panel,
        "max": "dataMax",
        "axisLine": {"onZero": False},
        "axisLabel": {"show": is_lowest, "hideOverlap": True, "showMaxLabel": False},
        "axisPointer": {
            "label": {":formatter": f"at => `${{+at.value.toFixed(1)}} {_unit_in(title)}`"}
        },
    }


def _unit_in(title: str) -> str:
    return title.partition("[")[2].rstrip("]")


def _series(line: Line, panel: int) -> dict[str, Any]:
    unit = _unit_in(line.axis)
    return {
        "type": "line",
        "name": line.name,
        "data": np.where(np.isnan(line.points), None, line.points.round(2)).tolist(),  # type: ignore[call-overload]
        "xAxisIndex": panel,
        "yAxisIndex": panel,
        "color": line.colour,
        "lineStyle": {"width": line.width},
        "showSymbol": False,
        "emphasis": {"disabled": True},
        "tooltip": {":valueFormatter": f"value => `${{value ?? '–'}} {unit}`"},
    }
