# shellcheck shell=bash
# An artist's work, from the sample to an export that is the command's to the byte.
# shellcheck source=tests/studio/studio.sh
source "$MARIONETTE_SOURCE/tests/studio/studio.sh"
write_sample
avatar=$SAMPLE/avatar.vrm
motion=$PWD/walk.fbx
"$MARIONETTE" retarget "$avatar" "$SAMPLE/walk.bvh" --content animation -o "$motion"
changes=(--pin off --arm-spread 12)

start_studio
await '^opened puppet.vrm, clips: 4'
await '^showing walk'
xdotool key space

answer ctrl+o Open "$avatar"
await '^opened avatar.vrm, clips: 4'
answer ctrl+o Open "$motion"
await '^opened avatar.vrm, clips: 1'
await '^showing walk'
await '^drew frame 0'

# The timeline runs along the bottom of the middle pane.
xdotool mousemove 350 610 mousedown 1 mousemove 420 610 mousemove 500 610 mouseup 1
await '^drew frame 1[3-9]$'
frame=${LINE##* }
xdotool key Right
await "^drew frame $((frame + 1))$"

xdotool key alt+p
await '^changed pin'
xdotool key alt+a type 12
xdotool key Return
await '^changed arm-spread'
await '^showing walk'

# Neither a value out of range nor a broken file costs a setting.
xdotool key ctrl+a type 1000
xdotool key Return
await '^error: .*arm-spread.* -90 to 90'
head -c 5000 "$motion" >broken.fbx
answer ctrl+o Open "$PWD/broken.fbx"
await '^error: .*broken.fbx'

answer ctrl+e Export "$PWD/studio.glb"
await '^Exported .*studio.glb'
expect_status 0 "$MARIONETTE" retarget "$avatar" "$motion" -o command.glb "${changes[@]}"
cmp studio.glb command.glb
expect_status 0 "$MARIONETTE" retarget "$avatar" "$motion" -o plain.glb
! cmp -s studio.glb plain.glb || fail "the settings changed nothing"

mkdir studio-crowd
answer ctrl+b Bake "$PWD/studio-crowd"
await '^Exported .*studio-crowd'
answer ctrl+s Save "$PWD/recipe.json"
await '^Saved .*recipe.json'
expect_status 0 "$MARIONETTE" retarget --recipe recipe.json -o recipe.glb
cmp studio.glb recipe.glb
expect_status 0 "$MARIONETTE" bake --recipe recipe.json -o recipe-crowd
diff -r studio-crowd recipe-crowd

xdotool key ctrl+3
await '^drew a crowd of 100'
xdotool key ctrl+q
studio_ends

# The recipe brings that work back. A change is undone, and one that stays is not lost unasked.
start_studio recipe.json
await '^showing walk'
xdotool key space alt+f
await '^changed ground'
xdotool key ctrl+z
await '^undone'
answer ctrl+e Export "$PWD/again.fbx"
await '^Exported .*again.fbx'
expect_status 0 "$MARIONETTE" retarget "$avatar" "$motion" -o command.fbx "${changes[@]}"
cmp again.fbx command.fbx
xdotool key alt+f ctrl+q
focus "Close the studio"
xdotool key alt+c
studio_ends

expect_status 2 "$STUDIO" --size big
expect_status 1 env -u DISPLAY "$STUDIO"
expect_text err.txt "no display"
