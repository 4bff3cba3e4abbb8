#!/usr/bin/env bash
# A .gltf and the files beside it, however they were saved and wherever its URIs point.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"

mkdir -p "my model/부품" "my model 2"
one='\x00\x00\x80\x3f' zero='\x00\x00\x00\x00'
printf '%b' "$zero$zero$zero$one$zero$zero$zero$one$zero" >"my model/부품/a b.BIN"
cp "my model/부품/a b.BIN" "my model 2/outside.bin"

# gltf URI NAME
gltf() {
  cat <<EOF
{
  "asset": {"version": "2.0"},
  "nodes": [{"name": "$2", "mesh": 0, "translation": [0, 0.25, 0]}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
  "bufferViews": [{"buffer": 0, "byteLength": 36}],
  "buffers": [{"uri": "$1", "byteLength": 36}]
}
EOF
}

model="my model/MODEL.GLTF"
escaped=%EB%B6%80%ED%92%88/a%20b.BIN
bake() { "$MARIONETTE" bake "$model" --levels 1 "$@"; }

# bakes_alike NAME: bakes standard input, and compares that with a plain file.
bakes_alike() {
  cat >"$model"
  expect_status 0 bake -o found
  gltf "$escaped" "$1" >"$model"
  expect_status 0 bake -o wanted
  expect_text wanted/manifest.json "\"$1\""
  diff -r found wanted
}

gltf "부품/a b.BIN" bone | bakes_alike bone
gltf '.\\부품\\a b.BIN' bone | sed '1s/^/\xef\xbb\xbf\n/; s/  /\t/; s/$/\r\n\r/; s/0\.25/2.5E-1/; s/: 36/: 3.6e+1/' | bakes_alike bone
gltf "$escaped" 表情の骨 | iconv -f UTF-8 -t CP932 | bakes_alike 表情の骨
gltf "부품/a b.BIN" 머리뼈 | iconv -f UTF-8 -t CP949 | bakes_alike 머리뼈
gltf "$escaped" 表情の骨 | iconv -f UTF-8 -t UTF-16 | bakes_alike 表情の骨

ln -s "../my model 2/outside.bin" "my model/link.bin"
ln -s "../my model 2" "my model/door"
for uri in "../my model 2/outside.bin" "%2E%2e%2fmy%20model%202/outside.bin" '..\\my model 2\\outside.bin' \
  "부품/..%5c..%5cmy model 2/outside.bin" "$PWD/my model 2/outside.bin" link.bin door/outside.bin \
  "door/../my model 2/outside.bin"; do
  gltf "$uri" bone >"$model"
  expect_status 1 bake -o refused
  expect_text err.txt --allow-outside-files
  expect_status 0 bake -o found --allow-outside-files
  cmp found/positions.bin "my model 2/outside.bin"
done
for uri in http://127.0.0.1:1/a.bin //127.0.0.1:1/a.bin "file://$PWD/my model 2/outside.bin"; do
  gltf "$uri" bone >"$model"
  expect_status 1 bake -o refused --allow-outside-files
  expect_text err.txt "never downloads"
done
[[ ! -e refused ]] || fail "a refused file was baked"
