"""Matplotlib plots. Each takes a result and an optional `ax`, and returns the axes."""

from pydcg.figures.battery import (
    plot_charging_power,
    plot_days_covered,
    plot_state_of_charge,
    plot_time_at_charge,
    plot_utility_factor,
)
from pydcg.figures.companions.braking import plot_intentions
from pydcg.figures.companions.estimation import plot_estimate
from pydcg.figures.companions.prediction import plot_predictions
from pydcg.figures.distributions import plot_coverage, plot_safd, plot_safd_difference
from pydcg.figures.fidelity import plot_fidelity
from pydcg.figures.fuel import plot_fuel_by_class, plot_fuel_map
from pydcg.figures.loads import plot_heat, plot_load_duration, plot_load_map, plot_rainflow
from pydcg.figures.roads import plot_road_altitude, plot_road_speed
from pydcg.figures.selections import plot_dendrogram, plot_fit_by_count, plot_regression
from pydcg.figures.traces import plot_acceleration, plot_cycles, plot_grade, plot_speed
from pydcg.figures.validation import plot_validation

__all__ = [
    "plot_acceleration",
    "plot_charging_power",
    "plot_coverage",
    "plot_cycles",
    "plot_days_covered",
    "plot_dendrogram",
    "plot_estimate",
    "plot_fidelity",
    "plot_fit_by_count",
    "plot_fuel_by_class",
    "plot_fuel_map",
    "plot_grade",
    "plot_heat",
    "plot_intentions",
    "plot_load_duration",
    "plot_load_map",
    "plot_predictions",
    "plot_rainflow",
    "plot_regression",
    "plot_road_altitude",
    "plot_road_speed",
    "plot_safd",
    "plot_safd_difference",
    "plot_speed",
    "plot_state_of_charge",
    "plot_time_at_charge",
    "plot_utility_factor",
    "plot_validation",
]
