#!/usr/bin/env bash
# marionette pack, as a user runs it.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
write_sample
"$MARIONETTE" retarget "$SAMPLE"/{avatar.vrm,walk.bvh,run.bvh} --raw --content animation -o both.glb >out.txt
walk=$SAMPLE/walk.bvh

expect_status 0 "$MARIONETTE" pack "$walk" -o walk.mclip
expect_text out.txt "within a tolerance of 0.1000 mm"
expect_status 0 "$MARIONETTE" inspect walk.mclip --json
expect_text out.txt "\"frames\": $(sed -n 's/^Frames: //p' "$walk"),"

MARIONETTE_SIMD=scalar expect_status 0 "$MARIONETTE" pack "$walk" -o scalar.mclip
cmp walk.mclip scalar.mclip || fail "the bytes depend on the instruction set"

expect_status 0 "$MARIONETTE" pack "$walk" -o coarse.mclip --tolerance 2
(($(stat -c %s coarse.mclip) < $(stat -c %s walk.mclip))) || fail "a looser tolerance saved nothing"

# expect_shared_skeleton MOTION CLIP
expect_shared_skeleton() {
  expect_status 0 "$MARIONETTE" pack "$1" -o shared.mclip --skeleton "$2"
  cmp -i 16 -n 4 shared.mclip "$2" || fail "the skeletons have different hashes"
}
expect_shared_skeleton "$SAMPLE/run.bvh" walk.mclip
expect_status 1 "$MARIONETTE" pack "$MARIONETTE_SOURCE/fuzz/seeds/usd/flag.usda" -o none.mclip --skeleton walk.mclip

awk '$1 == "OFFSET" { $2 /= 5; $3 /= 5; $4 /= 5 } 1' "$walk" | sed 's/ROOT hips/ROOT Pelvis/' >small.bvh
expect_status 0 "$MARIONETTE" pack small.bvh -o small.mclip
expect_text err.txt "states no units"
expect_status 0 "$MARIONETTE" pack both.glb -o first.mclip
expect_text err.txt "--clip"
expect_status 0 "$MARIONETTE" pack both.glb -o run.mclip --clip run --fps 60

expect_status 1 "$MARIONETTE" pack both.glb -o none.mclip --clip swim
expect_status 2 "$MARIONETTE" pack "$walk" -o none.mclip --tolerance 0
expect_status 2 "$MARIONETTE" pack "$walk" -o none.glb
[[ ! -e none.mclip && ! -e none.glb ]] || fail "a failure left a file"

cp "$walk" same.mclip
expect_status 1 "$MARIONETTE" pack same.mclip -o same.mclip
cmp "$walk" same.mclip || fail "the input was replaced"

head -c 1000 walk.mclip >cut.mclip
expect_status 1 "$MARIONETTE" inspect cut.mclip

need_corpus
expect_status 0 "$MARIONETTE" pack "$CORPUS/motions/pab_walk.fbx" -o real.mclip
size=$(stat -c %s real.mclip)
((size <= 7285)) || fail "$size bytes is more than ACL takes without a skeleton"
expect_status 0 "$MARIONETTE" inspect real.mclip --json
expect_text out.txt '"frames": 41'
expect_shared_skeleton "$CORPUS/motions/pab_crossarms.fbx" real.mclip
expect_status 1 "$MARIONETTE" pack "$CORPUS/mixamo/walk.fbx" -o none.mclip --skeleton real.mclip
expect_status 0 "$MARIONETTE" pack "$CORPUS/motions/bandai_walk.bvh" -o bvh.mclip
expect_text err.txt "states no units"
expect_status 0 "$MARIONETTE" pack "$CORPUS/gltf/fox.glb" -o fox.mclip --clip Run --fps 60
