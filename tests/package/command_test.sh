#!/usr/bin/env bash
# The package command feeds the example that links the runtime alone.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
examples=$MARIONETTE_BUILD/examples
[[ -d $examples ]] || skip "needs the examples"

# The machine is the one that the manual shows.
"$MARIONETTE_BUILD/tests/cli_sample" .
code_blocks json <"$MARIONETTE_SOURCE/docs/reference/state-machine.md" >moves.json
expect_status 0 "$MARIONETTE" package avatar.vrm idle.bvh walk.bvh run.bvh wave.vrma -o puppet.mpack \
  --machine moves.json --fps 10 --tolerance 1
expect_status 0 "$MARIONETTE" inspect puppet.mpack
expect_text out.txt "move, rest, wave"
grep -qE '^ragdoll +yes' out.txt || fail "no ragdoll in: $(cat out.txt)"
expect_status 0 "$examples/standalone" puppet.mpack
grep -qE '^walk: .* travels (0\.[5-9]|1\.).*, heights -?0\.0[01]. to 1\.' out.txt || fail "$(cat out.txt)"

expect_status 1 "$MARIONETTE" package avatar.vrm walk.bvh --raw -o lacking.mpack --machine moves.json
expect_text err.txt 'no clip "idle"'
[[ ! -e lacking.mpack ]] || fail "a failed package was written"
expect_status 2 "$MARIONETTE" package avatar.vrm -o puppet.glb
head -c 1000 puppet.mpack >cut.mpack
expect_status 1 "$MARIONETTE" inspect cut.mpack
expect_status 1 "$examples/standalone" cut.mpack
expect_text err.txt "cut short"
