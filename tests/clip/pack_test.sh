#!/usr/bin/env bash
# marionette pack, as a user runs it.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
need_corpus
walk=$CORPUS/motions/pab_walk.fbx

expect_status 0 "$MARIONETTE" pack "$walk" -o walk.mclip
expect_text out.txt "within a tolerance of 0.1000 mm"
size=$(stat -c %s walk.mclip)
((size <= 7285)) || fail "$size bytes is more than ACL takes without a skeleton"
expect_status 0 "$MARIONETTE" inspect walk.mclip --json
expect_text out.txt '"frames": 41'

MARIONETTE_SIMD=scalar expect_status 0 "$MARIONETTE" pack "$walk" -o scalar.mclip
cmp walk.mclip scalar.mclip || fail "the bytes depend on the instruction set"

expect_status 0 "$MARIONETTE" pack "$walk" -o coarse.mclip --tolerance 2
(($(stat -c %s coarse.mclip) < size)) || fail "a looser tolerance saved nothing"

skeleton_hash() { od -An -tx1 -j16 -N4 "$1"; }
expect_status 0 "$MARIONETTE" pack "$CORPUS/motions/pab_crossarms.fbx" -o shared.mclip --skeleton walk.mclip
[[ $(skeleton_hash shared.mclip) == "$(skeleton_hash walk.mclip)" ]] || fail "skeletons differ"
expect_status 1 "$MARIONETTE" pack "$CORPUS/mixamo/walk.fbx" -o none.mclip --skeleton walk.mclip

expect_status 0 "$MARIONETTE" pack "$CORPUS/motions/bandai_walk.bvh" -o bvh.mclip
expect_text err.txt "states no units"
expect_status 0 "$MARIONETTE" pack "$CORPUS/gltf/fox.glb" -o fox.mclip
expect_text err.txt "--clip"
expect_status 0 "$MARIONETTE" pack "$CORPUS/gltf/fox.glb" -o fox.mclip --clip Run --fps 60

expect_status 1 "$MARIONETTE" pack "$CORPUS/gltf/fox.glb" -o none.mclip --clip Swim
expect_status 2 "$MARIONETTE" pack "$walk" -o none.mclip --tolerance 0
expect_status 2 "$MARIONETTE" pack "$walk" -o none.glb
[[ ! -e none.mclip && ! -e none.glb ]] || fail "a failure left a file"

cp "$walk" same.mclip
expect_status 1 "$MARIONETTE" pack same.mclip -o same.mclip
cmp "$walk" same.mclip || fail "the input was replaced"

head -c 2000 walk.mclip >cut.mclip
expect_status 1 "$MARIONETTE" inspect cut.mclip
