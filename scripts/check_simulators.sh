#!/usr/bin/env bash
# Runs SUMO, PyBaMM and BLAST-Lite on the exports. Needs uv, and SUMO's emissionsDrivingCycle.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# PyBaMM gets an environment of its own, so that its pins never decide what the other tests run on.
uv venv -q -p python3 "$scratch/venv"
uv pip install -q -p "$scratch/venv" -e . pybamm pytest hypothesis
# So does BLAST-Lite, which needs NumPy 1.
uv venv -q -p python3 "$scratch/blast"
uv pip install -q -p "$scratch/blast" blast-lite
export BLAST_PYTHON="$scratch/blast/bin/python"
PYBAMM_DISABLE_TELEMETRY=true timeout 300 "$scratch/venv/bin/pytest" -q -s -p no:cacheprovider \
    -W ignore::DeprecationWarning tests/simulators/check_simulators.py
