import numpy as np
import pytest
import scipy.io
from support import FIXTURES, same_cycles, same_tpm

import pydcg


def test_a_tpm_survives_a_save(tpm, tmp_path):
    pydcg.save_tpm(tpm, tmp_path / "tpm.mat")
    again = pydcg.load_tpm(tmp_path / "tpm.mat")
    assert same_tpm(again, tpm)
    assert (again.name, again.vehicle, again.category) == (tpm.name, tpm.vehicle, tpm.category)
    for method, selection in tpm.selections.items():
        np.testing.assert_equal(vars(again.selection(method)), vars(selection))
    assert same_cycles(pydcg.generate(again, 2, seed=1), pydcg.generate(tpm, 2, seed=1))


def test_octave_finds_the_thesis_layouts(tpm, cycles, tmp_path, octave):
    pydcg.save_tpm(tpm, tmp_path / "tpm.mat")
    pydcg.export(cycles, tmp_path / "cycles.mat")
    printed = octave("""
        load tpm.mat; load cycles.mat;
        assert(fieldnames(TPM)', {'matrix', 'velRes', 'accRes', 'Ts', 'nrOfCycles', ...
            'variableIntervals', 'statMatrix', 'repVariables', 'analysisInfo'});
        assert(iscell(TPM.matrix) && all(cellfun('isclass', TPM.matrix(:), 'double')));
        assert(size(TPM.statMatrix), [TPM.nrOfCycles 27]);
        assert(isa(TPM.nrOfCycles, 'double') && TPM.analysisInfo.formatVersion == 3);
        idle = TPM.matrix{(rows(TPM.matrix) + 1) / 2, 1};
        assert(sum(idle(:, 3)), 1, 1e-12);
        assert(isstruct(ExportedCycles) && isequal(size(ExportedCycles), [1 3]));
        assert(fieldnames(ExportedCycles)(1:6)', {'velocity', 'acceleration', 'duration', ...
            'Ts', 'characteristics', 'TPMname'});
        cycle = ExportedCycles(2);
        assert(ischar(cycle.TPMname) && numfields(cycle.characteristics) == 28);
        assert(cycle.characteristics.velocitySTD, std(cycle.velocity), 1e-9);
        assert(cycle.characteristics.maxVelocity95, prctile(cycle.velocity, 95), 1e-9);
        printf('%s %d', cycle.TPMname, cycle.duration);
    """)
    assert printed == f"urban {cycles[1].duration:g}"


@pytest.mark.parametrize(("thesis", "name"), [("DD0014", "short"), ("allcycles", "all")])
def test_the_thesis_names_work(thesis, name):
    assert pydcg.load_tpm(thesis).name == name


def test_a_later_format_is_refused(tpm, tmp_path):
    pydcg.save_tpm(tpm, tmp_path / "tpm.mat")
    struct = scipy.io.loadmat(tmp_path / "tpm.mat", mat_dtype=True)["TPM"]
    struct["analysisInfo"][0, 0]["formatVersion"][0, 0] = 99.0
    scipy.io.savemat(tmp_path / "tpm.mat", {"TPM": struct})
    with pytest.raises(pydcg.FileError, match="upgrade pydcg"):
        pydcg.load_tpm(tmp_path / "tpm.mat")


def test_trips_are_no_tpm():
    with pytest.raises(pydcg.FileError, match="make one from it with fit"):
        pydcg.generate(FIXTURES / "trips.mat")
