# shellcheck shell=bash
# Shards, resuming and failures of a batch, on the built-in sample.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
m=$MARIONETTE
"$MARIONETTE_BUILD/tests/cli_sample" moves
mkdir cast
for name in ann bo+b Ann; do cp moves/avatar.vrm "cast/$name.vrm"; done
rm moves/idle.bvh moves/wave.vrma

# jobs OUTPUT [MORE MEMBERS]
jobs() { echo "{\"avatars\": [\"cast\"], \"motions\": [\"moves\"], \"output\": \"$1\"${2:+, $2}}" >"$1.json"; }
expect_totals() { [[ $(tail -n 1 out.txt | xargs) == "$* in all" ]] || fail "not $*: $(cat out.txt err.txt)"; }

jobs whole
expect_status 0 "$m" batch whole.json
expect_totals 6 0 0 0
expect_status 0 "$m" retarget cast/ann.vrm moves/run.bvh -o single.glb
cmp single.glb whole/ann_2+run.glb
[[ -s whole/Ann+walk.glb && -s whole/bo_b+walk.glb ]] || fail "names: $(ls whole)"

# Shards together give the bytes of one run, also the way that the manual runs them.
jobs halves
expect_status 0 "$m" batch halves.json --shard 2/2 --jobs 1
expect_totals 3 0 0 0
expect_status 0 "$m" batch halves.json --shard 1/2 --jobs 3
diff -r whole halves
need_program parallel
jobs spread
HOME=$SCRATCH parallel --will-cite "$m" batch spread.json --jobs 1 --shard {}/4 ::: 1 2 3 4 >out.txt
diff -r whole spread
expect_status 2 "$m" batch whole.json --shard 0/2

# A run killed midway resumes to the same.
jobs killed
"$m" batch killed.json --jobs 1 >out.txt &
until grep -qrs --include='*.txt' . killed/.stamps || ! kill -0 $! 2>/dev/null; do sleep 0.01; done
kill -9 $! 2>/dev/null || true
wait $! 2>/dev/null || true
expect_status 0 "$m" batch killed.json
(($(tail -n 1 out.txt | awk '{ print $2 }') > 0)) || fail "nothing was resumed"
diff -r -x '.marionette-*' whole killed

# Only a changed input, output or setting is made again, whatever the dates say.
touch cast/*
expect_status 0 "$m" batch whole.json
expect_totals 0 6 0 0
echo >>moves/run.bvh
truncate -s 100 whole/Ann+walk.glb
expect_status 0 "$m" batch whole.json
expect_totals 4 2 0 0
jobs whole '"options": {"raw": true, "end": 0.5, "max-skate": 1}'
expect_status 3 "$m" batch whole.json
expect_totals 0 0 6 0

# One bad file fails only its own pairs.
head -c 5000 moves/avatar.vrm >cast/Ann.vrm
rm cast/ann.vrm
jobs bakes '"type": "bake", "options": {"end": 0.2}'
expect_status 1 "$m" batch bakes.json
expect_totals 2 0 0 2
expect_text err.txt cast/Ann.vrm
[[ -s bakes/bo_b+run/manifest.json ]] || fail "no bake"

echo '{"avatar": ["cast"], "motions": ["moves"], "output": "x"}' >typo.json
expect_status 1 "$m" batch typo.json
expect_text err.txt '"avatars"'
