/* What a package file holds, as plain descriptions. */
#ifndef MARI_CHARACTER_PACKAGE_H
#define MARI_CHARACTER_PACKAGE_H

#include "character/codec.h"
#include <marionette/package.h>

#define MARI_PACKAGE_MAGIC "MPACKAGE"

/* How the arrays of the mesh and its morph targets are stored. */
typedef enum mari_mesh_coding {
    MARI_MESH_PLAIN,
    MARI_MESH_PACKED,
    MARI_MESH_CODING_COUNT
} mari_mesh_coding;

typedef struct mari_package_contents {
    /* Of its character, the skeleton, expressions, constraints and correctives are stored. The
     * other parts are made from the descriptions below. */
    mari_package_info info;
    mari_humanoid humanoid;
    mari_gaze_desc gaze;
    mari_springs_desc springs;
    bool has_ragdoll;
    mari_ragdoll_desc ragdoll;
    mari_cloth_desc cloth;     /* with no indices for none */
    mari_machine_desc machine; /* with no layers for none; its clips are among the package's */
    mari_mesh_coding mesh_coding;
} mari_package_contents;

struct mari_package {
    mari_arena arena;
    mari_package_contents contents;
    /* What it owns, as far as loading has got. */
    mari_skeleton *skeleton;
    int clip_count;
    mari_clip **clips;
    mari_skin *skin;
    mari_springs *springs;
    mari_ragdoll *ragdoll;
    mari_cloth *cloth;
    mari_machine *machine;
};

/* Replaces what `bytes` holds. */
bool mari_package_write(mari_buffer *bytes, const mari_package_contents *contents,
                        mari_error *error);

/* Fills the contents, the skeleton and the clips of an empty package. Indices are not checked. */
bool mari_package_read(mari_package *package, mari_bytes bytes, mari_error *error);

/* Sets the size and checksum in the header of the package that fills `bytes`. */
void mari_package_seal(uint8_t *bytes, size_t size);

void mari_package_code_machine(mari_codec *codec, mari_package_contents *contents);

/* The appearance follows the rest of the mesh. Without materials, as in version 1, the plain ones
 * serve.
 */
void mari_package_code_appearance(mari_codec *codec, mari_package_mesh *mesh);
bool mari_package_complete_appearance(mari_package_mesh *mesh, mari_arena *arena,
                                      mari_error *error);

#endif
