/* The animation of a bake, in three sweeps over its frames, each spread over the threads: a
 * survey for the bounds, the recording, and a check of what was recorded. */
#include "bake/baker.h"

#include "asset/bake_decode.h"
#include "base/number.h"
#include "math/geometry.h"
#include <float.h>

/* A bone whose axes differ from a rotation's by more than this share is stored as a matrix. */
static const float most_stretch = 1e-4f;

/* Bounds grow by this share of their diagonal, to hold rounding and the arcs between frames. */
static const float bounds_margin = 0.002f;

enum { frames_between_reports = 128 };

/* What the sweeps find out about one frame. */
typedef struct frame_notes {
    mari_box shown, stored; /* with the root applied, and without */
    bool stretches, broken;
    float position_error, normal_error;
} frame_notes;

typedef struct worker_memory {
    mari_vec3 *positions, *normals;                 /* of the avatar's vertices */
    mari_vec3 *decoded_positions, *decoded_normals; /* of the bake's */
    mari_mat34 *model, *palette;
} worker_memory;

typedef struct recorder recorder;

typedef struct frame_job {
    const recorder *recorder;
    mari_bake *bake;
    int worker;
    const worker_memory *memory;
    frame_notes *notes;
    const mari_take *take;
    int clip, frame, record; /* `frame` counts in the clip, and `record` in the bake */
    mari_mat34 shown_from_model, stored_from_model;
} frame_job;

struct recorder {
    mari_baker *baker;
    worker_memory *workers;
    frame_notes *notes;
    mari_vec4 *roots, *travels;
    void (*step)(const frame_job *job); /* of the sweep under way, as is the next */
    int first_record;
};

static mari_box with_margin(mari_box box)
{
    float margin = bounds_margin * mari_vec3_distance(box.low, box.high);
    mari_vec3 margins = {margin, margin, margin};
    return (mari_box){mari_vec3_sub(box.low, margins), mari_vec3_add(box.high, margins)};
}

/* Where a vertex of the bake lies in a worker's arrays: those of far levels follow the avatar's. */
static size_t place_of(const frame_job *job, int vertex)
{
    int fitted = vertex - mari_bake_own_vertices(job->bake);
    return fitted < 0 ? job->bake->vertex_sources[vertex]
                      : (size_t)job->take->avatar->vertex_count + (size_t)fitted;
}

static const mari_mat34 *palette_in(const frame_job *job, mari_mat34 space)
{
    const mari_avatar *avatar = job->take->avatar;
    mari_mat34 *model = job->memory->model;
    mari_skeleton_to_model(model, avatar->skeleton, mari_take_locals(job->take, job->frame));
    for (int joint = 0; joint < avatar->skeleton->joint_count; joint++) {
        model[joint] = mari_mat34_mul(space, model[joint]);
    }
    mari_avatar_palette(job->memory->palette, avatar, model);
    return job->memory->palette;
}

/* Each follows its source, with morphs and cloth, and turns its offset and normal with the bones.
 */
static void deform_fitted(const frame_job *job, const mari_fitted_level *level,
                          const mari_mat34 *palette)
{
    const worker_memory *memory = job->memory;
    for (int i = 0; i < level->vertex_count; i++) {
        const mari_fitted_vertex *vertex = &level->vertices[i];
        mari_mat34 skin = mari_mesh_skin_matrix(vertex->mesh, vertex->source, palette);
        size_t place = place_of(job, level->first_slot + i);
        memory->positions[place] =
            mari_vec3_add(memory->positions[vertex->mesh->first_vertex + vertex->source],
                          mari_mat34_vector(skin, vertex->offset));
        memory->normals[place] = mari_mat34_vector(skin, vertex->normal);
    }
}

/* In `bones` no vertex is stored, so those of far levels are left out. */
static void deform(const frame_job *job, bool with_normals)
{
    const mari_baker *baker = job->recorder->baker;
    mari_deformer_run(job->memory->positions, with_normals ? job->memory->normals : NULL,
                      baker->deformer, job->worker, job->take, job->frame);
    if (job->bake->mode == MARI_BAKE_BONES || baker->fitted_count == 0) return;
    const mari_mat34 *palette = palette_in(job, mari_mat34_identity());
    for (int i = 0; i < baker->fitted_count; i++) deform_fitted(job, &baker->fitted[i], palette);
}

/* These two read a vertex of the bake after `deform`. */
static mari_vec3 position_of(const frame_job *job, const mari_mat34 *space, int vertex)
{
    return mari_mat34_point(*space, job->memory->positions[place_of(job, vertex)]);
}

static mari_vec3 normal_of(const frame_job *job, const mari_mat34 *space, int vertex)
{
    mari_vec3 normal = job->memory->normals[place_of(job, vertex)];
    return mari_vec3_normalize(mari_mat34_vector(*space, normal), MARI_AXIS_Y);
}

/* ---- The survey ---- */

static bool stretches(mari_mat34 matrix)
{
    mari_vec3 x = mari_mat34_column(matrix, 0), y = mari_mat34_column(matrix, 1);
    mari_vec3 z = mari_mat34_column(matrix, 2);
    float size = mari_vec3_dot(x, x);
    const float faults[] = {mari_vec3_dot(y, y) - size, mari_vec3_dot(z, z) - size,
                            mari_vec3_dot(x, y), mari_vec3_dot(y, z), mari_vec3_dot(z, x)};
    for (int i = 0; i < MARI_COUNT_OF(faults); i++) {
        if (fabsf(faults[i]) > 2.0f * most_stretch * size) return true;
    }
    return mari_mat34_determinant(matrix) < 0.0f;
}

static mari_box box_of(const frame_job *job, const mari_mat34 *space, int vertex_count)
{
    mari_box box = MARI_BOX_EMPTY;
    bool finite = true;
    for (int i = 0; i < vertex_count; i++) {
        mari_vec3 position = position_of(job, space, i);
        finite &= mari_vec3_dot(position, position) < 1e30f;
        mari_box_grow(&box, position);
    }
    job->notes->broken |= !finite;
    return box;
}

static void survey_frame(const frame_job *job)
{
    const mari_bake *bake = job->bake;
    deform(job, false);
    job->notes->shown = box_of(job, &job->shown_from_model, mari_bake_own_vertices(bake));
    if (bake->mode == MARI_BAKE_VAT)
        job->notes->stored = box_of(job, &job->stored_from_model, bake->mesh.vertex_count);
    if (bake->mode != MARI_BAKE_BONES) return;
    const mari_mat34 *palette = palette_in(job, job->stored_from_model);
    for (int bone = 0; bone < bake->bone_count; bone++) {
        job->notes->stretches |= stretches(palette[bake->bone_binds[bone]]);
    }
}

static bool apply_survey(const recorder *survey)
{
    mari_bake *bake = survey->baker->bake;
    mari_box stored = bake->bounds = MARI_BOX_EMPTY;
    for (mari_bake_clip *clip = bake->clips; clip < bake->clips + bake->clip_count; clip++) {
        mari_box shown = MARI_BOX_EMPTY;
        for (int frame = 0; frame < clip->frame_count; frame++) {
            const frame_notes *notes = &survey->notes[clip->first_frame + frame];
            if (notes->broken) {
                return mari_fail(survey->baker->error, MARI_ERROR_INVALID,
                                 "frame %d of '%s' moves vertices too far to be stored; check the "
                                 "clip's translations and scales",
                                 frame, clip->name);
            }
            shown = mari_box_join(shown, notes->shown);
            stored = mari_box_join(stored, notes->stored);
            if (notes->stretches && !bake->dual_quaternion) bake->bone_encoding = MARI_BONES_MATRIX;
        }
        clip->bounds = with_margin(shown);
        bake->bounds = mari_box_join(bake->bounds, clip->bounds);
    }
    if (bake->mode == MARI_BAKE_VAT) bake->vat_box = stored;
    return true;
}

/* ---- The recording ---- */

static uint16_t to_steps(float value, float low, float steps_per_metre)
{
    return (uint16_t)mari_clamp((value - low) * steps_per_metre + 0.5f, 0.0f, UINT16_MAX);
}

/* Projects the direction on an octahedron, and folds its lower half out. */
static void fold_normal(uint8_t bytes[2], mari_vec3 normal)
{
    float shrink = 1.0f / (fabsf(normal.x) + fabsf(normal.y) + fabsf(normal.z));
    float x = normal.x * shrink, y = normal.y * shrink;
    float under = mari_max(-normal.z * shrink, 0.0f);
    bytes[0] = (uint8_t)mari_clamp((x + copysignf(under, x)) * 127.0f + 127.5f, 0.0f, 254.0f);
    bytes[1] = (uint8_t)mari_clamp((y + copysignf(under, y)) * 127.0f + 127.5f, 0.0f, 254.0f);
}

static void record_points(const frame_job *job)
{
    const mari_bake *bake = job->bake;
    mari_vec3 low = bake->vat_box.low, size = mari_vec3_sub(bake->vat_box.high, low);
    mari_vec3 density = {UINT16_MAX / mari_max(size.x, 1e-20f),
                         UINT16_MAX / mari_max(size.y, 1e-20f),
                         UINT16_MAX / mari_max(size.z, 1e-20f)};
    mari_bake_point *points = bake->vertices.texels;
    points += (size_t)job->record * (size_t)bake->mesh.vertex_count;
    deform(job, true);
    for (int i = 0; i < bake->mesh.vertex_count; i++) {
        mari_vec3 position = position_of(job, &job->stored_from_model, i);
        points[i].position[0] = to_steps(position.x, low.x, density.x);
        points[i].position[1] = to_steps(position.y, low.y, density.y);
        points[i].position[2] = to_steps(position.z, low.z, density.z);
        fold_normal(points[i].normal, normal_of(job, &job->stored_from_model, i));
    }
}

/* Writes the frame into the clip's span `number`, if it is one of that span's. */
static void record_in_span(const frame_job *job, int number)
{
    const mari_bake_clip *clip = &job->bake->clips[job->clip];
    if (number < 0 || number >= mari_bake_clip_span_count(clip)) return;
    const int most = MARI_BAKE_SPAN_FRAMES - 1;
    int start = number * most, intervals = mari_min_int(most, clip->frame_count - 1 - start);
    int at = job->frame - start;
    if (at > intervals) return;
    mari_bake_span_vertex *span = mari_bake_span(job->bake, clip->first_span + number);
    mari_vec4 playback = {(float)job->record, (float)intervals, clip->frame_rate, (float)job->clip};
    for (int i = 0; i < job->bake->mesh.vertex_count; i++) {
        span[i].positions[at] = position_of(job, &job->stored_from_model, i);
        if (at == 0) {
            span[i].first_normal = normal_of(job, &job->stored_from_model, i);
            span[i].playback = playback;
        }
        if (at < intervals) continue;
        span[i].last_normal = normal_of(job, &job->stored_from_model, i);
        for (int rest = at + 1; rest <= most; rest++) {
            span[i].positions[rest] = span[i].positions[at];
        }
    }
}

static void record_frame(const frame_job *job)
{
    const mari_bake *bake = job->bake;
    const mari_avatar *avatar = job->take->avatar;
    mari_vec4 *record = mari_bake_frame_record(bake, job->record);
    record[MARI_RECORD_ROOT] = job->recorder->roots[job->record];
    record[MARI_RECORD_TRAVEL] = job->recorder->travels[job->record];
    mari_bake_write_values(record, bake, avatar->expressions, avatar->expression_count,
                           mari_take_expressions(job->take, job->frame));
    if (bake->mode == MARI_BAKE_BONES) {
        mari_bake_write_morphs(record, bake, mari_take_morphs(job->take, job->frame));
        mari_bake_write_bones(record, bake, palette_in(job, job->stored_from_model));
    } else if (bake->mode == MARI_BAKE_VAT) {
        record_points(job);
    } else {
        deform(job, true);
        record_in_span(job, job->frame / (MARI_BAKE_SPAN_FRAMES - 1) - 1);
        record_in_span(job, job->frame / (MARI_BAKE_SPAN_FRAMES - 1));
    }
}

/* Lets a shader interpolate frames without looking at the signs of their quaternions. */
static void align_rotations(const mari_bake *bake)
{
    for (int frame = 1; bake->bone_encoding == MARI_BONES_RIGID && frame < bake->frame_count;
         frame++) {
        mari_vec4 *now = mari_bake_frame_record(bake, frame);
        const mari_vec4 *last = now - bake->record.size;
        for (int i = bake->record.first_bone; i < bake->record.size; i += MARI_BONES_RIGID) {
            mari_vec4 a = last[i], b = now[i];
            if (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0.0f) {
                now[i] = (mari_vec4){-b.x, -b.y, -b.z, -b.w};
            }
        }
    }
}

static bool allocate_animation(mari_baker *baker)
{
    mari_bake *bake = baker->bake;
    size_t frames = (size_t)bake->frame_count, vertices = (size_t)bake->mesh.vertex_count;
    mari_bake_lay_out_record(bake);
    bake->spans =
        MARI_NEW(&bake->arena, mari_bake_span_vertex, (size_t)bake->span_count * vertices);
    return mari_bake_texture_create(&bake->frames, &bake->arena, frames * (size_t)bake->record.size,
                                    4, baker->error) &&
           mari_bake_texture_create(&bake->vertices, &bake->arena,
                                    bake->mode == MARI_BAKE_VAT ? frames * vertices : 0, 2,
                                    baker->error) &&
           (bake->mode == MARI_BAKE_BONES ||
            mari_bake_texture_create(&bake->constants, &bake->arena, 0, 4, baker->error));
}

/* ---- The check ---- */

static void measure_frame(const frame_job *job)
{
    const mari_bake *bake = job->bake;
    const worker_memory *memory = job->memory;
    mari_bake_playback playback = {.now = {job->record, job->record, 0.0f}};
    if (job->frame > 0 && job->frame == job->take->frame_count - 1) {
        playback.now = (mari_bake_cursor){job->record - 1, job->record, 1.0f};
    }
    mari_bake stored = *bake; /* with only the vertices that `deform` gives */
    if (bake->mode == MARI_BAKE_BONES) stored.mesh.vertex_count = mari_bake_own_vertices(bake);
    mari_bake_decode(memory->decoded_positions, memory->decoded_normals, &stored, &playback);
    deform(job, true);
    float worst = 0.0f;
    double angles = 0.0;
    for (int i = 0; i < stored.mesh.vertex_count; i++) {
        worst = mari_max(worst, mari_vec3_distance(memory->decoded_positions[i],
                                                   position_of(job, &job->shown_from_model, i)));
        if (i >= mari_bake_own_vertices(bake)) continue;
        angles +=
            mari_vec3_angle(memory->decoded_normals[i], normal_of(job, &job->shown_from_model, i));
    }
    job->notes->position_error = worst;
    job->notes->normal_error = (float)(angles / mari_bake_own_vertices(bake));
}

static void apply_measures(const recorder *check)
{
    mari_bake *bake = check->baker->bake;
    float worst = 0.0f;
    double angles = 0.0;
    for (int i = 0; i < bake->frame_count; i++) {
        worst = mari_max(worst, check->notes[i].position_error);
        angles += check->notes[i].normal_error;
    }
    /* A GPU rounds in its own way, so the stated error allows for the last bits of a float. */
    float reach = mari_max(mari_vec3_length(bake->bounds.low), mari_vec3_length(bake->bounds.high));
    bake->position_error = worst + 16.0f * FLT_EPSILON * reach;
    bake->normal_error = (float)(angles / bake->frame_count);
}

/* ---- The sweeps ---- */

static void run_step(void *context, int index, int worker)
{
    const recorder *sweep = context;
    frame_job job = {.recorder = sweep,
                     .bake = sweep->baker->bake,
                     .worker = worker,
                     .memory = &sweep->workers[worker],
                     .record = sweep->first_record + index};
    job.notes = &sweep->notes[job.record];
    job.clip = mari_bake_clip_of_frame(job.bake, job.record);
    job.take = sweep->baker->takes[job.clip];
    job.frame = job.record - job.bake->clips[job.clip].first_frame;
    mari_transform shown = mari_take_root(job.take, job.frame);
    mari_transform root = mari_bake_ground_transform(sweep->roots[job.record]);
    job.shown_from_model = mari_mat34_from_transform(shown);
    job.stored_from_model =
        mari_mat34_from_transform(mari_transform_mul(mari_transform_inverse(root), shown));
    sweep->step(&job);
}

static bool run_sweep(recorder *sweep, const char *stage, void (*step)(const frame_job *job))
{
    const mari_baker *baker = sweep->baker;
    int count = baker->bake->frame_count;
    sweep->step = step;
    for (int first = 0; first < count; first += frames_between_reports) {
        float done = (float)first / (float)count;
        if (!mari_progress(&baker->options.observer, stage, done, baker->error)) return false;
        sweep->first_record = first;
        mari_workers_for(baker->workers, mari_min_int(frames_between_reports, count - first),
                         run_step, sweep);
    }
    return true;
}

static bool begin_recorder(recorder *begun, mari_baker *baker)
{
    mari_arena *scratch = &baker->scratch;
    const mari_avatar *avatar = baker->avatar;
    int frames = baker->bake->frame_count;
    size_t vertices = (size_t)avatar->vertex_count + (size_t)baker->bake->fitted_count;
    *begun = (recorder){.baker = baker,
                        .workers = MARI_NEW(scratch, worker_memory, baker->workers->count),
                        .notes = MARI_NEW(scratch, frame_notes, frames),
                        .roots = MARI_NEW(scratch, mari_vec4, frames),
                        .travels = MARI_NEW(scratch, mari_vec4, frames)};
    for (int i = 0; begun->workers && i < baker->workers->count; i++) {
        worker_memory *memory = &begun->workers[i];
        memory->positions = MARI_NEW(scratch, mari_vec3, vertices);
        memory->normals = MARI_NEW(scratch, mari_vec3, vertices);
        memory->decoded_positions = MARI_NEW(scratch, mari_vec3, vertices);
        memory->decoded_normals = MARI_NEW(scratch, mari_vec3, vertices);
        memory->model = MARI_NEW(scratch, mari_mat34, avatar->skeleton->joint_count);
        memory->palette = MARI_NEW(scratch, mari_mat34, avatar->bind_count);
    }
    return mari_baker_check(baker) && begun->workers;
}

/* A bake for live characters has the bounds of the rest pose, and takes any palette. */
static bool finish_without_clips(const recorder *begun)
{
    mari_baker *baker = begun->baker;
    mari_take *rest = mari_take_create(baker->avatar, "", 1, 1.0f, baker->error);
    if (!rest) return false;
    frame_notes notes = {0};
    frame_job job = {.recorder = begun,
                     .bake = baker->bake,
                     .memory = begun->workers,
                     .notes = &notes,
                     .take = rest,
                     .shown_from_model = mari_mat34_identity()};
    deform(&job, false);
    baker->bake->bounds =
        with_margin(box_of(&job, &job.shown_from_model, mari_bake_own_vertices(baker->bake)));
    mari_take_destroy(rest);
    if (!baker->bake->dual_quaternion) baker->bake->bone_encoding = MARI_BONES_MATRIX;
    return allocate_animation(baker);
}

bool mari_baker_add_frames(mari_baker *baker)
{
    mari_bake *bake = baker->bake;
    recorder sweep;
    if (!begin_recorder(&sweep, baker)) return false;
    if (bake->clip_count == 0) return finish_without_clips(&sweep);
    for (int clip = 0; clip < bake->clip_count; clip++) {
        int first = bake->clips[clip].first_frame;
        if (!mari_baker_split_travel(sweep.roots + first, sweep.travels + first, baker, clip)) {
            return false;
        }
    }
    if (!run_sweep(&sweep, "finding the bounds", survey_frame) || !apply_survey(&sweep) ||
        !allocate_animation(baker) || !run_sweep(&sweep, "baking", record_frame)) {
        return false;
    }
    align_rotations(bake);
    if (!baker->options.measure) return true;
    if (!run_sweep(&sweep, "measuring the error", measure_frame)) return false;
    apply_measures(&sweep);
    return true;
}
