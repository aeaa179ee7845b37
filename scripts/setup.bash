# Shared by the other scripts: installs missing packages on Debian or Ubuntu, and builds.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu; assuming that the equivalents of these are installed: $*"
    return
  fi
  local package missing=()
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  echo "Installing the missing packages: ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Usage: is_at_least VERSION WANTED
is_at_least() { [[ $1 == [0-9]* ]] && printf '%s\n' "$2" "$1" | sort --check=quiet --version-sort; }

# Debian 12's packages of both are too old, so the scripts cannot install them.
require_compiler_and_cmake() {
  local compiler gcc cmake wanted=() steps=()
  read -ra compiler <<<"${CXX:-c++}"
  gcc=$("${compiler[@]}" -dumpfullversion 2>/dev/null) || true
  cmake=$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p') || true
  if ! is_at_least "$gcc" 13; then
    echo "clgauge needs GCC 16, or at least 13, and ${compiler[0]} is ${gcc:-missing or not GCC}." >&2
    wanted+=(gxx_impl_linux-64=16)
    # Without --sysroot it would not see the system's libraries.
    steps+=("export CXX=\"\$HOME/clgauge-tools/bin/x86_64-conda-linux-gnu-g++ --sysroot=/\"")
  fi
  if ! is_at_least "$cmake" 4.4; then
    echo "clgauge needs CMake 4.4, and cmake is ${cmake:-missing}." >&2
    wanted+=(cmake=4.4)
    steps+=("export PATH=\$HOME/clgauge-tools/bin:\$PATH")
  fi
  ((${#wanted[@]})) || return 0
  echo "With micromamba (https://mamba.readthedocs.io), run this and then try again:" >&2
  printf '  %s\n' "micromamba create -y -p \$HOME/clgauge-tools -c conda-forge ${wanted[*]}" "${steps[@]}" >&2
  exit 3
}

# clang-22, or on a system that lacks it the newest other one that clgauge reads.
newest_clang() {
  local version
  for version in {22..15}; do
    if apt-cache show "clang-$version" &>/dev/null; then
      echo "clang-$version"
      return
    fi
  done
  echo clang-22
}

prepare_to_build() {
  require_compiler_and_cmake
  if command -v apt-get >/dev/null && ! is_installed "$(newest_clang)"; then as_root apt-get update -qq; fi
  install_missing binutils libc6-dev "$(newest_clang)" ninja-build pkg-config catch2 \
    libboost-program-options-dev libmpfr-dev libsleef-dev libtomlplusplus-dev nlohmann-json3-dev \
    ocl-icd-opencl-dev opencl-clhpp-headers
}

# shellcheck disable=SC2034 # the scripts that source this use it
installed_targets=(clgauge clgauge_driver_tests)

configure() { cmake -S "$root" --preset "${CLGAUGE_PRESET:-default}" --log-level=WARNING >/dev/null; }

# Arguments go to `cmake --build`.
build() {
  configure
  cmake --build "$root/build" "$@"
}
