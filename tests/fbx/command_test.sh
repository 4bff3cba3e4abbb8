# shellcheck shell=bash
# An FBX as the avatar of each command, on the built-in sample.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
m=$MARIONETTE
"$MARIONETTE_BUILD/tests/cli_sample" sample
mkdir cast
short=(--end 0.2 --loop off)
expect_status 0 "$m" retarget sample/avatar.vrm sample/walk.bvh -o cast/skinned.fbx "${short[@]}"
expect_status 0 "$m" retarget sample/avatar.vrm sample/walk.bvh -o cast/bare.fbx "${short[@]}" --content animation

expect_status 0 "$m" retarget cast/skinned.fbx sample/run.bvh -o back.vrm "${short[@]}"
expect_status 0 "$m" bake cast/skinned.fbx -o own
expect_status 0 "$m" render cast/skinned.fbx -o own.png --size 32x32
expect_status 1 "$m" render cast/bare.fbx -o bare.png --size 32x32
expect_text err.txt "this is a motion"
for motion in skinned bare; do
  expect_status 1 "$m" retarget "cast/$motion.fbx" sample/avatar.vrm -o a.glb
  expect_text err.txt swapped
done

# In a folder of avatars, an FBX with a clip counts only while there is no surer avatar.
batch() {
  echo "{\"avatars\": [\"cast\"], \"motions\": [\"cast/bare.fbx\"], \"output\": \"$1\"}" >jobs.json
  expect_status 0 "$m" batch jobs.json
  [[ $(ls "$1") == "$2" ]] || fail "$1 holds $(ls "$1")"
}
batch first skinned+bare.glb
cp sample/avatar.vrm cast
batch second avatar+bare.glb
expect_text err.txt "skinned.fbx has a clip"
