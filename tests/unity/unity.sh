# shellcheck shell=bash
# What the tests of the Unity package share.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
need_program mcs
need_program mono
tests=$MARIONETTE_SOURCE/tests/unity
package=$MARIONETTE_SOURCE/players/unity

# compile_csharp NAME: makes NAME.exe, which sees only what the package's core makes public.
compile_csharp() {
  mcs -warn:4 -warnaserror -target:library -out:Marionette.Core.dll "$package"/Core/*.cs
  mcs -warn:4 -warnaserror -r:Marionette.Core.dll -out:"$1.exe" "$tests/$1.cs"
}

# bake_sample FOLDER [OPTION...]
bake_sample() {
  [[ -d sample ]] || { mkdir sample && "$MARIONETTE_BUILD/tests/cli_sample" sample; }
  expect_status 0 "$MARIONETTE" bake sample/avatar.vrm sample/wave.vrma sample/walk.bvh -o "$@"
}
