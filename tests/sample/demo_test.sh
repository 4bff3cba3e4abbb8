#!/usr/bin/env bash
# The demo, run as a newcomer would.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"

without_opengl() { __EGL_VENDOR_LIBRARY_FILENAMES=$SCRATCH/none.json "$@"; }

# With no OpenGL, all but the picture is written.
expect_status 0 without_opengl "$MARIONETTE" demo
expect_text err.txt "crowd.webp was not drawn"
[[ ! -e marionette-demo/crowd.webp ]] || fail "a picture was drawn without OpenGL"
for name in avatar.vrm walk.bvh wave.vrma run.bvh idle.bvh jump.bvh staff.glb moves.json moves.glb animated.glb crowd; do
  [[ -e marionette-demo/$name ]] || fail "no $name"
  expect_text out.txt "$name"
done
cp -r marionette-demo first

# A second run gives the same bytes, on one thread and without SIMD too, and leaves other files be.
echo notes >marionette-demo/mine.txt
MARIONETTE_SIMD=scalar MARIONETTE_THREADS=1 expect_status 0 without_opengl "$MARIONETTE" demo
diff -r -x mine.txt first marionette-demo || fail "the second run differs"
expect_text marionette-demo/mine.txt notes

# Someone's own files are not replaced.
for name in avatar.vrm walk.bvh; do
  mkdir "own-$name"
  echo precious >"own-$name/$name"
  expect_status 1 "$MARIONETTE" demo -o "own-$name"
  expect_text err.txt "$name"
  expect_text "own-$name/$name" precious
  [[ $(ls "own-$name") == "$name" ]] || fail "something was written beside $name"
done
expect_status 1 "$MARIONETTE" demo -o own-walk.bvh/walk.bvh
expect_status 2 "$MARIONETTE" demo extra

# Its files go through the other commands.
expect_status 0 "$MARIONETTE" retarget first/avatar.vrm first/animated.glb --clip walk -o again.glb

expect_status 0 "$MARIONETTE" demo -o "with picture"
if grep -q "was not drawn" err.txt; then skip "needs OpenGL"; fi
[[ ! -s err.txt ]] || fail "the demo warns: $(cat err.txt)"
grep -qa ANMF "with picture/crowd.webp" || fail "crowd.webp is not animated"
expect_text out.txt '"with picture/crowd"'
expect_status 0 "$MARIONETTE" render first/animated.glb --clip wave --size 64x64 -o wave.png
