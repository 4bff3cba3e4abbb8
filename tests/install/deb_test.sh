#!/usr/bin/env bash
# The Debian package: what it holds and depends on, and its work with no environment.
# shellcheck source=tests/install/download.sh
source "$MARIONETTE_SOURCE/tests/install/download.sh"
need_program dpkg-shlibdeps
need_program file

expect_status 0 cpack --config "$MARIONETTE_BUILD/CPackConfig.cmake" -B "$SCRATCH/packed"
dpkg-deb --raw-extract packed/marionette_*.deb root

files=(bin/marionette include/marionette/marionette.h share/man/man1/marionette.1
  share/bash-completion/completions/marionette share/marionette/players/web/marionette.js
  share/doc/marionette/copyright)
depends=(libc6 libjansson4 libegl1 libgl1-mesa-dri)
if grep -qF bin/marionette-studio "$MARIONETTE_BUILD/cmake_install.cmake"; then
  files+=(bin/marionette-studio share/applications/marionette-studio.desktop)
  depends+=(libgtk-4-1)
fi
if grep -qF libassimp.so root/usr/bin/marionette; then depends+=(libassimp); fi
for file in "${files[@]}"; do [[ -s root/usr/$file ]] || fail "the package lacks $file"; done
grep '^Depends:' root/DEBIAN/control >depends.txt
for package in "${depends[@]}"; do expect_text depends.txt "$package"; done
if readelf -d root/usr/bin/* | grep -E 'RPATH|RUNPATH'; then fail "a program has a search path"; fi

expect_status 0 env -i "$SCRATCH/root/usr/bin/marionette" demo
for file in animated.glb crowd/manifest.json crowd.webp; do
  [[ -s marionette-demo/$file ]] || fail "the demo wrote no $file: $(cat err.txt)"
done
expect_main_job env -i "$SCRATCH/root/usr/bin/marionette"
expect_manual "$SCRATCH/root/usr/share/doc/marionette"
