/* The transform of a prim: the product of the operations that "xformOpOrder" lists. */
#include "formats/usd/scene.h"
#include "math/geometry.h"
#include <string.h>

static const char invert[] = "!invert!", reset[] = "!resetXformStack!", family[] = "xformOp:";

mari_vec3 mari_usd_vector_at(const double *numbers, double factor)
{
    return (mari_vec3){(float)(numbers[0] * factor), (float)(numbers[1] * factor),
                       (float)(numbers[2] * factor)};
}

mari_quat mari_usd_rotation_at(const double *numbers)
{
    return mari_quat_normalize(
        (mari_quat){(float)numbers[1], (float)numbers[2], (float)numbers[3], (float)numbers[0]});
}

/* USD multiplies row vectors, so its rows are our columns. */
mari_mat34 mari_usd_matrix_at(const mari_usd_scene *scene, const double *numbers)
{
    mari_mat34 matrix;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            matrix.m[row][column] =
                (float)(numbers[4 * column + row] * (column == 3 ? scene->metres_per_unit : 1.0));
        }
    }
    return matrix;
}

bool mari_usd_resets_transform(const mari_usd_scene *scene, int prim)
{
    mari_usd_data order = mari_usd_attribute(&scene->document, prim, "xformOpOrder");
    return !strcmp(mari_usd_text_or(order, ""), reset);
}

const char *mari_usd_operation_name(const char *entry)
{
    return strncmp(entry, invert, strlen(invert)) ? entry : entry + strlen(invert);
}

/* The two values around a time, and how far it is from the first to the second. */
typedef struct between {
    mari_usd_data from, to;
    double share;
} between;

static between sample(const mari_usd_document *document, int prim, const char *name,
                      const double *time)
{
    mari_usd_data keys = mari_usd_find(document, prim, name, "timeSamples");
    if (!time || !keys.sample_count) {
        mari_usd_data value = mari_usd_attribute(document, prim, name);
        return (between){value, value, 0.0};
    }
    int low = 0, high = keys.sample_count - 1;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        *(keys.samples[middle].time <= *time ? &low : &high) = middle;
    }
    const mari_usd_sample *from = &keys.samples[low], *to = &keys.samples[high];
    double share = *time <= from->time ? 0.0
                   : *time >= to->time ? 1.0
                                       : (*time - from->time) / (to->time - from->time);
    return (between){from->data, to->data, share};
}

/* `axes` is what follows "translate", "scale" or "rotate": all three, or those that it spells. */
static bool apply_by_axis(mari_transform *step, const mari_usd_scene *scene, char kind,
                          const char *axes, const double *numbers, int count)
{
    size_t length = strspn(axes, "XYZ");
    if ((axes[length] && axes[length] != ':') || count != (length == 1 ? 1 : 3)) return false;
    double values[3];
    for (int axis = 0; axis < 3; axis++)
        values[axis] = count == 3              ? numbers[axis]
                       : axes[0] - 'X' == axis ? numbers[0]
                                               : kind == 's';
    if (kind == 't') step->translation = mari_usd_vector_at(values, scene->metres_per_unit);
    if (kind == 's') step->scale = mari_usd_vector_at(values, 1.0);
    for (size_t i = 0; kind == 'r' && i < length; i++) {
        int axis = axes[i] - 'X';
        step->rotation =
            mari_quat_mul(mari_quat_from_axis_angle(mari_mat34_column(mari_mat34_identity(), axis),
                                                    (float)values[axis] * MARI_RADIANS_PER_DEGREE),
                          step->rotation);
    }
    return true;
}

static bool operation_matrix(mari_mat34 *matrix, const mari_usd_scene *scene, const char *kind,
                             between value)
{
    static const char *const by_axis[] = {"translate", "scale", "rotate"};
    double numbers[16] = {0.0};
    int count = value.from.number_count;
    if (count != value.to.number_count || count > 16 || value.from.unreal || value.to.unreal)
        return false;
    for (int i = 0; i < count; i++)
        numbers[i] =
            value.from.numbers[i] * (1.0 - value.share) + value.to.numbers[i] * value.share;
    if (count == 16) {
        *matrix = mari_usd_matrix_at(scene, numbers);
        return true;
    }
    mari_transform step = mari_transform_identity();
    bool known = count == 4;
    if (known) {
        step.rotation = mari_quat_slerp(mari_usd_rotation_at(value.from.numbers),
                                        mari_usd_rotation_at(value.to.numbers), (float)value.share);
    }
    for (int i = 0; !known && i < MARI_COUNT_OF(by_axis); i++) {
        size_t length = strlen(by_axis[i]);
        known = !strncmp(kind, by_axis[i], length) &&
                apply_by_axis(&step, scene, *kind, kind + length, numbers, count);
    }
    *matrix = mari_mat34_from_transform(step);
    return known;
}

bool mari_usd_local_transform(mari_transform *local, const mari_usd_scene *scene, int prim,
                              const double *time)
{
    enum { most_operations = 64 };
    mari_usd_data order = mari_usd_attribute(&scene->document, prim, "xformOpOrder");
    if (order.text_count > most_operations) return mari_usd_refuse(scene, prim, "xformOpOrder");
    mari_mat34 product = mari_mat34_identity();
    for (int i = 0; i < order.text_count; i++) {
        const char *name = mari_usd_operation_name(order.texts[i]);
        between value = sample(&scene->document, prim, name, time);
        if (!value.from.present) continue;
        mari_mat34 step;
        if (strncmp(name, family, strlen(family)) != 0 ||
            !operation_matrix(&step, scene, name + strlen(family), value))
            return mari_usd_refuse(scene, prim, name);
        product = mari_mat34_mul(product, name == order.texts[i] ? step : mari_mat34_inverse(step));
    }
    *local = mari_transform_from_mat34(product);
    if (scene->nodes[scene->document.prims[prim].parent].joint == MARI_NONE ||
        mari_usd_resets_transform(scene, prim)) {
        local->translation = mari_quat_rotate(scene->model_from_file, local->translation);
        local->rotation = mari_quat_mul(scene->model_from_file, local->rotation);
    }
    return mari_transform_is_finite(*local) || mari_usd_refuse(scene, prim, "xformOpOrder");
}
