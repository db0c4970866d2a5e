import numpy as np
import pytest

import pydcg
from pydcg.io import mat
from pydcg.io.thesis.vehicle_struct import vehicle_from_struct, vehicle_to_struct
from pydcg.measures.energy import is_drivable, wheel_forces
from pydcg.trips.vehicle import as_vehicle

VAN = pydcg.Vehicle(
    2500, road_load=(200, -0.5, 0.05), rotating_mass=100, max_speed=120, final_drive_ratio=9
)


def test_coast_down_terms_give_the_force_and_rotating_mass_has_no_weight():
    forces = wheel_forces(VAN, np.array([100.0]), np.array([0.5]))
    assert forces.total == pytest.approx(200 - 50 + 500 + 2600 * 0.5)
    uphill = wheel_forces(VAN, np.array([100.0]), np.array([0.0]), 0.75)
    assert uphill.grade == pytest.approx(2500 * 9.81 * 0.6)


def test_mtf_counts_every_coast_down_term():
    found = pydcg.characteristics(np.full(10, 100.0), vehicle=VAN)["MTF"]
    assert found == pytest.approx((200 - 50 + 500) / 3600)


@pytest.mark.parametrize("fields", [{}, {"road_load": (120, 0.6, 0.03)}])
def test_air_density_scales_the_drag(fields):
    thin, usual = pydcg.Vehicle(air_density=0.9, **fields), pydcg.Vehicle(**fields)
    assert thin.drag_factor == pytest.approx(0.75 * usual.drag_factor)


def test_top_speed_is_a_limit():
    assert VAN.has_limits
    assert is_drivable(pydcg.Trip([119, 120, 120]), VAN)
    assert not is_drivable(pydcg.Trip([119, 120.2, 119]), VAN)


@pytest.mark.parametrize("terms", ["200,-0.5,0.05", "(200, -0.5, 0.05)", "200/-0.5/0.05"])
def test_a_vehicle_as_text(terms):
    text = f"mv=2500,road-load={terms},rotating_mass=100, max_speed=120,final_drive_ratio=9"
    assert as_vehicle(text) == VAN


@pytest.mark.parametrize(
    ("vehicle", "message"),
    [
        ({"road_load": (120, 0.03)}, "three numbers"),
        ({"road_load": (120, 0.6, -0.03)}, r"N/\(km/h\)²\] must be from 0"),
        ({"road_load": (120, 0.6, 0.03), "Cd": 0.3}, "leave out drag_coefficient"),
        ("mass=1,200", "must be one finite number"),
        ("mass=heavy", "as in mass=1200"),
    ],
)
def test_an_unclear_vehicle_is_refused(vehicle, message):
    with pytest.raises(pydcg.InputError, match=message):
        as_vehicle(vehicle)


@pytest.mark.parametrize("vehicle", [VAN, pydcg.Vehicle(), pydcg.Vehicle(900, 0.3, grip=0.5)])
def test_a_whole_vehicle_survives_a_mat_file(vehicle, tmp_path):
    mat.write_mat(tmp_path / "car.mat", {"car": vehicle_to_struct(vehicle)})
    assert vehicle_from_struct(mat.read_mat(tmp_path / "car.mat")["car"]) == vehicle


@pytest.mark.parametrize("vehicle", ["mass=900,mass=1200", {"mv": 900, "mass": 1200}])
def test_a_field_that_is_given_twice_is_refused(vehicle):
    with pytest.raises(pydcg.InputError, match="mass is given twice"):
        as_vehicle(vehicle)
