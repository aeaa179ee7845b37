# Shared by the other scripts: installs missing packages on Debian or Ubuntu, and builds.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu; assuming that the equivalents of these are installed: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing the missing packages: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# shellcheck disable=SC2034 # the scripts that source this use it
build_packages=(
  g++ clang-15 cmake ninja-build pkg-config catch2 libboost-program-options-dev libfmt-dev libmpfr-dev
  libsleef-dev libtomlplusplus-dev nlohmann-json3-dev ocl-icd-opencl-dev opencl-clhpp-headers
)
# shellcheck disable=SC2034
installed_targets=(clgauge clgauge_driver_tests)

# Arguments go to `cmake --build`.
build() {
  (cd "$root" && cmake --preset "${CLGAUGE_PRESET:-default}" --log-level=WARNING >/dev/null)
  cmake --build "$root/build" "$@"
}
