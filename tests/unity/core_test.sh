# The package's engine-free C# works, its other C# parses, and its files are as Unity needs them.
# shellcheck shell=bash source=tests/unity/unity.sh
source "$MARIONETTE_SOURCE/tests/unity/unity.sh"

compile_csharp Checks
bake_sample bones
"$MARIONETTE_BUILD/tests/bake_tentacles" tentacles once stretched
cp -r bones linked
mv linked/uvs.bin .
ln -s ../uvs.bin linked/uvs.bin
mono Checks.exe bones tentacles
mcs --parse -warnaserror "$package"/{Runtime,Editor}/*.cs

# From a git URL, Unity ignores a file that has no .meta file.
cp -r "$package" copy
"$MARIONETTE_SOURCE/scripts/unity-meta" copy
diff -r "$package" copy || fail "run scripts/unity-meta"
[[ -z $(grep -rh '^guid:' copy | sort | uniq -d) ]] || fail "two .meta files have one GUID"
version=$(sed -n 's/^project(marionette VERSION \([0-9.]*\).*/\1/p' "$MARIONETTE_SOURCE/CMakeLists.txt")
expect_text copy/package.json "\"version\": \"$version\""
