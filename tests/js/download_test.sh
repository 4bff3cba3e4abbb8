#!/usr/bin/env bash
# The installed JavaScript package does the main job, and holds the manual that its README links to.
# shellcheck source=tests/install/download.sh
source "$MARIONETTE_SOURCE/tests/install/download.sh"
need_node

node --input-type=module -e "(await import('$MARIONETTE_SOURCE/tests/js/installed.mjs')).install()"
expect_main_job npx --offline marionette

cd node_modules/marionette-motion
expect_manual "$PWD/manual"
links=$(grep -oE '\]\([^)#:]+[)#]' README.md | tr -d '])(#')
for link in $links; do [[ -f $link ]] || fail "README.md links to $link, which the package lacks"; done
