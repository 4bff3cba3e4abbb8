/* Keeping hands and forearms from going through a skirt.
 *
 * The skirt has not been simulated yet, so it is draped over each frame's legs without any swing.
 * A hand may press that in a little, as far as there is room under it; the hair pass then really
 * does press it. Lengths are metres on a person of ordinary size. */
#include "retarget/fit/terms.h"
#include "retarget/garments/garments.h"

/* The depth that the solver accepts. A term's pull stops growing when this share of its depth
 * passes the tolerance. */
static const float tolerance = 0.003f, huber_share = 0.3f;

/* An arm that is further than this from the legs, beyond the skirt's own width, is not tested. */
static const float near_margin = 0.05f;

enum { drape_rounds = 4 };

/* The skirt in one frame. */
typedef struct drape {
    int frame; /* or MARI_NONE */
    mari_vec3 *points, *normals;
    float *gives;
} drape;

typedef struct skirt_term {
    const mari_garments *garments;
    float width; /* the furthest that the skirt rests from a leg */
    mari_skin_point balls[2][MARI_MOST_ARM_BALLS];
    drape *drapes; /* one a slot */
    mari_garment_pose pose;
    mari_transform *local;
    mari_mat34 *model;
} skirt_term;

static bool is_wanted(const mari_fit *fit)
{
    return fit->options->clearance && fit->garments->skirt_probe_count > 0;
}

static float distance_from_legs(const mari_vec3 *at, mari_vec3 point)
{
    float least = mari_vec3_distance(at[MARI_BONE_HIPS], point);
    for (int side = 0; side < 2; side++) {
        mari_limb_bones leg = mari_leg_bones(side);
        const mari_vec3 joints[] = {at[leg.upper], at[leg.lower], at[leg.end]};
        for (const mari_vec3 *from = joints; from < joints + 2; from++) {
            float share = mari_segment_nearest(from[0], from[1], point);
            least =
                mari_min(mari_vec3_distance(mari_vec3_lerp(from[0], from[1], share), point), least);
        }
    }
    return least;
}

static bool begin(void **data, mari_fit *fit, mari_arena *arena)
{
    if (!is_wanted(fit)) return true;
    const mari_garments *garments = fit->garments;
    const mari_figure *figure = &fit->solver.performance->figure;
    const mari_skeleton *skeleton = fit->avatar->skeleton;
    skirt_term *term = *data = MARI_NEW(arena, skirt_term, 1);
    if (!term) return false;
    term->garments = garments;
    term->drapes = MARI_NEW(arena, drape, fit->slot_count);
    term->local = MARI_COPY(arena, mari_transform, skeleton->rest, skeleton->joint_count);
    term->model = MARI_NEW(arena, mari_mat34, skeleton->joint_count);
    if (!mari_garment_pose_begin(&term->pose, garments, arena)) return false;
    int count = garments->skirt_probe_count;
    for (int slot = 0; slot < fit->slot_count; slot++) {
        term->drapes[slot] =
            (drape){MARI_NONE, MARI_NEW(arena, mari_vec3, count), MARI_NEW(arena, mari_vec3, count),
                    MARI_NEW(arena, float, count)};
    }
    for (int i = 0; i < count; i++) {
        term->width =
            mari_max(distance_from_legs(figure->rest.at, garments->probes[i].at), term->width);
    }
    for (int side = 0; side < 2; side++) {
        for (int b = 0; b < garments->ball_counts[side]; b++) {
            const mari_arm_ball *ball = &garments->balls[side][b];
            mari_vec3 offset =
                mari_quat_rotate(figure->t_from_rest[ball->bone],
                                 mari_vec3_sub(ball->at, figure->rest.at[ball->bone]));
            term->balls[side][b] =
                mari_rigid_point(ball->bone, mari_vec3_add(figure->t_at[ball->bone], offset));
        }
    }
    return !arena->failure;
}

static void drape_frame(drape *draped, skirt_term *term, const mari_fit *fit, int frame)
{
    const mari_avatar *avatar = fit->avatar;
    const mari_performance *performance = fit->solver.performance;
    const mari_garments *garments = term->garments;
    mari_garment_pose *pose = &term->pose;
    mari_figure_to_local(term->local, term->model, &performance->figure, avatar->skeleton,
                         &performance->poses[frame]);
    mari_constraints_apply(term->local, avatar->skeleton, avatar->constraints,
                           avatar->constraint_count, 1);
    mari_skeleton_to_model(term->model, avatar->skeleton, term->local);
    mari_garment_pose_read(pose, term->model);
    if (fit->skirt_moves) {
        mari_garments_hang(pose->turns, pose, true);
        mari_garment_pose_place(pose);
        mari_garments_resolve(pose, MARI_MEET_LINKS, drape_rounds);
    }
    float most_give = 0.0f;
    for (int i = 0; i < garments->skirt_probe_count; i++) {
        draped->gives[i] = fit->skirt_moves ? garments->probes[i].give : 0.0f;
        most_give = mari_max(draped->gives[i], most_give);
    }
    mari_garments_find_contacts(pose, 0, most_give);
    for (const mari_garment_contact *contact = pose->contacts;
         contact < pose->contacts + pose->contact_count; contact++) {
        draped->gives[contact->probe] =
            mari_clamp(-contact->lack, 0.0f, draped->gives[contact->probe]);
    }
    for (int i = 0; i < garments->skirt_probe_count; i++) {
        draped->points[i] = pose->points[i];
        draped->normals[i] = pose->normals[i];
    }
    draped->frame = frame;
}

static void add_arm(skirt_term *term, mari_fit *fit, drape *draped, int frame, int side)
{
    const mari_garments *garments = term->garments;
    mari_solver *solver = &fit->solver;
    const mari_vec3 *at = solver->performance->poses[frame].at;
    mari_limb_bones arm = mari_arm_bones(side);
    float reach = term->width + mari_vec3_distance(at[arm.lower], at[arm.end]) +
                  near_margin * garments->hulls.size;
    if (distance_from_legs(at, at[arm.end]) > reach) return;
    if (draped->frame != frame) drape_frame(draped, term, fit, frame);
    mari_vec3 centres[MARI_MOST_ARM_BALLS] = {{0.0f, 0.0f, 0.0f}};
    mari_skirt_touch touches[MARI_MOST_ARM_BALLS];
    for (int b = 0; b < garments->ball_counts[side]; b++)
        centres[b] = mari_skin_point_at(&term->balls[side][b], &solver->frames[frame].skin);
    mari_garments_touch_skirt(touches, garments, side, centres, draped->points, draped->normals,
                              0.0f);
    for (int b = 0; b < garments->ball_counts[side]; b++) {
        int probe = touches[b].probe;
        float depth = probe == MARI_NONE ? 0.0f : touches[b].depth - draped->gives[probe];
        if (depth <= 0.0f) continue;
        mari_gradient gradient = {0};
        mari_gradient_add_point(&gradient, solver, frame, &term->balls[side][b],
                                draped->normals[probe]);
        mari_solver_add(solver, frame, &gradient, NULL, -depth,
                        mari_solver_huber_tolerance(solver, tolerance * garments->hulls.size,
                                                    huber_share * depth),
                        touches[b].sureness);
    }
}

static void add(void *data, mari_fit *fit, int slot, int frame)
{
    skirt_term *term = data;
    /* The legs may have moved since an earlier solve. */
    if (fit->solver.step == 0) term->drapes[slot].frame = MARI_NONE;
    for (int side = 0; side < 2; side++) add_arm(term, fit, &term->drapes[slot], frame, side);
}

const mari_fit_term mari_skirt_term = {
    .solves = MARI_SOLVE_ARMS, .is_wanted = is_wanted, .begin = begin, .add = add};
