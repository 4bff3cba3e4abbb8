# shellcheck shell=bash
# What the tests that build a user's project share.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
cp -r "$MARIONETTE_SOURCE/tests/install/consumer" .

# build_consumer FOLDER [CMAKE OPTION...]
build_consumer() {
  expect_status 0 cmake -S consumer -B "$1" -G Ninja "${@:2}"
  cmake --build "$1" >build.txt || fail "$(cat build.txt)"
}

# check_programs FOLDER/{runtime,full}-{static,shared}...: each runs, and is linked as it is named.
check_programs() {
  local program said linked
  for program in "$@"; do
    said=$("$program") || fail "$program: $said"
    [[ $program == */runtime-* && $said == refused || $said == glTF ]] || fail "$program: $said"
    linked=$(readelf -d "$program" | grep -cE 'NEEDED.*libmarionette[-a-z]*\.so\.[0-9]+\]' || true)
    [[ $program == *-shared && $linked == 1 || $program == *-static && $linked == 0 ]] ||
      fail "$program needs $linked of our shared libraries"
  done
}
