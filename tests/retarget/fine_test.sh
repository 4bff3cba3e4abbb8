# shellcheck shell=bash
# The independent judge's close look, at a clap, a grip, a crawl and a hand on the head.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
need_corpus
need_node
for pair in godette.vrm+mixamo/clap Pistol_Idle_Loop pm_crimsom.vrm+mixamo/crawl Confused; do
    "$MARIONETTE_SHARED/judge/run" accept --bin "$MARIONETTE" --stage fine --only "$pair"
done
