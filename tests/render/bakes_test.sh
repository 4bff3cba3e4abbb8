#!/usr/bin/env bash
# A bake of each mode gives the picture of the GLB, although by default only the GLB travels.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
need_corpus
draw() { expect_status 0 "$MARIONETTE" render "$1" -o "$1.png" --size 180x240 --time 0.3; }

for avatar in godette vroid_mesh; do
  inputs=("$CORPUS/avatars/$avatar.vrm" "$CORPUS/mixamo/walk.fbx")
  expect_status 0 "$MARIONETTE" retarget "${inputs[@]}" -o "$avatar.glb"
  draw "$avatar.glb"
  for mode in bones vat geometry; do
    expect_status 0 "$MARIONETTE" bake "${inputs[@]}" -o "$avatar-$mode" --mode $mode
    draw "$avatar-$mode"
    "$MARIONETTE_BUILD/tests/render_same" "$avatar-$mode.png" "$avatar.glb.png"
  done
done
