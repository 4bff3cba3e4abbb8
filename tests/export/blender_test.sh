#!/usr/bin/env bash
# Blender skins an exported GLB to within a millimetre of our own vertices.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
need_program blender

# check AVATAR MOTION
check() {
  "$MARIONETTE" retarget "$@" -o dance.glb
  "$MARIONETTE_BUILD/tests/export_retarget" "$@" >dance.json
  # This one has a moving face and a root bone.
  "$MARIONETTE_BUILD/tests/export_write" "$1" placed.glb placed >placed.json

  blender --background --factory-startup --python-exit-code 1 \
    --python "$MARIONETTE_SOURCE/tests/export/blender_check.py" -- dance placed >blender.txt 2>&1 ||
    fail "$(tail -20 blender.txt)"
  expect_text blender.txt "checked placed"
  grep checked blender.txt
}

write_sample
check "$SAMPLE/avatar.vrm" "$SAMPLE/run.bvh"
need_corpus
check "$CORPUS/avatars/vroid_mesh.vrm" "$CORPUS/mixamo/gangnam.fbx"
