# shellcheck shell=bash
# Every avatar of the corpus goes through retarget, bake and render; every motion onto an avatar.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
need_corpus
m=$MARIONETTE

for avatar in "$CORPUS"/avatars/*.vrm; do
  expect_status 0 "$m" bake "$avatar" "$CORPUS/mixamo/walk.fbx" -o bake --end 0.2 --mode vat \
    --texture-size 64 --max-sole-depth 3
  expect_status 0 "$m" render bake -o picture.png --size 48x48 --samples 1
done

for motion in "$CORPUS"/{mixamo,motions}/*; do
  expect_status 0 "$m" retarget "$CORPUS/avatars/godette.vrm" "$motion" -o out.vrma --end 0.2 \
    --max-sole-depth 3
done
