# shellcheck shell=bash
# What every shell test sources. It runs in a scratch folder, $SCRATCH, that is removed afterwards.
set -euo pipefail

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Skips the test and says why, or fails it under MARIONETTE_REQUIRE_ALL=1.
skip() {
  [[ ${MARIONETTE_REQUIRE_ALL:-} != 1 ]] || fail "$*"
  echo "SKIPPED: $*"
  exit 77
}

need_program() { command -v "$1" >/dev/null || skip "needs $1"; }

need_corpus() {
  export CORPUS=$MARIONETTE_SHARED/corpus
  [[ -d $CORPUS ]] || skip "needs ../shared/corpus"
}

# Writes the built-in sample's files, such as avatar.vrm and walk.bvh, into $SAMPLE.
write_sample() {
  export SAMPLE=$SCRATCH/built-in
  "$MARIONETTE_BUILD/tests/cli_sample" "$SAMPLE"
}

need_node() {
  need_program node
  (($(node -p 'parseInt(process.versions.node)') >= 20)) || skip "needs Node 20"
  [[ -d $MARIONETTE_SOURCE/node_modules/three ]] || skip "needs the packages of 'npm ci'"
}

# expect_status STATUS COMMAND...: leaves the command's output in out.txt and err.txt.
expect_status() {
  local wanted=$1 status=0
  shift
  "$@" >out.txt 2>err.txt || status=$?
  ((status == wanted)) || fail "status $status, not $wanted, from: $* ($(cat err.txt))"
}

# expect_text FILE TEXT
expect_text() { grep -qF -- "$2" "$1" || fail "no '$2' in: $(cat "$1")"; }

# code_blocks KIND: the fenced blocks of that kind in the Markdown on standard input.
code_blocks() { awk -v fence='```' -v kind="$1" '$0 == fence { on = 0 } on; $0 == fence kind { on = 1 }'; }
