#!/usr/bin/env bash
# Installs conda-forge's HDF5, whose libhdf5_tools exports the io timer: a serial and an MPICH build.
# Also unpacks the timer of Debian's source package.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/../common.sh"

apt_install jq # ci/checks/hdf5.sh reads results with it.
conda_install "$TICKPROOF_PREFIX/hdf5-2.2" 'hdf5=2.2.0=nompi*'
conda_install "$TICKPROOF_PREFIX/hdf5-2.2-mpich" 'hdf5=2.2.0=mpi_mpich*'

# The tree is never configured: the headers that this would write come from the package that was built from it.
install_debian_source() {
    local folder="$TICKPROOF_PREFIX/hdf5-source" scratch
    [ ! -f "$folder/src/H5pubconf.h" ] || return 0
    apt_install libhdf5-dev debian-archive-keyring
    scratch=$(mktemp -d)
    mkdir -p "$scratch/lists/partial" "$scratch/tree"
    # The mirror and the release that gave the headers, with lists that leave the system's alone.
    apt-cache madison libhdf5-dev | awk -F'|' 'NR == 1 { split($3, from, " "); sub("/", " ", from[2])
        print "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]", from[1], from[2] }' >"$scratch/list"
    local options=(-qq -o "Dir::Etc::SourceList=$scratch/list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$scratch/lists"
        -o "Dir::Cache=$scratch" -o "APT::Sandbox::User=$(id -un)")
    apt-get "${options[@]}" update
    (cd "$scratch" && apt-get "${options[@]}" source --download-only hdf5)
    tar -xf "$scratch"/hdf5_*.orig.tar.* -C "$scratch/tree" --strip-components=1 --wildcards '*/src/*.h' '*/tools/lib'
    cp /usr/include/hdf5/serial/*.h "$scratch/tree/src"
    rm -rf "$folder"
    mv "$scratch/tree" "$folder"
    rm -r "$scratch"
}
install_debian_source
