# shellcheck shell=bash
# Hostile names stay text, and a failed or killed run leaves the earlier output whole.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
m=$MARIONETTE
"$MARIONETTE_BUILD/tests/cli_sample" .
brief=(--raw --end 0.1)

expect_plain() {
  ! LC_ALL=C grep -qP '[\x00-\x09\x0b-\x1f\x7f]|\xc2\x9b|\xe2\x80\xae|^forged' "$@" ||
    fail "a name steered: $(cat -v "$@")"
}

# A file's name becomes a clip's, and so reaches the terminal, the report and the output.
name=$'-a\e[2J\xc2\x9b"\\\xe2\x80\xae\nforged'
mkdir moves
cp walk.bvh "moves/$name.bvh"
expect_status 3 "$m" retarget avatar.vrm moves -o named.glb "${brief[@]}" --max-skate 0 --report report.json
expect_plain out.txt err.txt report.json
expect_text report.json '"-a\u001b[2J\u009b\"\\\u202e\u000aforged"'
for form in --json --json=off; do
  expect_status 0 "$m" inspect named.glb "$form"
  expect_plain out.txt err.txt
done
expect_status 1 "$m" retarget avatar.vrm moves -o a.glb --clip other
expect_plain err.txt
expect_status 0 "$m" pack walk.bvh -o $'\e[2J.mclip'
expect_plain out.txt

# The second name is Shift-JIS, and the third a device on Windows.
cp walk.bvh $'moves/\x95\xe0\x82\xad.BVH'
cp walk.bvh moves/nul.bvh
echo '{"avatars": ["avatar.vrm"], "motions": ["moves"], "output": "out", "type": "bvh",
  "options": {"raw": true, "end": 0.1}, "clips": {"wlak": {"fps": 9}}}' >jobs.json
expect_status 0 "$m" batch jobs.json
expect_plain out.txt err.txt
expect_text err.txt "no motion has a clip called 'wlak'"
[[ $(cd out && LC_ALL=C ls) == $'avatar+_a_[2J________forged.bvh\navatar+_nul.bvh\navatar+歩く.bvh' ]] ||
  fail "names: $(ls out)"

# What a file is does not depend on its name.
expect_status 1 "$m" batch avatar.vrm
expect_text err.txt swapped
expect_status 1 "$m" retarget avatar.vrm jobs.json -o a.glb
expect_text err.txt "marionette batch"
expect_status 2 "$m" retarget jobs.json -o a.glb
expect_text err.txt "as --recipe"
expect_status 1 "$m" retarget avatar.vrm walk.bvh -o a.glb --report a.glb
expect_status 2 "$m" package avatar.vrm walk.bvh -o a.glb

# A limit on file size stands in for a full disk.
mkdir kept
ln -s kept/crowd link
bake=(bake avatar.vrm walk.bvh "${brief[@]}" --levels 1 --texture-size 16)
expect_status 0 "$m" "${bake[@]}" -o kept/crowd
cp named.glb kept/a.glb
cp -r kept before
(
  ulimit -f 64
  expect_status 1 "$m" retarget avatar.vrm run.bvh "${brief[@]}" -o kept/a.glb
  expect_text err.txt "free some space"
  expect_status 1 "$m" "${bake[@]}" --mirror -o kept/crowd
  expect_text err.txt "free some space"
)
diff -r before kept

# A bake that is killed as it writes leaves the earlier one, or itself, and nothing between.
expect_status 0 "$m" "${bake[@]}" --mirror -o after
"$m" "${bake[@]}" --mirror -o kept/crowd >out.txt &
until compgen -G 'kept/.marionette-*' >/dev/null || ! kill -0 $! 2>/dev/null; do :; done
kill -9 $! 2>/dev/null || true
wait $! 2>/dev/null || true
diff -rq before/crowd kept/crowd >/dev/null || diff -r after kept/crowd

expect_status 0 "$m" "${bake[@]}" --mirror -o link
[[ -L link ]] || fail "the link was replaced"
diff -r after kept/crowd

mkdir empty
(cd empty && ! "$m" bake ../avatar.vrm --texture-size 16 -o . 2>../err.txt) || fail "it replaced the current folder"
expect_text err.txt "current folder"
