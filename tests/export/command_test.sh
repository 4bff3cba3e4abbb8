#!/usr/bin/env bash
# The export options of `retarget`, as a user meets them.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
write_sample

retarget() { "$MARIONETTE" retarget "$SAMPLE/avatar.vrm" "$SAMPLE/wave.vrma" "$@"; }
smaller() { (($(wc -c <"$1") < $(wc -c <"$2"))) || fail "$1 is not smaller than $2"; }

expect_status 0 retarget -o whole.GLB
expect_status 0 retarget -o clips.glb --content animation
expect_status 0 retarget -o few.glb --content animation --key-tolerance 5
expect_status 0 retarget -o cache.glb --content vertex-cache --skinning dual-quaternion --fps 5
smaller few.glb clips.glb
smaller clips.glb whole.GLB
smaller whole.GLB cache.glb

expect_status 0 retarget -o "a folder/stage.usda" --key-tolerance 1
expect_text err.txt "tolerance is not used"
textures=$(grep -o '@\./textures/[^@]*' "a folder/stage.usda" | cut -c4-)
[[ $textures ]] || fail "the stage names no texture"
for texture in $textures; do [[ -s "a folder/$texture" ]] || fail "no $texture"; done

expect_status 1 retarget -o cache.vrm --content vertex-cache
expect_text err.txt ".glb, .usdz, .usda or .abc"
expect_status 2 retarget -o out.obj
expect_text err.txt ".vrma"
[[ ! -e cache.vrm && ! -e out.obj ]] || fail "a refused file was written"
