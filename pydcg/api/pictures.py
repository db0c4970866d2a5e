"""The figures that front ends draw. Importing this loads Matplotlib."""

import threading

from pydcg.figures import views
from pydcg.figures.battery import battery_view, plot_days_covered, plot_state_of_charge
from pydcg.figures.fuel import fuel_view
from pydcg.figures.loads import loads_view
from pydcg.figures.roads import road_view
from pydcg.figures.style import BLUE, COLOURS, ORANGE

__all__ = [
    "BLUE",
    "COLOURS",
    "DRAWING",
    "ORANGE",
    "battery_view",
    "fuel_view",
    "loads_view",
    "plot_days_covered",
    "plot_state_of_charge",
    "road_view",
    "views",
]

DRAWING = threading.Lock()  # Matplotlib's font and text caches are not safe across threads
