#!/bin/bash
# usage: wheel.sh FOLDER
# Builds the Python wheel there. It holds the Go code as a shared library, which needs only the C library.
set -euo pipefail

python=${PYTHON:-/usr/bin/python3}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp -R python/pyproject.toml python/bgsplit LICENSE "$work"
CGO_ENABLED=1 CGO_LDFLAGS='' go build -trimpath -ldflags='-s -w' -buildmode=c-shared -o "$work/bgsplit/libbgsplit.so" ./internal/capi
# setuptools sees no extension module, and would say that the wheel runs anywhere.
printf '[bdist_wheel]\nplat_name = %s\n' "$("$python" -c 'import sysconfig; print(sysconfig.get_platform())')" >"$work/setup.cfg"
"$python" -m pip wheel --quiet --no-index --no-deps --no-build-isolation --wheel-dir "$1" "$work"
ls "$1"/bgsplit-*.whl
