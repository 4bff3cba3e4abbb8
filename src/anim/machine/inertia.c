/* Inertialised transitions (Bollo, "Inertialization", GDC 2018). The jump in pose and velocity is
 * measured once, and dies away along a cubic as one additive layer. It is measured by posing both
 * states around the moment, so no character has to keep its earlier poses. */
#include "anim/machine/machine.h"
#include "anim/skeleton.h"
#include "math/geometry.h"

/* Velocities are measured over this many seconds. */
static const float instant = 1.0f / 240.0f;

typedef struct joint_offset {
    mari_vec3 rotation; /* an axis times an angle */
    mari_vec3 translation, scale;
} joint_offset;

enum { joint_floats = 9, alignment = 16 };

/* Offsets and rates hold the joints' and then the scalars'. */
typedef struct inertia {
    float *offsets, *rates;
    mari_transform *local; /* the present offset, as a pose that differs so from rest */
    float *scalars;
    int joint_count, scalar_count;
} inertia;

typedef struct snapshot {
    mari_transform *local;
    float *scalars;
    mari_transform travel; /* on the way to it */
} snapshot;

enum { old_before, old_now, new_now, new_after, snapshot_count };

typedef struct workspace {
    mari_layer *layers;
    snapshot shots[snapshot_count];
    void *poser_scratch;
} workspace;

static size_t channel_count(const mari_machine *machine)
{
    return (size_t)machine->skeleton->joint_count * joint_floats + (size_t)machine->scalar_count;
}

static size_t pose_size(const mari_machine *machine)
{
    return (size_t)machine->skeleton->joint_count * sizeof(mari_transform) +
           (size_t)machine->scalar_count * sizeof(float);
}

size_t mari_inertia_memory_size(const mari_machine *machine)
{
    return 2 * channel_count(machine) * sizeof(float) + pose_size(machine);
}

size_t mari_inertia_scratch_size(const mari_machine *machine)
{
    return alignment + (size_t)machine->most_pose_layers * sizeof(mari_layer) +
           snapshot_count * pose_size(machine) + mari_poser_scratch_size(machine->poser);
}

static inertia view_inertia(const mari_machine_memory *memory, const mari_machine *machine)
{
    inertia view = {.offsets = (float *)((char *)memory + machine->inertia_at),
                    .joint_count = machine->skeleton->joint_count,
                    .scalar_count = machine->scalar_count};
    view.rates = view.offsets + channel_count(machine);
    view.local = (mari_transform *)(view.rates + channel_count(machine));
    view.scalars = (float *)(view.local + view.joint_count);
    return view;
}

static workspace divide_scratch(void *scratch, const mari_machine *machine)
{
    char *start = (char *)scratch + ((0 - (uintptr_t)scratch) & (alignment - 1));
    workspace work = {.layers = (mari_layer *)start};
    char *next = (char *)(work.layers + machine->most_pose_layers);
    for (int i = 0; i < snapshot_count; i++, next += pose_size(machine)) {
        work.shots[i].local = (mari_transform *)next;
        work.shots[i].scalars = (float *)(work.shots[i].local + machine->skeleton->joint_count);
    }
    work.poser_scratch = next;
    return work;
}

/* The pose with one layer played on by `seconds`, which is then put back. */
static void take_snapshot(snapshot *shot, const workspace *work, mari_machine_memory *memory,
                          const mari_machine *machine, int layer, float seconds)
{
    mari_playback_view view = mari_view_playback(memory, machine, layer);
    mari_playback kept = *view.playback;
    shot->travel = mari_playback_advance(&view, seconds, INFINITY, NULL).travel;
    mari_pose_job job = {work->layers, mari_playbacks_to_pose_layers(work->layers, memory, machine),
                         .local = shot->local, .scalars = shot->scalars};
    mari_pose_evaluate(machine->poser, &job, 1, work->poser_scratch);
    *view.playback = kept;
}

/* What is left at some age of an offset, and of its rate, for each unit of the two at the start. */
typedef struct decay {
    float offset_from_offset, offset_from_rate;
    float rate_from_offset, rate_from_rate;
} decay;

static decay decay_at(float age, float seconds)
{
    if (!(age < seconds)) return (decay){0};
    float t = mari_max(age, 0.0f) / seconds, left = 1.0f - t;
    return (decay){left * left * (1.0f + 2.0f * t), seconds * t * left * left,
                   -6.0f * t * left / seconds, left * (1.0f - 3.0f * t)};
}

/* Makes the present offsets and rates those of the start. */
static void restart(const inertia *view, size_t count, decay by)
{
    for (size_t i = 0; i < count; i++) {
        float offset = view->offsets[i], rate = view->rates[i];
        view->offsets[i] = offset * by.offset_from_offset + rate * by.offset_from_rate;
        view->rates[i] = offset * by.rate_from_offset + rate * by.rate_from_rate;
    }
}

static mari_transform with_offset(mari_transform pose, joint_offset offset)
{
    return (mari_transform){
        mari_vec3_add(pose.translation, offset.translation),
        mari_quat_mul(pose.rotation, mari_quat_from_rotation_vector(offset.rotation)),
        mari_vec3_add(pose.scale, offset.scale)};
}

static joint_offset offset_between(mari_transform from, mari_transform to)
{
    return (joint_offset){
        mari_quat_to_rotation_vector(mari_quat_mul(mari_quat_inverse(from.rotation), to.rotation)),
        mari_vec3_sub(to.translation, from.translation), mari_vec3_sub(to.scale, from.scale)};
}

static mari_vec3 add_rate(mari_vec3 rate, mari_vec3 before, mari_vec3 after)
{
    return mari_vec3_add_scaled(rate, mari_vec3_sub(after, before), 1.0f / instant);
}

static void add_joint_jump(joint_offset *offset, joint_offset *rate, const snapshot *shots,
                           int joint)
{
    mari_transform old = with_offset(shots[old_now].local[joint], *offset);
    joint_offset before = offset_between(shots[new_now].local[joint],
                                         with_offset(shots[old_before].local[joint], *offset));
    joint_offset after = offset_between(shots[new_after].local[joint], old);
    *offset = offset_between(shots[new_now].local[joint], old);
    /* At a half turn the vector flips, which is no movement. */
    if (mari_vec3_distance(before.rotation, after.rotation) < MARI_PI) {
        rate->rotation = add_rate(rate->rotation, before.rotation, after.rotation);
    }
    rate->translation = add_rate(rate->translation, before.translation, after.translation);
    rate->scale = add_rate(rate->scale, before.scale, after.scale);
}

static void add_jumps(const inertia *view, const snapshot *shots)
{
    joint_offset *offsets = (joint_offset *)view->offsets, *rates = (joint_offset *)view->rates;
    for (int joint = 0; joint < view->joint_count; joint++) {
        add_joint_jump(&offsets[joint], &rates[joint], shots, joint);
    }
    /* A scalar keeps its value but not its rate, which would carry a weight out of its range. */
    float *scalars = (float *)(offsets + view->joint_count);
    for (int i = 0; i < view->scalar_count; i++) {
        scalars[i] += shots[old_now].scalars[i] - shots[new_now].scalars[i];
    }
}

/* `back` is the old travel over an instant backwards, and `on` the new one forwards. */
static void keep_travel(mari_playback *playback, mari_transform back, mari_transform on)
{
    playback->extra_velocity =
        add_rate(MARI_VEC3_ZERO, on.translation, mari_vec3_negate(back.translation));
    playback->extra_angular_velocity =
        add_rate(MARI_VEC3_ZERO, mari_quat_to_rotation_vector(on.rotation),
                 mari_vec3_negate(mari_quat_to_rotation_vector(back.rotation)));
}

void mari_inertia_enter(mari_machine_memory *memory, const mari_machine *machine, int layer,
                        const mari_built_transition *transition, float elapsed, void *scratch)
{
    workspace work = divide_scratch(scratch, machine);
    mari_playback_view layer_view = mari_view_playback(memory, machine, layer);
    snapshot *shots = work.shots;
    take_snapshot(&shots[old_before], &work, memory, machine, layer, -instant);
    take_snapshot(&shots[old_now], &work, memory, machine, layer, 0.0f);
    mari_playback_enter(&layer_view, transition);
    layer_view.playback->extra_velocity = layer_view.playback->extra_angular_velocity =
        MARI_VEC3_ZERO;
    take_snapshot(&shots[new_now], &work, memory, machine, layer, 0.0f);
    take_snapshot(&shots[new_after], &work, memory, machine, layer, instant);
    keep_travel(layer_view.playback, shots[old_before].travel, shots[new_after].travel);

    inertia view = view_inertia(memory, machine);
    decay left = memory->inertia_seconds > 0.0f
                     ? decay_at(memory->inertia_age + elapsed, memory->inertia_seconds)
                     : (decay){0};
    restart(&view, channel_count(machine), left);
    add_jumps(&view, shots);
    memory->inertia_age = -elapsed;
    memory->inertia_seconds = transition->seconds;
}

static mari_vec3 decayed(mari_vec3 offset, mari_vec3 rate, decay by)
{
    return mari_vec3_add_scaled(mari_vec3_scale(offset, by.offset_from_offset), rate,
                                by.offset_from_rate);
}

void mari_inertia_decay(mari_machine_memory *memory, const mari_machine *machine, float seconds)
{
    memory->inertia_age += seconds;
    if (memory->inertia_age >= memory->inertia_seconds) {
        memory->inertia_seconds = 0.0f;
        return;
    }
    decay by = decay_at(memory->inertia_age, memory->inertia_seconds);
    inertia view = view_inertia(memory, machine);
    const joint_offset *offset = (joint_offset *)view.offsets, *rate = (joint_offset *)view.rates;
    for (int joint = 0; joint < view.joint_count; joint++, offset++, rate++) {
        joint_offset now = {decayed(offset->rotation, rate->rotation, by),
                            decayed(offset->translation, rate->translation, by),
                            decayed(offset->scale, rate->scale, by)};
        view.local[joint] = with_offset(machine->skeleton->rest[joint], now);
    }
    for (int i = 0; i < view.scalar_count; i++) {
        view.scalars[i] = ((const float *)offset)[i] * by.offset_from_offset;
    }
}

mari_layer mari_inertia_layer(const mari_machine_memory *memory, const mari_machine *machine)
{
    inertia view = view_inertia(memory, machine);
    return (mari_layer){
        .weight = 1.0f, .blend = MARI_BLEND_ADDITIVE, .local = view.local, .scalars = view.scalars};
}
