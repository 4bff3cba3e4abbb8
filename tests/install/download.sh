# shellcheck shell=bash
# What every download must do once it is unpacked.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"

# expect_main_job COMMAND...: it retargets and bakes the sample, with the built command's bytes.
expect_main_job() {
  local job inputs=(avatar.vrm walk.bvh --end 0.3)
  write_sample
  mkdir wanted got
  cp "$SAMPLE"/{avatar.vrm,walk.bvh} .
  for job in retarget:walk.glb bake:crowd; do
    expect_status 0 "$MARIONETTE" "${job%:*}" "${inputs[@]}" -o "wanted/${job#*:}"
    expect_status 0 "$@" "${job%:*}" "${inputs[@]}" -o "got/${job#*:}"
  done
  diff -r wanted got
}

# expect_manual FOLDER: it holds the manual, and no link or picture of it is broken.
expect_manual() {
  local page check=$MARIONETTE_SOURCE/tests/docs/links_test.mjs
  need_node
  for page in README.md CHANGELOG.md docs/guides/first-clip.md; do [[ -s $1/$page ]] || fail "$1 lacks $page"; done
  MARIONETTE_SOURCE=$1 node "$check"
}
