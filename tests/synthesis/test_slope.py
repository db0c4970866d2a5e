import numpy as np
import pytest
from support import grade_figures

import pydcg


@pytest.mark.parametrize("source", ["hilly", "twizy", "truck"])
def test_grade_agrees_in_spread_smoothness_and_its_link_to_speed(request, source):
    trips = request.getfixturevalue(source)
    cycles = pydcg.generate(pydcg.fit(trips), 100, seed=1)
    (spread, *changes, link), (real_spread, *real_changes, real_link) = map(
        grade_figures, (cycles, trips)
    )
    assert spread == pytest.approx(real_spread, rel=0.2)
    assert changes == pytest.approx(real_changes, rel=0.5)
    assert link == pytest.approx(real_link, abs=0.15)


@pytest.mark.parametrize("bound", [0, 5])
def test_grade_holds_at_standstill_and_net_climb_is_bounded(hilly, bound):
    for cycle in pydcg.generate(pydcg.fit(hilly), 10, seed=1, max_climb=bound):
        resting = (cycle.speed[1:] == 0) & (cycle.speed[:-1] == 0)
        assert not np.diff(cycle.grade)[resting].any()
        place = np.append(0, np.cumsum(cycle.speed[1:] + cycle.speed[:-1])) / 7.2
        assert abs(np.trapezoid(cycle.grade, place)) <= bound + 1e-6
        assert cycle.grade.std() > 0.005


def test_grade_and_limits_survive_saving_and_merging(hilly, tmp_path):
    pydcg.save_tpm(pydcg.merge([pydcg.fit(hilly[:30]), pydcg.fit(hilly[30:])]), tmp_path / "t.mat")
    options = {"route": [(50, 1), (80, 2)], "seed": 1}
    pydcg.export(pydcg.generate(tmp_path / "t.mat", **options), tmp_path / "c.mat")
    (loaded,), (direct,) = (
        pydcg.load_cycles(tmp_path / "c.mat"),
        pydcg.generate(pydcg.fit(hilly), **options),
    )
    assert loaded.grade == pytest.approx(direct.grade)
    settings = {name: value for name, value in loaded.settings.items() if name != "number"}
    assert pydcg.generate(tmp_path / "t.mat", **settings)[0].speed == pytest.approx(direct.speed)


def test_a_level_road_on_request_and_no_grade_from_nothing(hilly):
    assert pydcg.generate(pydcg.fit(hilly), grade=False)[0].grade is None
    with pytest.raises(pydcg.InputError, match="has no grade"):
        pydcg.generate("urban", grade=True)
