/* The bench's rows for skinning on the CPU. */
#include "bench/bench.h"

#include "body/avatar_skin.h"

enum { vertices_a_run = 500000 };

MARI_BENCH_KEEPER(skin)

typedef struct skinning {
    const mari_skin *skin;
    mari_vertices out;
    mari_mat34 *palette;
    void *scratch;
    mari_skin_options options;
    int repeats;
} skinning;

static void skin_mesh(void *context)
{
    const skinning *work = context;
    for (int repeat = 0; repeat < work->repeats; repeat++) {
        mari_skin_run(work->out, work->skin, work->palette, NULL, &work->options, work->scratch);
    }
}

static void add_row(mari_bench *bench, const char *key, const char *label, const skinning *work)
{
    double vertices = (double)work->repeats * mari_skin_vertex_count(work->skin);
    mari_bench_add(bench, (mari_bench_row){key, label, "ns a vertex", 2, .run = skin_mesh,
                                           .context = MARI_COPY(&bench->arena, skinning, work, 1),
                                           .units = vertices});
}

bool mari_bench_skin(mari_bench *bench, mari_error *error)
{
    const mari_avatar *avatar = bench->scene.avatar;
    mari_arena *arena = &bench->arena;
    mari_skin_desc desc;
    if (!mari_avatar_describe_skin(&desc, arena, avatar, error)) return false;
    desc.tangents = NULL;
    desc.morph_count = 0;
    const mari_skin *skin = keep_skin(bench, mari_skin_create(&desc, NULL, error), error);
    if (!skin) return false;
    int count = mari_skin_vertex_count(skin);
    skinning work = {.skin = skin, .repeats = vertices_a_run / (count + 1) + 1};
    work.out.positions = MARI_NEW(arena, mari_vec3, count);
    work.out.normals = MARI_NEW(arena, mari_vec3, count);
    work.palette = MARI_NEW(arena, mari_mat34, mari_skin_bind_count(skin));
    work.scratch = MARI_NEW(arena, char, mari_skin_scratch_size(skin));
    mari_mat34 *model = MARI_NEW(arena, mari_mat34, avatar->skeleton->joint_count);
    if (!mari_arena_check(arena, error)) return false;
    mari_skeleton_to_model(model, avatar->skeleton, mari_take_locals(bench->scene.takes[0], 0));
    mari_skin_palette(work.palette, skin, model);
    add_row(bench, "skin_ns_per_vertex", "Skinning, position and normal", &work);
    work.options.method = MARI_SKINNING_DUAL_QUATERNION;
    add_row(bench, "skin_dual_quaternion_ns_per_vertex", "  with dual quaternions", &work);
    return true;
}
