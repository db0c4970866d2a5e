from support import FIXTURES, same_cycles

import pydcg


def test_fit_then_generate_then_info(command, tpm):
    assert "60 trips" in command("fit", FIXTURES / "trips.mat", "-o", "mine.mat", "--name", "[b]x")
    printed = command("generate", "mine.mat", "-n", 3, "--seed", 1)
    assert "Wrote cycles.mat (TPM [b]x, seed 1)" in printed
    assert same_cycles(pydcg.load_cycles("cycles.mat"), pydcg.generate(tpm, 3, seed=1))
    assert "Distance [km]" in command("info", "cycles.mat")
    assert "meanPosVelocity" in command("info", "mine.mat")
    assert "60 trips" in command("info", FIXTURES / "trips.mat")
    assert "freeway" in command("info")


def test_the_real_trips(command, shared):
    assert "269 trips" in command("fit", shared / "reference/inputData_cmap.mat")
    assert "mean of 12" in command("generate", "tpm.mat", "-n", 12)


def test_an_existing_file_needs_force(command, tmp_path):
    (tmp_path / "cycles.mat").write_text("precious")
    assert "add --force" in command("generate", "urban", code=1)
    assert (tmp_path / "cycles.mat").read_text() == "precious"
    command("generate", "urban", "--force")
    assert len(pydcg.load_cycles("cycles.mat")) == 1


def test_an_error_is_one_sentence(command):
    printed = command("generate", "city", code=1)
    assert printed.startswith("Error: Unknown TPM 'city'")
    assert printed.count("\n") == 1
