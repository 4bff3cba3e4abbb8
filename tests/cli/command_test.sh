# shellcheck shell=bash
# Exit statuses, messages, reports, recipes and bone maps, on the built-in sample.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
m=$MARIONETTE
"$MARIONETTE_BUILD/tests/cli_sample" .

# Wrong usage is status 2, with a suggestion.
expect_status 2 "$m"
expect_status 2 "$m" retraget
expect_text err.txt "did you mean 'retarget'"
expect_status 2 "$m" retarget avatar.vrm walk.bvh -o a.glb --rootmotion keep
expect_text err.txt "did you mean --root-motion"
expect_status 2 "$m" retarget avatar.vrm walk.bvh -o a.glb --fps 0
expect_status 2 "$m" retarget avatar.vrm walk.bvh -o a.glb --loop
expect_status 2 "$m" retarget avatar.vrm walk.bvh -o a.mp4
expect_status 2 "$m" retarget avatar.vrm walk.bvh
for command in $("$m" --help | awk '/^  [a-z]/ { print $1 }'); do
  expect_status 0 "$m" "$command" --help
  expect_text out.txt "Example: marionette $command"
done

# An unusable file is status 1, names the file, and leaves nothing behind.
expect_status 1 "$m" retarget avatar.vrm missing.fbx -o a.glb
expect_text err.txt missing.fbx
expect_status 1 "$m" retarget walk.bvh avatar.vrm -o a.glb
expect_text err.txt swapped
expect_status 1 "$m" retarget wave.vrma avatar.vrm -o a.glb
expect_text err.txt swapped
expect_status 1 "$m" retarget avatar.vrm walk.bvh -o a.glb --clip stroll
expect_text err.txt "'walk'"
[[ ! -e a.glb ]] || fail "a failed run left an output"
cp walk.bvh before.bvh
ln -s walk.bvh link.bvh
expect_status 1 "$m" retarget avatar.vrm walk.bvh -o link.bvh
expect_status 1 "$m" retarget avatar.vrm walk.bvh -o a.glb --report avatar.vrm
cmp walk.bvh before.bvh

# A missed limit is status 3, and the output and report are still written.
expect_status 0 "$m" retarget avatar.vrm walk.bvh -o a.glb --max-sole-depth 1 --max-skate 5
expect_text out.txt "sole depth"
expect_status 3 "$m" retarget avatar.vrm walk.bvh -o raw.glb --raw --max-skate 5 --report report.json
expect_text report.json '"skateCmS"'
expect_text report.json leftFootDown
expect_text err.txt "exceeds the limit"
[[ -s raw.glb ]] || fail "no output at status 3"
expect_status 3 "$m" retarget avatar.vrm walk.bvh -o a.glb --max-turn 0 --report report.json
expect_text err.txt "turn is"
expect_text report.json '"armInArmMm"'

# A folder stands for its motions; a file's type is told by its content.
mkdir "my moves"
cp walk.bvh "my moves/Stroll.FBX"
cp run.bvh "my moves"
expect_status 0 "$m" retarget avatar.vrm "my moves" -o both.glb
expect_status 0 "$m" inspect both.glb
expect_text out.txt "Stroll: "
expect_text out.txt "run: "
expect_text out.txt "The Marionette authors"

# A recipe gives the bytes of the same command line, from any folder; the command line wins.
mkdir recipes
cat >recipes/r.json <<'JSON'
{"avatar": "../avatar.vrm", "motions": ["../walk.bvh"],
 "options": {"fps": 24, "blink": true, "expression": ["happy=0.5"], "offset": [1, 0, 2], "mode": "vat"},
 "clips": {"walk": {"mirror": true}}}
JSON
expect_status 0 "$m" retarget --recipe recipes/r.json -o recipe.glb --fps 20
expect_status 0 "$m" retarget avatar.vrm walk.bvh -o typed.glb --fps 20 --blink --mirror \
  --expression happy=0.5 --offset 1,0,2
cmp recipe.glb typed.glb
echo '{"options": {"fsp": 24}}' >recipes/typo.json
expect_status 1 "$m" retarget avatar.vrm walk.bvh -o a.glb --recipe recipes/typo.json
expect_text err.txt "did you mean --fps"
echo '{"format": "marionette-recipe", "version": 99}' >recipes/newer.json
expect_status 1 "$m" retarget avatar.vrm walk.bvh -o a.glb --recipe recipes/newer.json
expect_text err.txt "newer"

# A written bone map changes nothing until it is edited.
expect_status 0 "$m" inspect walk.bvh --write-bone-map map.json
expect_status 0 "$m" retarget avatar.vrm walk.bvh -o mapped.glb --bone-map map.json
cmp a.glb mapped.glb
sed -i 's/"leftHand": "[^"]*"/"leftHand": null/' map.json
expect_status 1 "$m" retarget avatar.vrm walk.bvh -o mapped.glb --bone-map map.json
expect_text err.txt "no leftHand"

# Sparse keys take another path through another curve.
expect_status 0 "$m" retarget avatar.vrm walk.bvh -o linear.glb --fps 90
expect_status 0 "$m" retarget avatar.vrm walk.bvh -o spline.glb --fps 90 --interpolation spline
! cmp -s linear.glb spline.glb || fail "--interpolation changed nothing"

# Written files do not depend on the instruction set.
MARIONETTE_SIMD=scalar expect_status 0 "$m" retarget avatar.vrm walk.bvh -o scalar.glb
cmp a.glb scalar.glb
