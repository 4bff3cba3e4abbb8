#!/usr/bin/env bash
# Each example that needs no file runs, and the manual quotes them truly.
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

# What the manual quotes is what the examples say.
sed -n '/^## Threads/,$p' "$MARIONETTE_SOURCE/docs/reference/runtime.md" | code_blocks c >quoted.txt
[[ -s quoted.txt ]] || fail "docs/reference/runtime.md quotes nothing"
while read -r line; do
  grep -qF -- "$line" "$MARIONETTE_SOURCE"/examples/*.c || fail "docs/reference/runtime.md misquotes: $line"
done <quoted.txt
