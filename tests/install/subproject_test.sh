#!/usr/bin/env bash
# Marionette inside a user's project, by FetchContent from a git URL.
# shellcheck source=tests/install/consumer.sh
source "$MARIONETTE_SOURCE/tests/install/consumer.sh"
need_program git

# The working tree and not HEAD, which may be behind it or absent.
mkdir repository
cp -r "$MARIONETTE_SOURCE"/{CMakeLists.txt,apps,bench,cmake,examples,fuzz,include,players,shaders,src,tests} repository
git -C repository init -q -b main
git -C repository add .
git -C repository -c user.name=test -c user.email=test@invalid -c commit.gpgsign=false commit -qm tree

build_consumer fetched -DREPOSITORY="file://$SCRATCH/repository" -DMARIONETTE_RUNTIME_ONLY=ON \
  -DCMAKE_DISABLE_FIND_PACKAGE_{PkgConfig,meshoptimizer}=ON
check_programs fetched/runtime-{static,shared}

# The whole library is only configured, since compiling it again would take minutes.
expect_status 0 cmake -S consumer -B fetched -DMARIONETTE_RUNTIME_ONLY=OFF \
  -DCMAKE_DISABLE_FIND_PACKAGE_{PkgConfig,meshoptimizer}=OFF
ninja -C fetched -t commands all >commands.txt
expect_text commands.txt src/job/job.c
if grep -oE 'marionette-src/(apps|bench|examples|fuzz|tests)/\S*' commands.txt; then
  fail "the parent would build these"
fi
grep -E ' -c \S*/consumer/full\.c' commands.txt >parent.txt
if grep -E ' -(W|f|O|std|D)|marionette-src/src' parent.txt; then fail "the parent's flags changed"; fi
grep -qx 'CMAKE_BUILD_TYPE:STRING=' fetched/CMakeCache.txt || fail "the parent's build type changed"
expect_status 0 cmake --install fetched --prefix "$SCRATCH/prefix"
[[ ! -e prefix ]] || fail "the parent would install: $(find prefix -type f)"
