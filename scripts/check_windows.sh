#!/usr/bin/env bash
# Runs the core tests and the commands on Windows's Python under Wine.
# Needs an x86-64 machine with wine, micromamba and uv on the path. Arguments replace the tests.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
export WINEPREFIX=$scratch/wine WINEDEBUG=-all
trap 'wineserver -k || true; rm -rf "$scratch"' EXIT
cd "$scratch"

micromamba create -q -y -r "$scratch/mamba" -p "$scratch/python" --platform win-64 -c conda-forge \
    python=3.11 >/dev/null
uv build -q --wheel -o . "$project"
# Wine 8 loads no module that was built with a recent Rust. Later Typers need one, pydantic-core,
# and so does the reader of workbooks, which is therefore not tried.
uv pip install -q -p python3 --python-platform x86_64-pc-windows-msvc --python-version 3.11 \
    --only-binary :all: --target python/Lib/site-packages \
    pydcg-*.whl 'typer==0.16.*' pytest hypothesis openpyxl

# Wine's own C runtime lacks functions that NumPy needs, and .NET and a browser are not wanted.
export WINEDLLOVERRIDES='ucrtbase=n,b;mscoree,mshtml='
export WINEPATH="Z:$scratch/python;Z:$scratch/python/Library/bin"
data=${PYDCG_DATA:-$project/../shared}
export PYDCG_DATA="Z:$data"
unset PYTHONDONTWRITEBYTECODE  # each command would compile all its libraries again
wine winecfg -v win10 >/dev/null 2>&1

tests=("$@")
if [ $# = 0 ]; then
    tests=(
        windows/check_windows.py trips model cli/test_{commands,code_pages}.py
        cycles/test_{generate,routes}.py cycles/test_representative.py::test_the_command_gives_an_ordinary_cycle
        io/exports/test_{formats,sets,samples}.py io/test_{files,mat,saved_files}.py
        io/thesis/test_{input_data,tpm_file,cycles_file}.py
    )
fi
# Python under Wine starts only where its streams are pipes.
: | timeout 600 wine python/python.exe -P -m pytest -q -p no:cacheprovider --tb=short \
    -W ignore::DeprecationWarning -k "not octave" "${tests[@]/#/Z:$project/tests/}" 2>&1 | cat
