#!/usr/bin/env bash
# Checks that pydcg installs without a compiler wherever NumPy and Numba do. Needs uv on the path.
set -euo pipefail
cd "$(dirname "$0")/.."
export MACOSX_DEPLOYMENT_TARGET=14.0

resolves() {
    uv pip compile -q --only-binary :all: --python-version "$1" --python-platform "$2" "$3"
}

check() {
    local answer
    if answer=$(resolves "$1" "$2" pyproject.toml 2>&1); then
        echo "$1 on $2: installs from wheels, $(grep '^mat-io' <<<"$answer" || echo 'no mat-io')"
    elif resolves "$1" "$2" - <<<"$(grep -o 'numba>=[^"]*' pyproject.toml)" >/dev/null 2>&1; then
        echo "$1 on $2: $answer"
        return 1
    else
        echo "$1 on $2: Numba has no wheel"
    fi
}

# This one must resolve, so that a registry that does not answer cannot pass for missing wheels.
resolves 3.11 x86_64-manylinux_2_28 pyproject.toml | grep '^mat-io'
export -f resolves check
printf '%s\n' 3.{11..15}" "{x86_64,aarch64}-{manylinux_2_28,apple-darwin,pc-windows-msvc} |
    xargs -P 6 -n 2 bash -c 'check "$@"' check
