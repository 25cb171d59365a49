# Functions that install whatever a fresh Debian or Ubuntu machine lacks. Source it from bash.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# The crates outside the workspace share its build folder, and so its compiled dependencies.
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}"

fail() {
    echo "error: $*" >&2
    exit 1
}

# install WHAT PACKAGE...
install() {
    local -r what=$1
    shift
    command -v apt-get >/dev/null ||
        fail "this needs $what. Install it, then run this again (on Debian: $*)."
    local -a as_root=()
    [[ $EUID == 0 ]] || as_root=(sudo)
    echo "Installing $what: ${as_root[*]:+sudo }apt-get install $*" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# need COMMAND WHAT PACKAGE...
need() {
    command -v "$1" >/dev/null || install "${@:2}"
}

# need_conda PREFIX PACKAGE...
# Makes the folder PREFIX from conda-forge, unless it already holds exactly these packages.
# Options of `micromamba create`, such as --no-deps, may stand among them.
need_conda() {
    local prefix=$1
    shift
    [[ $prefix == /* ]] || prefix=$PWD/$prefix
    local -r receipt=$prefix/conda-meta/focal-packages
    [[ -f $receipt && $(<"$receipt") == "$*" ]] && return
    command -v micromamba >/dev/null ||
        fail "this needs micromamba on PATH, to install from conda-forge: $*"
    echo "Installing into $prefix: $*" >&2
    rm -rf "$prefix"
    mkdir -p "$(dirname "$prefix")"
    # With --quiet, micromamba would not say why it failed.
    local log
    log=$(micromamba create --yes --prefix "$prefix" --override-channels \
        --channel conda-forge "$@" 2>&1) || fail "micromamba could not install $*:"$'\n'"$log"
    echo "$*" >"$receipt"
}

# offer_oclgrind FOLDER: puts Oclgrind's .icd file there, for OCL_ICD_VENDORS to name.
# `oclgrind PROGRAM` would not do: our programs open the real OpenCL library at run time.
offer_oclgrind() {
    need oclgrind "the Oclgrind simulator" oclgrind ocl-icd-libopencl1
    local -r libraries=$(dirname "$(command -v oclgrind)")/../lib
    mkdir -p "$1"
    find "$libraries" -name 'liboclgrind-rt-icd.*' -print -quit >"$1/oclgrind.icd"
}

need_rust() {
    command -v cargo >/dev/null || fail "this needs Rust: see https://rustup.rs"
    need cc "a linker" gcc libc6-dev
}

# Focal's own search decides, so a machine that has a GPU driver never gets PoCL.
need_device() {
    need_rust
    cargo build --locked --example devices
    env -u FOCAL_DEVICE "$CARGO_TARGET_DIR/debug/examples/devices" >/dev/null 2>&1 ||
        install "an OpenCL driver for the CPU (PoCL)" pocl-opencl-icd ocl-icd-libopencl1
}

# ocl links libOpenCL when it is built. Focal doesn't.
need_opencl_library() {
    [[ $(uname) == Darwin || $(cc -print-file-name=libOpenCL.so) == /* ]] ||
        install "the OpenCL library to link with" ocl-icd-opencl-dev
}

# The mpi crate generates its bindings with libclang.
need_mpi() {
    need mpirun "MPI" openmpi-bin
    mpicc -x c -fsyntax-only - <<<'#include <mpi.h>' >/dev/null 2>&1 ||
        install "MPI's headers" libopenmpi-dev
    [[ -n ${LIBCLANG_PATH:-} ]] || compgen -G '/usr/lib/llvm-*/lib/libclang.so' >/dev/null ||
        install "libclang" libclang-dev
}

# counting_refusals COMMAND...
# Runs tests, and then lists those that asserted a refusal because the device lacks something.
counting_refusals() {
    local -r output=$(mktemp)
    local status=0
    "$@" 2>&1 | tee "$output" || status=$?
    local -r lacks=$(sed -n 's/^LACKING //p' "$output" | sort -u)
    rm "$output"
    echo "Tests that asserted a refusal, by what the device lacks:"
    cut -d : -f 1 <<<"${lacks:-nothing}" | uniq -c | sed 's/ *1 nothing/      none/'
    return "$status"
}

# need_python FOLDER PACKAGE...: makes a virtual environment with these packages, unless it is there.
need_python() {
    local -r environment=$1
    [[ -f $environment/complete ]] && return
    need python3 "Python" python3
    python3 -c 'import ensurepip' 2>/dev/null || install "Python's venv" python3-venv
    echo "Installing into $environment: ${*:2}" >&2
    python3 -m venv "$environment"
    "$environment/bin/python" -m pip install --quiet "${@:2}"
    touch "$environment/complete"
}
