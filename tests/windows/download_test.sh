#!/usr/bin/env bash
# What the Windows zip holds, its DLL as two compilers use it, and a double click.
# shellcheck source=tests/windows/wine.sh
source "$MARIONETTE_SOURCE/tests/windows/wine.sh"
# shellcheck source=tests/install/download.sh
source "$MARIONETTE_SOURCE/tests/install/download.sh"
for program in clang lld-link; do need_program $program; done
programs=$MARIONETTE_SOURCE/tests/windows/programs
runtime=$UNPACKED/runtime

for file in marionette-studio.html README.txt LICENSE.txt; do
  [[ -s $UNPACKED/$file ]] || fail "the zip lacks $file"
done
for name in jansson libwebp MinGW-w64; do expect_text "$UNPACKED/NOTICES.txt" $name; done
expect_manual "$UNPACKED/manual"
expect_main_job marionette

echo "Only system DLLs"
x86_64-w64-mingw32-objdump -p "$UNPACKED/marionette.exe" "$runtime/marionette-runtime.dll" |
  sed -n 's/.*DLL Name: //p' >imports.txt
expect_text imports.txt KERNEL32.dll
if grep -viE '^(gdi32|kernel32|msvcrt|opengl32|shell32|user32)\.dll$' imports.txt; then fail "Windows lacks that"; fi

echo "The DLL exports what the Linux runtime does"
nm -D --defined-only "$MARIONETTE_BUILD/libmarionette-runtime.so" | awk '{ print $3 }' | sort >linux.txt
llvm-readobj --coff-exports "$runtime/marionette-runtime.dll" | sed -n 's/^ *Name: //p' | sort | diff linux.txt -

echo "A program from MinGW plays a package as it does on Linux"
cp "$runtime/marionette-runtime.dll" .
x86_64-w64-mingw32-gcc-posix -I"$runtime/include" "$runtime/standalone.c" -L"$runtime" -lmarionette-runtime -o play.exe
cp "$MARIONETTE_SOURCE"/tests/kept/v1/*.mpack kept.mpack
"$MARIONETTE_BUILD/examples/standalone" kept.mpack >wanted.txt
wine play.exe kept.mpack | tr -d '\r' | diff wanted.txt -

echo "A program with Microsoft's conventions and linker"
mkdir libc
echo 'float sqrtf(float);' >libc/math.h
printf 'LIBRARY kernel32.dll\nEXPORTS\nExitProcess\n' >kernel32.def
llvm-dlltool -m i386:x86-64 -d kernel32.def -l kernel32.lib
clang --target=x86_64-pc-windows-msvc -ffreestanding -Wall -Werror -Ilibc -I"$runtime/include" \
  -c "$programs/microsoft_abi.c" -o abi.obj
lld-link -entry:start -subsystem:console -nodefaultlib -out:abi.exe abi.obj kernel32.lib "$runtime/marionette-runtime.lib"
expect_status 0 wine abi.exe

echo "The tests of files, paths, threads and text"
for test in "$MARIONETTE_SOURCE"/build-windows/tests/ports/*_test.exe; do expect_status 0 wine "$test"; done

echo "A double click, or a file dropped on the program, opens the studio; a terminal gets the help"
x86_64-w64-mingw32-gcc-posix -municode "$programs/like_explorer.c" -o like_explorer.exe
# In place of a browser, a command that copies the page that it is given.
wine reg add 'HKCR\.html' /f /ve /d page >/dev/null
wine reg add 'HKCR\page\shell\open\command' /f /ve /d 'cmd /c copy "%1" C:\part && ren C:\part opened.html' >/dev/null
opened=$WINEPREFIX/drive_c/opened.html
for dropped in "" 'C:\girl.vrm'; do
  expect_status 0 timeout 60 wine like_explorer.exe "$(winepath -w "$UNPACKED/marionette.exe")" ${dropped:+"$dropped"}
  for _ in {1..600}; do [[ -f $opened ]] || sleep 0.1; done
  cmp "$opened" "$UNPACKED/marionette-studio.html" || fail "the studio was not opened"
  rm "$opened"
done
expect_status 2 marionette
expect_text err.txt "Usage: marionette"
