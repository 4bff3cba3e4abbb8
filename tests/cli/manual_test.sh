#!/usr/bin/env bash
# The manual page as groff sets it, and the completion as bash runs it, against --help;
# and the page of options against the tables.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"

"$MARIONETTE" --manual markdown >options.md
diff "$MARIONETTE_SOURCE/docs/reference/options.md" options.md ||
  fail "the page is stale; run: build/marionette --manual markdown > docs/reference/options.md"

need_program groff

"$MARIONETTE" --manual >marionette.1
expect_status 0 groff -man -ww -Tascii -P-cbou marionette.1
[[ ! -s err.txt ]] || fail "groff warns: $(cat err.txt)"
mv out.txt manual.txt

# shellcheck source=/dev/null
source <("$MARIONETTE" --bash-completion)

# offers WORD...: what Tab offers for the last word. Bash itself completes the names of files.
offers() {
  # shellcheck disable=SC2317 # the completion calls it
  compopt() { COMPREPLY=(FILES); }
  COMP_WORDS=(marionette "$@") COMP_CWORD=$#
  _marionette
  echo "${COMPREPLY[*]}"
}

# expect_offers OFFERS WORD...
expect_offers() { [[ $(offers "${@:2}") == "$1" ]] || fail "${*:2} offers: $(offers "${@:2}")"; }

expect_offers retarget reta
expect_offers inspect help ins
expect_offers --root-motion retarget a.vrm --root-m
expect_offers "auto on off" retarget --loop ""
expect_offers "auto on off" retarget --loop =
expect_offers "on off" retarget --loop = o
expect_offers "on off" retarget --hair ""
expect_offers "" retarget --fps ""
expect_offers FILES retarget --recipe ""
expect_offers FILES retarget --mirror ""
expect_offers FILES retarget -o ""

for command in $(offers ""); do
  [[ $command != help ]] || continue
  expect_text manual.txt "marionette $command"
  offers "$command" -- | tr ' ' '\n' >offered.txt
  for option in $("$MARIONETTE" "$command" --help | grep -oE '^  --[a-z0-9-]+'); do
    grep -qE -- "^ +$option( |$)" manual.txt || fail "the manual lacks $command $option"
    grep -qE -- "^\| .${option}[ \`]" options.md || fail "options.md lacks $command $option"
    grep -qx -- "$option" offered.txt || fail "the completion lacks $command $option"
  done
done
