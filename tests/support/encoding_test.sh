#!/usr/bin/env bash
# --encoding reaches every reader, and one value serves inputs of mixed encodings.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"

# Таз in code page 1251, which no guess would find.
hips=$'\xd2\xe0\xe7'

cat >motion.bvh <<EOF
HIERARCHY
ROOT $hips
{
  OFFSET 0 90 0
  CHANNELS 3 Zrotation Xrotation Yrotation
  End Site { OFFSET 0 10 0 }
}
MOTION
Frames: 1
Frame Time: 0.1
0 0 0
EOF
cat >motion.fbx <<EOF
; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
Objects: { Model: 1, "Model::$hips", "LimbNode" { } }
Connections: { C: "OO", 1, 0 }
EOF
gltf() { echo "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"name\": \"$1\"}]}"; }
gltf "$hips" >legacy.gltf
gltf Таз >proper.gltf
for file in motion.bvh motion.fbx; do
  { printf '\xef\xbb\xbf' && LC_ALL=C sed "s/$hips/Таз/" "$file"; } >"marked_$file"
done

for file in *.bvh *.fbx *.gltf; do
  "$MARIONETTE" inspect "$file" --json --encoding windows-1251 >found.json
  expect_text found.json '"Таз"'
  if "$MARIONETTE" inspect "$file" --encoding klingon 2>refusal.txt; then fail "$file opened"; fi
  expect_text refusal.txt klingon
done

"$MARIONETTE" inspect motion.bvh >found.txt 2>&1
expect_text found.txt --encoding
