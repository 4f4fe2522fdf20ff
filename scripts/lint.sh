#!/usr/bin/env bash
# Started by `./run lint`, which builds first and puts the pinned tools on the PATH.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

files() { git ls-files --cached --others --exclude-standard -z -- "$@"; }

echo "==> clang-format"
files '*.cpp' '*.h' | xargs -0 clang-format --dry-run --Werror

echo "==> shellcheck"
files run .ci/run packaging/auglens-build-plugin '*.sh' | xargs -0 shellcheck --external-sources

echo "==> ruff"
ruff check
ruff format --check

echo "==> mypy"
mypy

echo "==> clang-tidy"
# Clang cannot read GCC's precompiled headers, so it gets the commands without them.
mkdir -p build/lint
sed -E 's/ -Winvalid-pch -include [^ ]*cmake_pch\.hxx//' build/compile_commands.json \
    >build/lint/compile_commands.json
files '*.cpp' | xargs -0 -n 1 -P "$(nproc)" clang-tidy -p build/lint --quiet
