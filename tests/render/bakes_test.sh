#!/usr/bin/env bash
# A bake of each mode gives the picture of the GLB, although by default only the GLB travels.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
draw() { expect_status 0 "$MARIONETTE" render "$1" -o "$1.png" --size 180x240 --time 0.3; }

# check AVATAR MOTION [OPTION...]
check() {
  expect_status 0 "$MARIONETTE" retarget "$@" -o model.glb
  draw model.glb
  for mode in bones vat geometry; do
    expect_status 0 "$MARIONETTE" bake "$@" -o $mode --mode $mode
    draw $mode
    "$MARIONETTE_BUILD/tests/render_same" $mode.png model.glb.png
  done
}

write_sample
check "$SAMPLE/avatar.vrm" "$SAMPLE/walk.bvh" --root-motion in-place # the camera trails a real walk
need_corpus
for avatar in godette vroid_mesh; do check "$CORPUS/avatars/$avatar.vrm" "$CORPUS/mixamo/walk.fbx"; done
