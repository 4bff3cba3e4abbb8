#!/usr/bin/env bash
# write_all.sh FOLDER COMMAND...: fills FOLDER with every kind of file that the command writes from
# its own sample. Every system's build must write the same bytes, so `diff -r` compares two of them.
# Pictures depend on the graphics driver, and are left out. This runs under the bash 3 of macOS.
set -euo pipefail
mkdir -p "$1"
cd "$1"
shift

"$@" demo -o sample >/dev/null
rm -f sample/crowd.webp
for kind in glb vrm vrma bvh fbx usdz abc; do
  "$@" retarget sample/avatar.vrm sample/walk.bvh -o "출력/歩く.$kind" >/dev/null
done
"$@" retarget sample/avatar.vrm sample/wave.vrma -o usd/wave.usda >/dev/null
mkdir -p recipes
echo '{"format": "marionette-recipe", "version": 1, "avatar": "../sample/avatar.vrm",
       "motions": ["../sample/run.bvh"], "options": {"mirror": true}}' >recipes/run.json
"$@" retarget --recipe recipes/run.json -o run.glb >/dev/null
for mode in vat geometry; do # the second replaces the first
  "$@" bake sample/avatar.vrm sample/run.bvh -o crowd --mode $mode >/dev/null
done
"$@" bake sample/avatar.vrm sample/run.bvh -o blocks --block-textures >/dev/null
"$@" pack sample/walk.bvh -o walk.mclip >/dev/null
"$@" package sample/avatar.vrm 'sample/*.bvh' -o puppet.mpack >/dev/null
"$@" inspect sample/avatar.vrm --json >avatar.json

echo '{"avatars": ["sample/avatar.vrm"], "motions": ["sample/walk.bvh", "sample/run.bvh"],
       "output": "batch"}' >jobs.json
"$@" batch jobs.json --jobs 2 >/dev/null
