"""Every verb tells cycles, logs and TPMs apart in the same way."""

import pytest

import pydcg
from pydcg.api.assessing import stands_for


@pytest.mark.parametrize(
    ("verb", "sources"),
    [
        (pydcg.compare, ["udds"]),
        (pydcg.check_rde, ["udds"]),
        (pydcg.check_realism, ["udds"]),
        (pydcg.check_road, ["udds", [(50, 12)]]),
        (pydcg.safd_difference, ["udds", "urban"]),
        (pydcg.cycle_table, ["udds", "urban"]),
        (pydcg.fidelity, ["udds", "urban"]),
        (pydcg.fidelity, ["freeway", "urban"]),
    ],
)
def test_a_logs_unit_is_refused_where_there_is_no_log(verb, sources):
    with pytest.raises(pydcg.InputError, match="no log to read; leave out unit"):
        verb(*sources, unit="mph")


def test_a_logs_unit_holds_for_the_log_beside_a_cycle(tmp_path):
    mph = pydcg.standard_cycle("udds").speed / 1.609344
    log = tmp_path / "log.csv"
    log.write_text("time [s],speed\n" + "".join(f"{k},{v}\n" for k, v in enumerate(mph)))
    assert pydcg.safd_difference("udds", log, unit="mph") < 1
    assert abs(pydcg.fidelity("udds", log, unit="mph").row("wheel").relative_error) < 0.01


def test_a_tpm_is_found_in_the_home_folder_and_no_report_replaces_it(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    pydcg.save_tpm("freeway", "~/tpm.mat")
    assert pydcg.safd_difference("udds", "~/tpm.mat") == pydcg.safd_difference("udds", "freeway")
    with pytest.raises(pydcg.FileError, match="is read by this job"):
        pydcg.report("~/tpm.mat", "~/tpm.mat", "udds")


def test_cycles_of_several_purposes_are_not_all_named_after_the_first(cycles):
    line = stands_for([*cycles[:2], "udds"], "urban")
    assert "in 2 of them; and for driving that pydcg did not make" in line


def test_saved_cycles_that_a_pattern_names_are_exported_with_their_validation(cycles, tmp_path):
    for number in range(2):
        pydcg.export(cycles[number], tmp_path / f"part{number}.mat")
    (joined,) = pydcg.export(str(tmp_path / "part*.mat"), tmp_path / "joined.mat")
    loaded = pydcg.load_cycles(joined)
    assert [cycle.settings for cycle in loaded] == [cycle.settings for cycle in cycles[:2]]
    assert all(cycle.validation is not None for cycle in loaded)
