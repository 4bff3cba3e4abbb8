# shellcheck shell=bash
# The independent judge's close look at a skirt, a gown and long hair.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
need_corpus
need_node
for pair in skirt,hair+mixamo/squat skirt,hair+mixamo/walk gown,hair+mixamo/run; do
    "$MARIONETTE_SHARED/judge/run" accept --bin "$MARIONETTE" --stage fine --only "$pair"
done
