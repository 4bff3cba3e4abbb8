# shellcheck shell=bash
# Drives the real studio with keys and a mouse, on a screen of its own with no window manager.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"

STUDIO=$MARIONETTE_BUILD/marionette-studio
[[ -x $STUDIO ]] || skip "needs marionette-studio, which is built when GTK 4 is found"
need_program Xvfb
need_program xdotool

# Nothing of the user's is read or written, and a misuse of GTK stops the program.
mkdir home temporary
export HOME=$PWD/home TMPDIR=$PWD/temporary GSETTINGS_BACKEND=memory GTK_A11Y=none GDK_BACKEND=x11 \
  DBUS_SESSION_BUS_ADDRESS=disabled: GSK_RENDERER=cairo G_DEBUG=fatal-criticals GDK_SCALE=1
unset XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME

# Keys do not repeat (-r), however long a busy machine takes to release them.
studio_id=
Xvfb -displayfd 3 -screen 0 1024x640x24 -nolisten tcp -noreset -r 3>display.txt 2>/dev/null &
screen_id=$!
trap 'kill $studio_id $screen_id 2>/dev/null || true; wait' EXIT

# eventually COMMAND...: repeats it until it succeeds.
eventually() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    if ((SECONDS > deadline)) || { [[ $studio_id ]] && ! kill -0 "$studio_id"; }; then
      fail "never: $* ($(cat log.txt errors.txt))"
    fi
    sleep 0.05
  done
}

eventually test -s display.txt
DISPLAY=:$(<display.txt)
export DISPLAY

logged() {
  local found
  found=$(tail -n "+$((lines_read + 1))" log.txt | grep -nEm1 -- "$1") || [[ $found ]] || return 1
  lines_read=$((lines_read + ${found%%:*}))
  export LINE=${found#*:}
}

# await PATTERN: waits for a later line of the log than the last, and leaves it in $LINE.
await() { eventually logged "$1"; }

is_shown() { window=$(xdotool search --onlyvisible --limit 1 --name "$1" 2>/dev/null); }
is_gone() { ! is_shown "$1"; }

focus() {
  eventually is_shown "$1"
  xdotool windowfocus --sync "$window"
}

start_studio() {
  lines_read=0
  : >log.txt
  "$STUDIO" --log --size 1024x640 "$@" >log.txt 2>errors.txt &
  studio_id=$!
  focus "Marionette Studio"
}

# The file dialog ignores Return until it has looked at the folder that was typed. The release goes
# to the server: one sent to a dialog that has closed leaves the key down, and the next press lost.
accept_dialog() {
  xdotool keydown --window "$window" Return 2>/dev/null || true
  xdotool keyup Return
  sleep 0.4
  is_gone "$1"
}

# answer KEYS TITLE PATH: opens a file dialog, and types a path into it.
answer() {
  xdotool key "$1"
  focus "$2"
  [[ $2 != Open* && $2 != Bake* ]] || xdotool key ctrl+l
  xdotool key ctrl+a type --delay 2 "$3"
  eventually accept_dialog "$2"
  focus "Marionette Studio"
}

click() { xdotool mousemove "$1" "$2" click 1; }

# Waits for the studio to end, which it must do cleanly.
studio_ends() {
  local id=$studio_id
  studio_id=
  wait "$id" || fail "the studio ended with status $? ($(cat errors.txt))"
  [[ -z $(ls temporary) ]] || fail "the studio left $(ls temporary) behind"
}
