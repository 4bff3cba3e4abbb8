#!/usr/bin/env bash
# The render command as a user meets it, and on the oldest OpenGL that it claims.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
expect_status 0 "$MARIONETTE_BUILD/examples/render"
expect_text out.txt "25 characters"

write_sample
"$MARIONETTE" retarget "$SAMPLE"/{avatar.vrm,walk.bvh,run.bvh} --raw --fps 10 --texture-size 64 -o model.glb
render() { "$MARIONETTE" render --size 64x48 "$@"; }
png_size() { od -An -tu4 --endian=big -j16 -N8 "$1" | xargs; }

expect_status 0 render model.glb model.glb -o pair.png --clip run --time 0.2
[[ $(png_size pair.png) == "128 48" ]] || fail "two inputs do not stand side by side"
expect_status 0 render model.glb model.glb -o again.png --clip run --time 0.2
cmp pair.png again.png

expect_status 0 "$MARIONETTE" bake model.glb -o bones
expect_status 0 "$MARIONETTE" bake model.glb -o geometry --mode geometry
expect_status 0 render bones -o crowd.webp --count 12 --hero run --fps 10 --end 0.5 --turntable
(($(grep -ao ANMF crowd.webp | wc -l) == 5)) || fail "half a second at 10 fps is not 5 frames"
expect_status 0 render bones -o fine.webp --quality 100 --fps 10 --end 0.2
expect_status 0 render bones -o coarse.webp --quality 10 --fps 10 --end 0.2
expect_text fine.webp VP8L # the chunk of a lossless picture
(($(wc -c <coarse.webp) < $(wc -c <fine.webp))) || fail "a lower quality saved nothing"

export LIBGL_ALWAYS_SOFTWARE=1
MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330 \
  expect_status 0 render geometry -o old.png --effect dissolve
MARIONETTE_GL=gles expect_status 0 render geometry -o es32.png --effect hologram
(
  export MARIONETTE_GL=gles MESA_GLES_VERSION_OVERRIDE=3.0
  expect_status 0 render bones -o es30.png
  expect_status 1 render geometry -o refused.png
  expect_text err.txt "bones or vat"
  expect_status 1 render bones -o refused.png --effect shatter
)

# With no driver only rendering fails, and it says what to install.
(
  export __EGL_VENDOR_LIBRARY_FILENAMES=$SCRATCH/none.json
  expect_status 1 render bones -o refused.png
  expect_text err.txt libegl-mesa0
  expect_status 0 "$MARIONETTE" bake model.glb -o bones
)

expect_status 2 render bones -o refused.gif
expect_status 2 render bones -o refused.png --size 64
expect_status 2 render bones -o refused.png --turntable
expect_status 2 render bones -o refused.webp --time 2 --end 1
expect_status 1 render "$SAMPLE/walk.bvh" -o refused.png
expect_text err.txt retarget
expect_status 1 render missing.glb -o refused.png
expect_status 1 render bones -o refused.png --clip Fly
expect_text err.txt Fly
expect_status 0 render bones -o alike.png --count 4
expect_status 0 render bones -o varied.png --count 4 --vary HAIR
! cmp -s alike.png varied.png || fail "--vary changed no colour"
expect_status 1 render bones -o refused.png --count 4 --vary hair,hat
expect_text err.txt "'hat'"
expect_status 1 render bones -o refused.png --expression bored=1
expect_status 1 render bones -o refused.png --size 8000x8000 --sheet 9
cp model.glb model.png
expect_status 1 render model.png -o model.png
cmp model.glb model.png
! compgen -G 'refused.*' || fail "a failed run left a file"
