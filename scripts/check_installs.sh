#!/usr/bin/env bash
# Installs the committed project the ways that users do, and uses it outside the checkout.
# Needs uv on the path. With micromamba it also tries the newest Python.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
newest_python=3.14  # Numba supports 3.15 too, but the tests need h5py, which has no wheel for it

generates() {
    "$1/bin/pydcg" generate urban -n 2 --seed 1 -o "$1.mat" >/dev/null
    test -f "$("$1/bin/pydcg" matlab-path)/+pydcg/generate.m"
    echo "$1: generates"
}

passes_core_tests() {
    uv pip install -q -p "$1" pytest pytest-xdist hypothesis openpyxl
    "$1/bin/pytest" -q -n 2 -p no:cacheprovider -W ignore::DeprecationWarning "${@:2}" \
        "$project"/tests/{trips,model,cli,assessment/test_fidelity.py} \
        "$project"/tests/cycles/test_{generate,routes}.py \
        "$project"/tests/io/{thesis/test_{input_data,tpm_file,cycles_file},test_{mat,saved_files}}.py \
        "$project"/tests/io/exports/test_samples.py \
        "$project"/tests/io/logs/test_{text_logs,units}.py | tail -n 15
}

uv build -q --wheel -o . "$project"
uv venv -q -p python3 wheel
uv pip install -q -p wheel pydcg-*.whl
# No cache can be written beside the package, nor under the user's home.
find wheel/lib/*/site-packages/pydcg -type d -exec touch {}/__pycache__ \;
HOME=/proc/none XDG_CACHE_HOME=/proc/none generates wheel
{ wheel/bin/pydcg app 2>&1 || true; } | grep -F 'pip install ".[app]"'

uv venv -q -p python3 --seed git
uv pip install -q -p git -r "$project/pyproject.toml"
git/bin/pip install -q "git+file://$project"
generates git

uv venv -q -p python3 lowest
uv pip install -q -p lowest --resolution lowest-direct -r "$project/pyproject.toml"
uv pip install -q -p lowest --no-deps pydcg-*.whl
# Before 3.1, pandas refuses a large file whose last piece happens to hold only a short row.
passes_core_tests lowest -k "not lone_total"

if command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$scratch/python" -c conda-forge "python=$newest_python" >/dev/null
    uv venv -q -p python/bin/python newest
    uv pip install -q -p newest --only-binary :all: pydcg-*.whl
    generates newest
    # mat-io has no wheel for this Python. The tests need it, so it is compiled.
    uv pip install -q -p newest "$(echo pydcg-*.whl)[mat]"
    passes_core_tests newest
fi
