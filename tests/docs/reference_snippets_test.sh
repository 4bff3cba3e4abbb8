# shellcheck shell=bash
# Every C block of docs/reference compiles against the public headers.
# shellcheck source=tests/harness/harness.sh
source "$MARIONETTE_SOURCE/tests/harness/harness.sh"
need_program cc

# What the blocks of each page expect the reader's program to have already.
posed='const mari_skeleton *skeleton; mari_transform *local; mari_mat34 *model;'
declare -A given=(
  [clips]='enum { JOINTS = 64 }; mari_error error; mari_bytes walk_bytes, run_bytes;
    const mari_skeleton *skeleton; const mari_clip *clip, *walk, *aim_low, *aim_high, *breathe;
    mari_mat34 *matrices, placement; float t, u; double time, step;'
  [ik]="$posed int shoulder, elbow, wrist; mari_vec3 handle; mari_humanoid humanoid;
    const mari_skin *skin; mari_mat34 placement; float dt; bool on_ground; void *world;
    bool cast_down(void *context, mari_vec3 from, float distance, mari_ground_hit *hit);"
  [jobs]='mari_error *error; mari_storage *memory; const char *inputs[3], *path; bool done;
    mari_output output; mari_job_options options;'
  [keyframes]="$posed int joint; double seconds;"
  [physics]="$posed mari_error error; mari_springs_desc desc; mari_transform place; bool respawned;
    float seconds;"
  [runtime]='const uint8_t *data; size_t size; float seconds, STAGE_STEP;'
  [skinning]="$posed mari_error error; mari_skin_desc desc; uint32_t *indices; int index_count;
    mari_vec2 *uvs, *sorted_uvs; mari_vec3 *positions, *normals; float *morph_weights;"
)

# as_program PAGE LINE: the block that starts at that line. Loose statements get a function round them.
as_program() {
  local block opening='' closing=''
  block=$(sed -n "$(($2 + 1)),\$ { /^\`\`\`\$/q; p }" "$1")
  grep -qx '{' <<<"$block" || opening='int snippet(void) {' closing='return 0; }'
  grep '^#include' <<<"$block" || echo '#include <marionette/marionette.h>'
  printf '#include <%s>\n' stdio.h stdlib.h
  printf '%s\n' "${given[$(basename "$1" .md)]:-}" "$opening" "#line $(($2 + 1)) \"$1\"" \
    "${block//#include/\/\/}" "$closing"
}

count=0
while IFS=: read -r page line _; do
  as_program "$page" "$line" >snippet.c
  cc -std=c17 -Wall -Wpedantic -Werror -Wno-unused-variable -Wno-unused-function -fsyntax-only \
    -I"$MARIONETTE_SOURCE/include" snippet.c ||
    fail "$page:$line does not compile; if it needs a variable of the reader's, declare that in $0"
  count=$((count + 1))
done < <(grep -Hnx '```c' "$MARIONETTE_SOURCE"/docs/reference/*.md)
((count > 0)) || fail "no C block was found"
echo "$count blocks compile."
