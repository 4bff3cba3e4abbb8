# shellcheck shell=bash
# Small files of the kinds that people have reported trouble with, each against its right value.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
need_corpus
check=$MARIONETTE_SHARED/cases/check
[[ -x $check ]] || skip "needs ../shared/cases"
/usr/bin/python3 -c 'import numpy' || skip "needs python3-numpy"
"$check" "$MARIONETTE"
