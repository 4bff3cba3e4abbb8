#!/usr/bin/env bash
# `marionette bake` as a user meets it.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
write_sample
avatar=$SAMPLE/avatar.vrm
walk=$SAMPLE/walk.bvh
flag=$MARIONETTE_SOURCE/fuzz/seeds/usd/flag.usda

# The default is bones, in place, and the memory and the error are printed.
expect_status 0 "$MARIONETTE" bake "$avatar" "$walk" "$SAMPLE/run.bvh" --raw -o crowd
expect_text out.txt "2 clips in the bones mode"
expect_text out.txt "MB  of GPU memory"
expect_text out.txt "worst error 0.0"
! grep -q '"movesRoot": true' crowd/manifest.json || fail "the clips travel"

# Threads and instruction sets change no byte.
expect_status 0 "$MARIONETTE" bake "$avatar" "$walk" --raw --mode vat --udim -o crowd
expect_status 0 env MARIONETTE_THREADS=1 MARIONETTE_SIMD=scalar \
  "$MARIONETTE" bake "$avatar" "$walk" --raw --mode vat --udim -o again
diff -r crowd again
[[ ! -e crowd/influences.bin ]] || fail "a file of the earlier bake is left"
compgen -G 'crowd/*.1004.png' >/dev/null || fail "no UDIM tiles"

# A model's own clips, with no humanoid; a model with none stands still.
expect_status 0 "$MARIONETTE" bake "$flag" --mode vat --mirror -o flag
expect_text out.txt "2 clips in the vat mode"
expect_text flag/manifest.json '"name": "Stretch"'
expect_text err.txt "--mirror is ignored"
expect_status 0 "$MARIONETTE" bake "$avatar" -o still
expect_text err.txt "stands still"

# Refusals leave what was there.
echo mine >again/notes.txt
expect_status 1 "$MARIONETTE" bake "$avatar" "$walk" -o again
expect_text err.txt notes.txt
expect_status 1 "$MARIONETTE" bake "$avatar" missing.fbx -o crowd
expect_status 1 "$MARIONETTE" bake "$avatar" "$walk" --web --three nowhere -o crowd
expect_text err.txt node_modules/three
expect_status 1 "$MARIONETTE" bake "$avatar" "$walk" --web --mode geometry -o crowd
expect_status 2 "$MARIONETTE" bake "$avatar" "$walk" --mode cloth -o crowd
diff -r -x notes.txt crowd again
[[ -z $(find . -name '.marionette-*') ]] || fail "a staging folder is left"

# The page's subfolders are replaced too, unless they hold something else.
mkdir -p node_modules/three/build site
touch node_modules/three/{LICENSE,build/three.module.js,build/three.core.js}
cd site
for _ in 1 2; do expect_status 0 "$MARIONETTE" bake "$flag" --web -o flag; done
echo mine >flag/player/game.js
expect_status 1 "$MARIONETTE" bake "$flag" --web -o flag
expect_text err.txt player/game.js

need_corpus
expect_status 0 "$MARIONETTE" bake "$CORPUS/gltf/fox.glb" --texture-size 128 -o fox
expect_text fox/manifest.json '"name": "Survey"'
expect_text fox/manifest.json '"layerSide": 128'
expect_status 0 "$MARIONETTE" bake "$CORPUS/gltf/fox.glb" --mode vat --height 0.5 -o fox
expect_text out.txt "worst error 0.01" # it is 79 m tall as it comes, and then 1.8 mm off
expect_status 0 "$MARIONETTE" bake "$CORPUS/gltf/animated_morph_cube.glb" -o cube
expect_text out.txt "2 targets"
