# shellcheck shell=bash
# Nothing that a released program may use has gone or changed, and whatever is new is on record.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
need_program clang
need_program python3
export LC_ALL=C

record=$MARIONETTE_SOURCE/tests/kept/interface.txt
"$MARIONETTE_SOURCE/scripts/interface" "$MARIONETTE_BUILD" >now.txt
gone=$(comm -23 "$record" now.txt)
[[ -z $gone ]] || fail "programs rely on these, so put them back:"$'\n'"$gone"
new=$(comm -13 "$record" now.txt)
[[ -z $new ]] || fail "to keep these for good, run scripts/interface >tests/kept/interface.txt:"$'\n'"$new"
