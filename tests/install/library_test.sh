#!/usr/bin/env bash
# The installed libraries, moved from their prefix: their symbols, and programs built on them.
# shellcheck source=tests/install/consumer.sh
source "$MARIONETTE_SOURCE/tests/install/consumer.sh"
need_program gcc
export LC_ALL=C

expect_status 0 cmake --install "$MARIONETTE_BUILD" --prefix "$SCRATCH/first"
prefix=$SCRATCH/moved
mv first "$prefix"
lib=$(dirname "$(find "$prefix" -name libmarionette.a)")
if grep -rF -e "$MARIONETTE_SOURCE/" -e "$SCRATCH/first" "$lib/cmake" "$lib/pkgconfig"; then
  fail "a package file names the checkout or the prefix"
fi

for header in "$prefix"/include/marionette/*.h; do
  [[ $header == */marionette.h ]] ||
    expect_text "$prefix/include/marionette/marionette.h" "<marionette/${header##*/}>"
done

# The compiler lists what the headers declare, with or without MARI_API.
gcc -I"$prefix/include" -fsyntax-only -aux-info prototypes.txt -xc \
  "$prefix/include/marionette/marionette.h"
sed -nE 's|^/\* .*/marionette/([a-z_]+\.h):[^ ]* \*/ extern [^(]*\b(\w+) \(.*|\2 \1|p' prototypes.txt |
  sort -u >declared.txt
expect_text declared.txt "mari_sample_avatar sample.h"

symbols() { nm --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort -u; }
diff <(cut -d' ' -f1 declared.txt) <(symbols -D "$lib/libmarionette.so") ||
  fail "libmarionette.so must export what is declared (<), and nothing else (>)"
diff <(symbols -g "$lib/libmarionette-runtime.a" | join -o 1.1 - declared.txt) \
  <(symbols -D "$lib/libmarionette-runtime.so") ||
  fail "libmarionette-runtime.so must export the runtime's public functions, and nothing else"
# The C++ compiler makes weak symbols of libdraco's templates, and no name in C can clash with those.
if nm --defined-only -g "$lib"/libmarionette{,-runtime}.a | awk 'NF == 3 { print $2, $3 }' |
  grep -vE '^(. mari_|[VW] (_Z|DW\.ref\.))'; then
  fail "these global symbols lack the prefix"
fi
if nm -Du "$lib"/libmarionette{,-runtime}.so | grep ' mari_'; then fail "these are not defined"; fi
if readelf -d "$lib/libmarionette-runtime.so" | grep NEEDED | grep -vE '\[(lib[cm]\.so|ld-)'; then
  fail "the runtime needs more than the C library"
fi

build_consumer found -DCMAKE_PREFIX_PATH="$prefix"
check_programs found/{runtime,full}-{static,shared}

# With none of the dependencies' development files, only the static full library is left out.
build_consumer bare -DCMAKE_PREFIX_PATH="$prefix" \
  -DCMAKE_DISABLE_FIND_PACKAGE_{PkgConfig,meshoptimizer}=ON
check_programs bare/runtime-{static,shared} bare/full-shared
[[ ! -e bare/full-static ]] || fail "the dependencies were not hidden"
expect_status 0 cmake -S consumer -B bare -DCOMPONENTS=runtime
expect_status 1 cmake -S consumer -B bare -DCOMPONENTS=full
expect_text err.txt meshoptimizer

# by_pkg_config PROGRAM PACKAGE
by_pkg_config() {
  local flags
  read -ra flags < <(PKG_CONFIG_LIBDIR=$lib/pkgconfig pkg-config --cflags --libs "$2")
  cc "consumer/${1%-*}.c" -o "pc/$1" "${flags[@]}"
}
mkdir pc
by_pkg_config runtime-shared marionette-runtime
by_pkg_config runtime-static marionette-runtime-static
by_pkg_config full-shared marionette
by_pkg_config full-static marionette-static
LD_LIBRARY_PATH=$lib check_programs pc/{runtime,full}-{static,shared}
