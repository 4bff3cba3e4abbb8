#!/usr/bin/env bash
# The example that works in memory gets the command's bytes, and the manual quotes it truly.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
example=$MARIONETTE_BUILD/examples/in_memory
[[ -x $example ]] || skip "needs the examples"

"$MARIONETTE_BUILD/tests/cli_sample" .
inputs=(avatar.vrm idle.bvh walk.bvh)
expect_status 0 "$example" "${inputs[@]}" memory

mkdir command
cp memory/machine.json command
expect_status 0 "$MARIONETTE" retarget "${inputs[@]}" --loop on -o command/hero.glb --report command/report.json
expect_status 0 "$MARIONETTE" bake "${inputs[@]}" --loop on -o command/crowd
expect_status 0 "$MARIONETTE" package "${inputs[@]}" --loop on -o command/hero.mpack --machine command/machine.json
expect_text out.txt "stand, go"
diff -r command memory || fail "the example's files differ from the command's"

code_blocks c <"$MARIONETTE_SOURCE/docs/reference/jobs.md" >quoted.txt
[[ -s quoted.txt ]] || fail "docs/reference/jobs.md quotes nothing"
while read -r line; do
  grep -qF -- "$line" "$MARIONETTE_SOURCE/examples/in_memory.c" || fail "docs/reference/jobs.md misquotes: $line"
done <quoted.txt
