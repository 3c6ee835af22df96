#!/usr/bin/env bash
# Checks under qemu that aarch64 gets the golden files, and the same as this machine
# for each FILE. Needs Rust's aarch64-unknown-linux-gnu target, and Debian's qemu-user,
# gcc-aarch64-linux-gnu and libc6-dev-arm64-cross.
#
# Usage: shared/benches/aarch64.sh [WAV_OR_FLAC_FILE]...
set -euo pipefail

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
unset PULSEGRID_BLESS
shared=(--manifest-path "$(dirname "$0")/../Cargo.toml" --locked)
arm=(--target aarch64-unknown-linux-gnu)

cargo test "${shared[@]}" "${arm[@]}" --package pulsegrid-goldens
if [ $# -gt 0 ]; then
  here=$(cargo run --quiet "${shared[@]}" --example digest -- "$@")
  there=$(cargo run --quiet "${shared[@]}" "${arm[@]}" --example digest -- "$@")
  diff <(echo "$here") <(echo "$there")
  echo "$# files give the same analysis and charts on $(uname -m) and aarch64"
fi
