#!/usr/bin/env bash
# Installs Realm 25.6 from NVIDIA's legate wheel, beside a stand-in for the CUDA driver it links to.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=ci/common.sh
. ci/common.sh

version=26.6.1
checksum=74fc878835fcb2e5371799c087b41308931042171c626b390c5689199af3d695
folder="$TICKPROOF_PREFIX/realm-25.6"

apt_install g++ unzip
if [ "$(cat "$folder/.installed" 2>/dev/null)" != "$checksum" ]; then
    python3 -m pip --version >/dev/null 2>&1 || apt_install python3-pip
    download=$(mktemp -d)
    trap 'rm -rf "$download"' EXIT
    python3 -m pip download --quiet --no-deps --only-binary=:all: --python-version 3.11 \
        --platform manylinux_2_28_x86_64 --dest "$download" "legate==$version"
    wheels=("$download"/legate-*.whl)
    echo "$checksum  ${wheels[0]}" | sha256sum --check --quiet
    rm -rf "$folder"
    mkdir -p "$folder"
    unzip -q "${wheels[0]}" -d "$folder"
    echo "$checksum" >"$folder/.installed"
fi
mkdir -p "$folder/driver"
cc -shared -fPIC -Wl,-soname,libcuda.so.1 implementations/realm/no_device_driver.c -o "$folder/driver/libcuda.so.1"
