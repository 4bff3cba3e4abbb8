#!/usr/bin/env bash
# Whether the studio is built, when GTK comes after the first configuration as it does for
# scripts/demo and then scripts/test.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
pkg-config --exists gtk4 || skip "needs GTK 4"

mkdir source without-gtk
ln -s "$MARIONETTE_SOURCE"/{CMakeLists.txt,apps,cmake,include,players,shaders,src} source
IFS=: read -ra folders < <(pkg-config --variable pc_path pkg-config)
for folder in "${folders[@]}"; do
  if [[ -d $folder ]]; then find "$folder" -name '*.pc' ! -name 'gtk4*' -exec ln -sft without-gtk {} +; fi
done

# expect_studio yes|no [CMAKE OPTION...]
expect_studio() {
  local built=no
  expect_status 0 cmake -S source -B source/build -G Ninja -DMARIONETTE_{TESTS,EXAMPLES,INSTALL}=OFF "${@:2}"
  if grep -q '^build marionette-studio:' source/build/build.ninja; then built=yes; fi
  [[ $built == "$1" ]] || fail "studio: $built, at line ${BASH_LINENO[0]}"
}

PKG_CONFIG_LIBDIR=$PWD/without-gtk expect_studio no
PKG_CONFIG_LIBDIR=$PWD/without-gtk expect_status 1 cmake -S source -B insisting -G Ninja -DMARIONETTE_STUDIO=ON \
  -DMARIONETTE_{TESTS,EXAMPLES,INSTALL}=OFF
grep -q gtk4 out.txt err.txt || fail "it does not name GTK: $(cat err.txt)"
expect_studio yes
expect_studio no -DMARIONETTE_STUDIO=OFF
expect_studio no

# What scripts/demo of the first release left in the cache.
sed -i 's|^//Build marionette-studio.*|//Build marionette-studio, which needs GTK 4.6|
  s|^MARIONETTE_STUDIO:.*|MARIONETTE_STUDIO:BOOL=OFF|' source/build/CMakeCache.txt
cp source/build/CMakeCache.txt old-cache.txt
expect_studio yes
cp old-cache.txt source/build/CMakeCache.txt
expect_studio no -DMARIONETTE_STUDIO=OFF
expect_studio no
