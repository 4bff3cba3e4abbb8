#!/usr/bin/env bash
# marionette.exe under Wine writes what the native command writes, from any kind of path.
# shellcheck source=tests/windows/wine.sh
source "$MARIONETTE_SOURCE/tests/windows/wine.sh"

echo "Every command, in a folder with a Korean name"
"$MARIONETTE_SOURCE/tests/ports/write_all.sh" native "$MARIONETTE"
"$MARIONETTE_SOURCE/tests/ports/write_all.sh" "내 아바타" wine "$UNPACKED/marionette.exe"
diff -r native "내 아바타" || fail "Windows wrote other bytes"
[[ -s "내 아바타/sample/animated.glb" ]] || fail "the demo wrote no GLB"

echo "Backslashes, drives, shares, another case, and more than 260 characters"
quick=(--end 0.2 --hair off)
"$MARIONETTE" retarget native/sample/{avatar.vrm,walk.bvh} "${quick[@]}" -o wanted.glb >/dev/null
long=$(printf '길고 긴 폴더 이름 😀 a folder with a long name/%.0s' {1..8})
mkdir -p "$WINEPREFIX/dosdevices/unc/server" "drive/$long"
ln -s "$SCRATCH/drive" "$WINEPREFIX/dosdevices/m:"
ln -s "$SCRATCH/drive" "$WINEPREFIX/dosdevices/unc/server/share"
cp native/sample/{avatar.vrm,walk.bvh} "drive/$long"
for root in "drive\\" "M:\\" m:/ "\\\\server\\share\\" "\\\\?\\M:\\"; do
  folder=$root${long//\//\\}
  expect_status 0 marionette retarget "${folder}AVATAR.VRM" "${folder}w*.bvh" "${quick[@]}" -o "${folder}new\\out.glb"
  cmp wanted.glb "drive/${long}new/out.glb" || fail "other bytes below $root"
  rm -r "drive/${long}new"
done
cp -r native/crowd "drive/$long"
expect_status 0 marionette bake "M:\\${long}avatar.vrm" "M:\\${long}walk.bvh" "${quick[@]}" -o "M:\\${long}crowd\\"
[[ $(ls -A "drive/$long") == $'avatar.vrm\ncrowd\nwalk.bvh' ]] || fail "the bake left: $(ls -A "drive/$long")"
if cmp -s native/crowd/manifest.json "drive/${long}crowd/manifest.json"; then fail "the bake was not replaced"; fi

echo "A bake's page looks for three.js in the folders above, as far as the drive"
paged=(bake native/sample/{avatar.vrm,walk.bvh} "${quick[@]}" --web -o)
expect_status 1 marionette "${paged[@]}" 'pages\windows'
expect_text err.txt three.js
need_node
mkdir -p node_modules
cp -rL "$MARIONETTE_SOURCE/node_modules/three" node_modules
"$MARIONETTE" "${paged[@]}" pages/native >/dev/null
expect_status 0 marionette "${paged[@]}" 'pages\windows'
diff -r pages/native pages/windows

echo "Refusals"
cd "내 아바타"
expect_status 1 marionette retarget sample/avatar.vrm sample/walk.bvh -o 'SAMPLE\Walk.bvh'
cmp sample/walk.bvh ../native/sample/walk.bvh || fail "an input was replaced"
expect_status 1 marionette inspect '없는 파일.vrm'
expect_text err.txt '없는 파일.vrm: cannot open'
echo '<COLLADA version="1.4.1"></COLLADA>' >walk.dae
expect_status 1 marionette inspect walk.dae
expect_text err.txt "cannot read COLLADA"
expect_text err.txt "FBX"
cd ..

echo "Pictures, with the same Mesa as the native command's"
picture=(--size 160x120 --count 4 --samples 1)
LIBGL_ALWAYS_SOFTWARE=1 "$MARIONETTE" render native/crowd "${picture[@]}" -o native.png >/dev/null
LIBGL_ALWAYS_SOFTWARE=1 expect_status 0 marionette render '내 아바타\crowd' "${picture[@]}" -o 그림.png
cmp native.png 그림.png || fail "Windows drew another picture"

echo "The benchmark"
expect_status 0 marionette bench --seconds 0.1 --json
python3 -m json.tool out.txt >/dev/null
