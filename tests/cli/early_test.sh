#!/usr/bin/env bash
# Slips are refused before any clip is fitted, what is dropped is named, and a log shows progress.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
m=$MARIONETTE
"$MARIONETTE_BUILD/tests/cli_sample" .
export MARIONETTE_LOG_SECONDS=0

expect_status 0 "$m" retarget avatar.vrm walk.bvh run.bvh -o both.glb
expect_text err.txt "clip 2 of 2, 'run': ground, "
! grep -q $'[\r\033]' err.txt || fail "a log gets terminal codes"

# refused_early TEXT ARGUMENT...
refused_early() {
  expect_status 1 "$m" "${@:2}"
  expect_text err.txt "$1"
  ! grep -q '^after ' err.txt || fail "work began before the refusal: $(cat err.txt)"
}
echo '{"clips": {"run": {"expression": "hapy"}}}' >misspelt.json
refused_early hapy retarget avatar.vrm walk.bvh run.bvh -o z.glb --recipe misspelt.json
refused_early Skrit retarget avatar.vrm walk.bvh -o z.glb --content vertex-cache --cloth Skrit
refused_early jump.bvh retarget avatar.vrm walk.bvh jump.bvh -o z.glb
refused_early "not a folder" retarget avatar.vrm walk.bvh -o run.bvh/deep/z.glb
refused_early /proc retarget avatar.vrm walk.bvh -o /proc/new/z.glb
refused_early "--mode" bake avatar.vrm walk.bvh -o z --cloth Skirt
refused_early "--limit-memory" retarget avatar.vrm walk.bvh -o z.glb --speed 0.01 --fps 240 --limit-memory 40
refused_early "would replace the output" retarget avatar.vrm walk.bvh -o z.glb --report ./z.glb
refused_early "would replace the output" retarget avatar.vrm walk.bvh -o new/z.glb --report "$PWD/new/../new/z.glb"
# machine CLIP STATE writes a blend whose clips lie at their own speeds.
machine() {
  echo '{"parameters": [{"name": "speed"}], "layers": [{
    "states": [{"name": "move", "x": "speed", "children": [{"clip": "walk"}, {"clip": "'"$1"'"}]}],
    "transitions": [{"to": "'"$2"'", "exitTime": 1}]}]}' >machine.json
}
packing=(package avatar.vrm walk.bvh run.bvh -o z.mpack --raw --machine machine.json)
machine rnu move
refused_early 'there is no clip "rnu"; there are: walk, run' "${packing[@]}"
machine run mvoe
refused_early 'there is no state "mvoe"' "${packing[@]}"
machine walk_2 move
refused_early "--auto-machine" "${packing[@]}" --auto-machine
echo '{"clips": {"run": {"name": "walk"}}}' >renamed.json
expect_status 0 "$m" "${packing[@]}" --recipe renamed.json
ln -s . here
refused_early "would replace the output" retarget avatar.vrm walk.bvh -o z.glb --report here/z.glb
[[ ! -e z.glb && ! -e new && -z $(find . -name '.marionette-*') ]] || fail "a refusal left files: $(ls -A)"
MARIONETTE_LOG_SECONDS=1e9

expect_status 0 "$m" retarget avatar.vrm walk.bvh run.bvh -o z.glb --raw --clip run --height 1 --scale 2
expect_text err.txt "walk.bvh: this motion is not used"
expect_text err.txt "--scale is ignored"
echo '{"expressions": {"happy": [[0, 0], [9, 1]]}}' >face.json
expect_status 0 "$m" retarget avatar.vrm walk.bvh -o z.glb --raw --face-track face.json
expect_text err.txt "the face track lasts 9.00 s and is cut off"

# One source, twice: each clip is the one that its options alone would give.
echo '{"options": {"clip": "slow"}, "clips": {"walk": {"mirror": true}, "slow": {"source": "walk", "speed": 0.5}}}' >twice.json
expect_status 0 "$m" retarget avatar.vrm walk.bvh -o derived.glb --recipe twice.json
expect_status 0 "$m" retarget avatar.vrm walk.bvh -o direct.glb --speed 0.5 --name slow
cmp derived.glb direct.glb || fail "a clip with a source differs from the same one made directly"
expect_status 0 "$m" retarget avatar.vrm walk.bvh -o z.glb --raw --recipe twice.json --clip walk --clip slow
[[ $(grep -c ' frames at ' out.txt) == 2 ]] || fail "not two clips: $(cat out.txt)"
sed -i 's/"source": "walk"/"source": "wlak"/' twice.json
expect_status 1 "$m" retarget avatar.vrm walk.bvh -o z.glb --recipe twice.json
expect_text err.txt "no clip is called 'wlak'"

# The Korean for "walking", as macOS stores it and as a keyboard types it.
stored=$(printf '\xe1\x84\x80\xe1\x85\xa5\xe1\x86\xae\xe1\x84\x80\xe1\x85\xb5') typed=걷기
mkdir "$stored"
cp walk.bvh "$stored/$stored.bvh"
expect_status 0 "$m" retarget avatar.vrm "$typed/$typed.bvh" -o typed.glb --raw --clip "$typed"
expect_text out.txt "$typed: "
expect_status 0 "$m" retarget avatar.vrm "$stored" -o stored.glb --raw --clip "$stored"
cmp typed.glb stored.glb || fail "the two spellings give different files"
expect_status 1 "$m" retarget avatar.vrm "$typed/$typed.bvh" -o "$stored/$stored.bvh"
expect_text err.txt "would replace the input"

# A batch that writes among its motions can be run again.
mkdir moves
cp walk.bvh moves
cp run.bvh moves/run+stop.bvh
echo '{"avatars": "avatar.vrm", "motions": "moves", "output": "moves", "options": {"raw": true}}' >jobs.json
expect_status 0 "$m" batch jobs.json
expect_status 0 "$m" batch jobs.json
grep -qE '^ +0 +2 +0 +0  in all' out.txt || fail "the second run was not up to date: $(cat out.txt)"
