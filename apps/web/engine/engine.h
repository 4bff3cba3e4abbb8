/* The browser studio's bindings: the studio model as JSON, in the shapes of studio.d.ts. */
#ifndef ENGINE_H
#define ENGINE_H

#include "studio/model.h"
#include "support/json.h"

/* For a function that JavaScript calls. module.d.ts lists them. */
#define ENGINE_EXPORT __attribute__((used))

/* The page's instance has this one studio. A worker's has none. */
extern mari_studio engine_studio;

/* A place in the picture, from a command's "x" and "y". */
static inline mari_vec2 engine_place(const json_t *given)
{
    return (mari_vec2){mari_json_float(given, "x", 0.0f), mari_json_float(given, "y", 0.0f)};
}

/* The pointer's reach, from its "reach". */
static inline float engine_reach(const json_t *given)
{
    return mari_json_float(given, "reach", 0.0f);
}

/* The steps of a nudge, from its "x", "y" and "z". */
static inline mari_vec3 engine_steps(const json_t *given)
{
    mari_vec2 place = engine_place(given);
    return (mari_vec3){place.x, place.y, mari_json_float(given, "z", 0.0f)};
}

/* ---- names.c ---- */

/* A command that takes one object. */
typedef struct engine_command {
    const char *name;
    json_t *(*run)(const json_t *given);
} engine_command;

/* NULL for a name that none of them has. */
json_t *engine_run(const engine_command *commands, int count, const char *name,
                   const json_t *given);

/* The texts of an array, with NULL after them. NULL when the arena refuses. */
const char **engine_texts(mari_arena *arena, const json_t *array);

/* Each list has a name for each value of an enum, and ends with NULL. The error codes go on past
 * those of the library, with those that only a browser has. */
extern const char *const engine_error_codes[], *const engine_topics[], *const engine_modes[];

/* Null for NULL. Broken UTF-8 is replaced. */
json_t *engine_text(const char *text);

/* ---- tables.c, state.c and picture.c ---- */

json_t *engine_tables(void);

/* One member of the state; NULL for an unknown name. */
json_t *engine_state(const char *member);

json_t *engine_figures(void);

/* ---- editor.c ---- */

json_t *engine_editor_state(void);
json_t *engine_handles_state(void);
json_t *engine_handles_json(const mari_handles *handles);

/* NULL for an unknown command. */
json_t *engine_edit(const char *command, const json_t *given);

/* ---- rigger.c ---- */

json_t *engine_rigger_state(void);
json_t *engine_joints_state(void);

/* NULL for an unknown command. */
json_t *engine_rig(const char *command, const json_t *given);

/* ---- composing.c ---- */

/* The studio has files. */
json_t *engine_composing_state(void);
json_t *engine_compose(const json_t *changes, mari_arena *arena);

#endif
