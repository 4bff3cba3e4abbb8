#!/usr/bin/env bash
# Every example runs, and the package command feeds the one that links the runtime alone.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
examples=$MARIONETTE_BUILD/examples
[[ -d $examples ]] || skip "needs the examples"

expect_status 0 "$examples/playback"
expect_text out.txt "waved"
expect_status 0 "$examples/locomotion"
expect_text out.txt "climbed 0.55 m"
expect_text out.txt "rightFootDown"
expect_status 0 "$examples/ragdoll"
grep -qE 'at rest after [0-6]\.[0-9] s, with the hips 0\.[0-2]' out.txt || fail "$(cat out.txt)"
expect_status 0 "$examples/cloth"
grep -qE 'trailed up to 0\.[2-9]' out.txt || fail "$(cat out.txt)"
expect_status 0 "$examples/crowd"
grep -qE 'met [0-9]{3} events' out.txt || fail "$(cat out.txt)"

code_blocks() { awk -v fence='```' -v kind="$1" '$0 == fence { on = 0 } on; $0 == fence kind { on = 1 }'; }

# What the manual quotes is what the examples say.
sed -n '/^## Threads/,$p' "$MARIONETTE_SOURCE/docs/runtime.md" | code_blocks c >quoted.txt
[[ -s quoted.txt ]] || fail "docs/runtime.md quotes nothing"
while read -r line; do
  grep -qF -- "$line" "$MARIONETTE_SOURCE"/examples/*.c || fail "docs/runtime.md misquotes: $line"
done <quoted.txt

# The machine is the one that the manual shows.
"$MARIONETTE_BUILD/tests/cli_sample" .
code_blocks json <"$MARIONETTE_SOURCE/docs/state-machine.md" >moves.json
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
