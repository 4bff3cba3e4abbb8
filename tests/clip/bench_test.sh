#!/usr/bin/env bash
# marionette bench gives every figure. No time is judged.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"

expect_number() { grep -qE "\"$1\": [0-9]" out.txt || fail "no number for $1 in: $(cat out.txt)"; }

expect_status 0 "$MARIONETTE" bench --json --seconds 0.001
for key in chain_ns_per_joint chain_one_ns_per_joint chain_32_clips_ns_per_joint \
  sample_random_ns_per_joint skin_ns_per_vertex spring_ns_per_joint clip_stored_bytes; do
  expect_number $key
done
expect_text out.txt '"simd": "'
expect_status 1 "$MARIONETTE" bench missing.fbx

write_sample
expect_status 0 "$MARIONETTE" bench "$SAMPLE/walk.bvh" --seconds 0.001
expect_text out.txt "walk.bvh: "

need_corpus
expect_status 0 "$MARIONETTE" bench "$CORPUS/gltf/fox.glb" --json --seconds 0.001
expect_text out.txt '"spring_ns_per_joint": null'
MARIONETTE_THREADS=1 expect_status 0 "$MARIONETTE" bench "$CORPUS/motions/pab_walk.fbx" --seconds 0.001
expect_text out.txt "pab_walk.fbx: 84 joints"
expect_status 1 "$MARIONETTE" bench "$CORPUS/motions/pab_walk.fbx" "$CORPUS/mixamo/walk.fbx"
