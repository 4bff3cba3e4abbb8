/* The numbers and spellings of glTF and VRM 1.0, shared by the reader and the writer. */
#ifndef MARI_FORMATS_GLTF_NAMES_H
#define MARI_FORMATS_GLTF_NAMES_H

#include "asset/material.h"

enum {
    MARI_GLB_MAGIC = 0x46546C67,
    MARI_GLB_JSON_CHUNK = 0x4E4F534A,
    MARI_GLB_BINARY_CHUNK = 0x004E4942
};

typedef enum mari_gltf_component {
    MARI_GLTF_I8 = 5120,
    MARI_GLTF_U8 = 5121,
    MARI_GLTF_I16 = 5122,
    MARI_GLTF_U16 = 5123,
    MARI_GLTF_U32 = 5125,
    MARI_GLTF_F32 = 5126
} mari_gltf_component;

/* Each list is in the order of the enum named beside it, and ends with NULL. */
extern const char *const mari_gltf_interpolations[];  /* mari_interpolation */
extern const char *const mari_gltf_paths[];           /* mari_track_kind, up to the morphs */
extern const char *const mari_gltf_alpha_modes[];     /* mari_alpha_mode */
extern const char *const mari_vrm_outline_modes[];    /* mari_outline_mode */
extern const char *const mari_vrm_performers[];       /* mari_performer */
extern const char *const mari_vrm_commercial_uses[];  /* mari_commercial_use */
extern const char *const mari_vrm_modifications[];    /* mari_modification */
extern const char *const mari_vrm_mesh_views[];       /* mari_mesh_view */
extern const char *const mari_vrm_override_keys[];    /* mari_expression_group */
extern const char *const mari_vrm_overrides[];        /* mari_expression_override */
extern const char *const mari_vrm_color_types[];      /* mari_material_value, colours only */
extern const char *const mari_vrm_constraint_kinds[]; /* mari_constraint_kind */
extern const char *const mari_vrm_collider_shapes[];  /* mari_collider_shape */
extern const char *const mari_vrm_limit_kinds[];      /* mari_spring_limit_kind */
extern const char *const mari_vrm_roll_axes[];        /* X, Y, Z */
extern const char *const mari_vrm_aim_axes[];         /* +X, -X, +Y, -Y, +Z, -Z */

/* The place of `name` in such a list, without regard to case; `fallback` when NULL or absent. */
int mari_gltf_find_name(const char *const *names, const char *name, int fallback);

/* A member of a JSON object, and where a struct keeps it. Each table ends with a NULL key. */
typedef struct mari_gltf_field {
    const char *key;
    size_t offset;
    int width; /* floats; 1 is a bare number */
} mari_gltf_field;

extern const mari_gltf_field mari_vrm_mtoon_numbers[]; /* floats of mari_mtoon */
extern const mari_gltf_field mari_vrm_meta_texts[];    /* strings of mari_licence */
extern const mari_gltf_field mari_vrm_meta_flags[];    /* bools of mari_licence */
extern const mari_gltf_field mari_vrm_gaze_ranges[];   /* ranges of mari_gaze_desc */

typedef enum mari_gltf_slot_home {
    MARI_GLTF_IN_MATERIAL,
    MARI_GLTF_IN_PBR,
    MARI_GLTF_IN_MTOON
} mari_gltf_slot_home;

typedef struct mari_gltf_slot {
    mari_gltf_slot_home home;
    const char *key;
    const char *strength_key; /* or NULL */
} mari_gltf_slot;

extern const mari_gltf_slot mari_gltf_slots[MARI_SLOT_COUNT];

typedef struct mari_vrm_preset {
    const char *name, *vrm0_name;
    mari_expression_group group;
} mari_vrm_preset;

/* The preset with exactly this VRM 1.0 name, or NULL for a custom expression. */
const mari_vrm_preset *mari_vrm_find_preset(const char *name);

/* The preset with this name in either version, without regard to case, or NULL. */
const mari_vrm_preset *mari_vrm_guess_preset(const char *name);

#endif
