/* Small ASCII FBX files, put together by tests. */
#ifndef MARI_TESTS_FBX_MADE_SCENE_H
#define MARI_TESTS_FBX_MADE_SCENE_H

#include "base/buffer.h"
#include "formats/fbx/read.h"
#include "harness/motion_reader.h"

/* A property, with its numbers as text. */
#define P(name, numbers) "P: \"" name "\", \"\", \"\", \"\", " numbers "\n"

/* Start from all zeros. */
typedef struct made_scene {
    const char *settings; /* properties of GlobalSettings, or NULL */
    mari_buffer objects, connections, file;
    int last_id;
    int stack, layer; /* the latest, which receive new layers and curves */
} made_scene;

typedef struct made_curve {
    int key_count;
    double seconds[4], values[4];
    unsigned flags;    /* of every key; 0 for linear */
    const char *data;  /* the four words of every key, or NULL */
    const char *extra; /* further records, or NULL */
} made_curve;

#define RAMP(from, to) ((made_curve){.key_count = 2, .seconds = {0, 1}, .values = {from, to}})

/* These return the object's identifier. A `parent` of 0 is the scene. */
int made_object(made_scene *scene, int parent, const char *class_name, const char *name,
                const char *type, const char *properties);
int made_bone(made_scene *scene, int parent, const char *name, const char *properties);

void made_stack(made_scene *scene, const char *name, const char *properties);
void made_layer(made_scene *scene, const char *properties);

/* Drives one part ("d|X") of a property. Makes a stack if there is none. */
void made_animation(made_scene *scene, int target, const char *property, const char *part,
                    made_curve curve);

/* The same in two steps, for a property with several parts. */
int made_curve_node(made_scene *scene, int target, const char *property);
void made_keys(made_scene *scene, int node, const char *part, made_curve curve);

/* Valid until the scene is released. */
mari_bytes made_file(made_scene *scene);
void made_release(made_scene *scene);

/* Reads the scene and releases it. `warnings` may be NULL. */
mari_motion *made_motion(made_scene *scene, test_warnings *warnings);

#endif
