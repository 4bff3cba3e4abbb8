/* Which way a figure stands and faces, and its unit. Every way of standing it up is drawn, and the
 * one that looks most like a person wins. */
#include "rig/finder.h"

#include "math/elementary.h"
#include "math/statistics.h"

enum { trial_size = 128 };

/* Metres. A figure of a height between these is taken to be in metres. */
static const float least_height = 0.3f, most_height = 3.0f, usual_height = 1.6f;

/* A figure that is turned by less than this is taken to face along an axis. */
static const float least_yaw = 4.0f * MARI_RADIANS_PER_DEGREE;

/* Toes stand out by at least this share of the height. */
static const float least_toes = 0.012f;

/* The usual conventions settle what the shape leaves open. */
static const struct {
    mari_vec3 up, left;
    float bonus;
} axes[] = {{{0, 1, 0}, {1, 0, 0}, 0.4f},   {{0, 0, 1}, {1, 0, 0}, 0.2f},
            {{0, -1, 0}, {1, 0, 0}, -0.5f}, {{0, 0, -1}, {1, 0, 0}, 0.0f},
            {{1, 0, 0}, {0, 1, 0}, 0.0f},   {{-1, 0, 0}, {0, 1, 0}, 0.0f}};

int mari_rig_count_leg_rows(const mari_silhouette *view)
{
    int count = 0;
    for (int row = 0; row < view->rows / 2; row++) {
        bool seen[2] = {false, false};
        for (int i = 0; i < 2 * view->size; i++)
            seen[i % 2] = seen[i % 2] || mari_silhouette_has(view, i % 2, i / 2, row);
        count += seen[0] && seen[1] &&
                 !(mari_silhouette_has(view, MARI_LEFT, 0, row) &&
                   mari_silhouette_has(view, MARI_RIGHT, 0, row));
    }
    return count;
}

/* The angle about `up`, from `left`, along which the surface spreads most. */
static float widest_yaw(const mari_rig_surface *surface, mari_vec3 up, mari_vec3 left)
{
    mari_vec3 other = mari_vec3_cross(up, left);
    double total = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    for (size_t i = 0; i < 3 * (size_t)surface->triangle_count; i += 3) {
        mari_vec3 a = surface->positions[surface->indices[i]],
                  ab = mari_vec3_sub(surface->positions[surface->indices[i + 1]], a),
                  ac = mari_vec3_sub(surface->positions[surface->indices[i + 2]], a),
                  centre = mari_vec3_add_scaled(a, mari_vec3_add(ab, ac), 1.0f / 3.0f);
        double area = mari_vec3_length(mari_vec3_cross(ab, ac)), u = mari_vec3_dot(centre, left),
               v = mari_vec3_dot(centre, other);
        total += area;
        x += area * u;
        y += area * v;
        xx += area * u * u;
        xy += area * u * v;
        yy += area * v * v;
    }
    return 0.5f * (float)mari_atan2(2 * (xy * total - x * y), (xx - yy) * total - x * x + y * y);
}

/* Turns the surface so, stands it on the origin about its line of symmetry, and draws it. */
static mari_transform stand(float *height, mari_silhouette *view, const mari_rig_surface *surface,
                            mari_quat turn)
{
    mari_transform move = {MARI_VEC3_ZERO, turn, {1.0f, 1.0f, 1.0f}};
    mari_mat34 matrix = mari_mat34_from_transform(move);
    mari_box box = MARI_BOX_EMPTY;
    for (int v = 0; v < surface->vertex_count; v++)
        mari_box_grow(&box, mari_mat34_point(matrix, surface->positions[v]));
    mari_vec3 low = box.low, high = box.high;
    *height = high.y - low.y;
    move.translation = (mari_vec3){-0.5f * (low.x + high.x), -low.y, 0.0f};
    if (low.z > 0.0f || high.z < 0.0f) move.translation.z = -0.5f * (low.z + high.z);
    mari_silhouette_draw(view, surface, mari_mat34_from_transform(move), trial_size);
    int best = 0;
    float most = mari_silhouette_symmetry(view, 0);
    if (most > 0.98f) return move;
    for (int shift = -trial_size / 3; shift <= trial_size / 3; shift++) {
        float symmetry = mari_silhouette_symmetry(view, shift);
        if (symmetry <= most) continue;
        most = symmetry;
        best = shift;
    }
    move.translation.x -= 0.5f * (float)best * view->cell;
    if (fabsf(move.translation.x) < view->cell) move.translation.x = 0.0f;
    mari_silhouette_draw(view, surface, mari_mat34_from_transform(move), trial_size);
    return move;
}

/* How well given joints of the legs lie under those of the upper body: -1 to 1, or 0. */
static float given_uprightness(const mari_rig_options *options, mari_vec3 up)
{
    mari_vec3 sums[2] = {{0, 0, 0}, {0, 0, 0}};
    float counts[2] = {0, 0};
    for (int i = 0; i < options->joint_count; i++) {
        mari_bone bone = mari_bone_on_left(options->joints[i].bone);
        bool leg = bone >= MARI_BONE_LEFT_UPPER_LEG && bone <= MARI_BONE_LEFT_TOES;
        if (!leg && bone > MARI_BONE_LEFT_UPPER_ARM) continue;
        sums[leg] = mari_vec3_add(sums[leg], options->joints[i].position);
        counts[leg]++;
    }
    if (counts[0] == 0.0f || counts[1] == 0.0f) return 0.0f;
    mari_vec3 rise = mari_vec3_sub(mari_vec3_scale(sums[0], 1 / counts[0]),
                                   mari_vec3_scale(sums[1], 1 / counts[1]));
    return mari_vec3_dot(mari_vec3_normalize(rise, MARI_VEC3_ZERO), up);
}

/* How far the given joints are on their own sides, on average. */
static float given_sidedness(const mari_rig_options *options, mari_transform move)
{
    float sum = 0.0f, count = 0.0f;
    for (int i = 0; i < options->joint_count; i++) {
        int side = mari_bone_side(options->joints[i].bone);
        if (side == MARI_NONE) continue;
        sum += mari_side_sign(side) * mari_transform_point(move, options->joints[i].position).x;
        count++;
    }
    return count > 0.0f ? sum / count : 0.0f;
}

/* Of the height. A person is much taller than deep. */
static float depth_share(const mari_silhouette *view)
{
    float back = INFINITY, front = -INFINITY;
    for (int i = 0; i < 2 * view->size * view->rows; i++) {
        back = mari_min(back, view->back[i]);
        front = mari_max(front, view->front[i]);
    }
    return (front - back) / (view->cell * (float)view->rows);
}

static float likeness(const mari_silhouette *view)
{
    float legs = (float)mari_rig_count_leg_rows(view) / (float)view->rows;
    float score = 4.0f * mari_silhouette_symmetry(view, 0) -
                  2.0f * mari_clamp(depth_share(view) - 0.8f, 0.0f, 1.0f) +
                  4.0f * mari_min(legs, 0.25f);
    for (int side = 0; side < 2; side++) {
        mari_arm_trace arm;
        if (mari_rig_trace_arm(&arm, view, side))
            score += 0.4f + mari_min((float)(arm.tip - arm.armpit) / (float)view->rows, 0.3f);
    }
    return score;
}

/* The usual back and front of some rows, or zeros for rows with nothing in them. */
static mari_vec2 usual_depths(const mari_silhouette *view, int from, int to)
{
    float backs[trial_size], fronts[trial_size];
    int count = 0;
    for (int row = from; row <= to; row++) {
        float back = INFINITY, front = -INFINITY;
        for (int column = -view->size; column < view->size; column++) {
            mari_vec2 depths = mari_silhouette_depths(view, MARI_LEFT, column, row);
            back = mari_min(back, depths.x);
            front = mari_max(front, depths.y);
        }
        if (front < back) continue;
        backs[count] = back;
        fronts[count++] = front;
    }
    if (!count) return (mari_vec2){0.0f, 0.0f};
    return (mari_vec2){mari_median(backs, count), mari_median(fronts, count)};
}

/* How much further the feet stand out before the shins than behind them. */
static float toes_ahead(const mari_silhouette *view)
{
    mari_vec2 feet = usual_depths(view, 0, view->rows / 40),
              shins = usual_depths(view, view->rows / 11, view->rows / 5);
    return mari_max(feet.y - shins.y, 0.0f) - mari_max(shins.x - feet.x, 0.0f);
}

static float unit_scale(float height)
{
    if (height >= least_height && height <= most_height) return 1.0f;
    static const float units[] = {0.1f, 0.01f, 0.001f, 100.0f};
    for (int i = 0; i < MARI_COUNT_OF(units); i++) {
        if (height * units[i] >= 1.0f && height * units[i] <= 2.2f) return units[i];
    }
    return usual_height / height;
}

bool mari_rig_find_stance(mari_stance *stance, mari_silhouette *view,
                          const mari_rig_surface *surface, const mari_rig_options *options,
                          mari_error *error)
{
    mari_quat best = mari_quat_identity();
    float most = -INFINITY, height;
    for (int i = 0; i < MARI_COUNT_OF(axes); i++) {
        mari_vec3 up = axes[i].up, left = axes[i].left, other = mari_vec3_cross(up, left);
        float yaw = widest_yaw(surface, up, left);
        bool askew = fabsf(yaw) > least_yaw && fabsf(yaw) < 0.5f * MARI_PI - least_yaw;
        const mari_vec3 lefts[3] = {
            left, other,
            mari_vec3_add_scaled(mari_vec3_scale(left, mari_cosf(yaw)), other, mari_sinf(yaw))};
        for (int k = 0; k < (askew ? 3 : 2); k++) {
            mari_quat turn =
                mari_quat_inverse(mari_quat_from_axes(lefts[k], up, mari_vec3_cross(lefts[k], up)));
            mari_transform move = stand(&height, view, surface, turn);
            if (!(height > 0.0f)) continue;
            float score = likeness(view) + axes[i].bonus + 8.0f * given_uprightness(options, up) +
                          8.0f * mari_min(fabsf(given_sidedness(options, move)) / height, 0.1f) -
                          (k == 2 ? 0.03f : 0.0f);
            if (score <= most) continue;
            most = score;
            best = turn;
        }
    }
    mari_transform move = stand(&height, view, surface, best);
    if (!(height > 1e-9f && height < 1e9f) || !isfinite(most))
        return mari_fail(error, MARI_ERROR_NOT_HUMANOID,
                         "the mesh has a size of 0, so it cannot be a humanoid");

    float forwards = given_sidedness(options, move);
    if (fabsf(forwards) < least_toes * height) forwards = toes_ahead(view);
    stance->facing_is_guessed = fabsf(forwards) < least_toes * height;
    if (forwards < 0.0f && !stance->facing_is_guessed) {
        mari_transform about = {MARI_VEC3_ZERO, {0.0f, 1.0f, 0.0f, 0.0f}, {1.0f, 1.0f, 1.0f}};
        move = mari_transform_mul(about, move);
    }
    float scale = options->height > 0.0f ? options->height / height : unit_scale(height);
    stance->surface_from_model = (mari_transform){
        mari_vec3_scale(move.translation, scale), move.rotation, {scale, scale, scale}};
    return true;
}
