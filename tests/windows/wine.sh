# shellcheck shell=bash
# What the tests of the Windows download share. It unpacks the zip of scripts/windows into $UNPACKED,
# and starts Wine on a screen of its own. Both end with the test.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"

version=$("$MARIONETTE" --version)
zip=$MARIONETTE_SOURCE/dist/marionette-${version#* }-windows-x64.zip
[[ -f $zip ]] || skip "needs the zip that scripts/windows makes"
for program in wine unzip Xvfb; do need_program $program; done

export LC_ALL=C.UTF-8 WINEPREFIX=$SCRATCH/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml=
UNPACKED="$SCRATCH/내 프로그램"
unzip -q "$zip" -d "$UNPACKED"

exec {numbers}< <(exec Xvfb -displayfd 1 -screen 0 800x600x24 -nolisten tcp 2>/dev/null)
screen=$!
trap 'wineserver -k || true; wineserver -w; kill $screen' EXIT
read -r -u "$numbers" number
export DISPLAY=:$number
mkdir "$WINEPREFIX"
wineserver -p
wineboot --init >/dev/null 2>&1

marionette() { wine "$UNPACKED/marionette.exe" "$@"; }
