# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# What is downloaded once and serves every build. Several checkouts can share these folders.
export MARIONETTE_SOURCES=${MARIONETTE_SOURCES:-$PWD/build-sources}
export MARIONETTE_TOOLS=${MARIONETTE_TOOLS:-$PWD/build-tools}

die() {
  echo "$*" >&2
  exit 1
}

# install_packages LIST...: the Debian packages of scripts/packages/LIST.txt that are missing.
install_packages() {
  local list package missing=() as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu: install your system's equivalents of scripts/packages/." >&2
    return
  fi
  for list in "$@"; do
    while read -r package; do
      [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done <"scripts/packages/$list.txt"
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing${as_root:+, with sudo}: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# install_conda_package NAME=VERSION: from conda-forge, into $MARIONETTE_TOOLS/NAME.
install_conda_package() {
  local prefix=$MARIONETTE_TOOLS/${1%=*} client
  compgen -G "$prefix/conda-meta/${1/=/-}[-.]*.json" >/dev/null && return
  client=$(command -v micromamba || command -v mamba || command -v conda) ||
    die "This needs $1 from conda-forge. Install micromamba, mamba or conda, put it on PATH, and run this again."
  echo "Installing $1 from conda-forge into $prefix" >&2
  "$client" create -y -q -p "$prefix" --override-channels -c conda-forge "$1" >/dev/null
}

has_node() {
  command -v npm >/dev/null && (($(node -p 'parseInt(process.versions.node)') >= 20))
}

install_node_packages() {
  [[ node_modules/.package-lock.json -nt package-lock.json ]] && return
  echo "Installing the packages of package.json into node_modules" >&2
  npm ci --silent --no-audit --no-fund
}

# configure FOLDER [CMAKE OPTION...]
configure() {
  cmake -S . -B "$1" -G Ninja --log-level=WARNING "${@:2}" >/dev/null
}

# build-asan, which serves both the tests and the fuzzers.
configure_sanitizers() {
  configure build-asan -DMARIONETTE_SANITIZE=address,undefined -DMARIONETTE_FUZZ=ON -DMARIONETTE_WERROR=ON \
    -DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_C_FLAGS=-O1 -DCMAKE_C_COMPILER=clang
}
