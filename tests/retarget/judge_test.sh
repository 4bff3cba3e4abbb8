# shellcheck shell=bash
# The independent judge, on every Mixamo pair.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
need_corpus
need_node
"$MARIONETTE_SHARED/judge/run" accept --bin "$MARIONETTE" --stage basic --only mixamo/
