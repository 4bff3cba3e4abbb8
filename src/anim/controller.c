/* Playing curves on joints. */
#include "base/arena.h"
#include "math/geometry.h"
#include <assert.h>
#include <marionette/curve.h>

float mari_wrap_time(double time, float start, float end, mari_wrap wrap)
{
    double length = (double)end - start, past = time - start;
    if (!(length > 0.0) || isnan(time)) return start;
    if (wrap == MARI_WRAP_CLAMP || isinf(time)) return mari_clamp((float)time, start, end);
    double period = wrap == MARI_WRAP_PING_PONG ? 2.0 * length : length;
    past = fmod(past, period);
    if (past < 0.0) past += period;
    return mari_clamp((float)(start + (past > length ? period - past : past)), start, end);
}

mari_controller mari_controller_defaults(int joint, const mari_curve *translation,
                                         const mari_curve *rotation, const mari_curve *scale)
{
    const mari_curve *curves[] = {translation, rotation, scale};
    float start = INFINITY, end = -INFINITY;
    for (int i = 0; i < MARI_COUNT_OF(curves); i++) {
        if (!curves[i]) continue;
        start = mari_min(start, curves[i]->times[0]);
        end = mari_max(end, curves[i]->times[curves[i]->key_count - 1]);
    }
    if (start > end) start = end = 0.0f;
    return (mari_controller){joint,           translation, rotation, scale,
                             MARI_WRAP_CLAMP, start,       end,      .speed = 1.0f};
}

void mari_controllers_apply(mari_transform *local, const mari_controller *controllers, int count,
                            double time)
{
    for (int i = 0; i < count; i++) {
        const mari_controller *c = &controllers[i];
        assert(c->joint >= 0);
        float at = mari_wrap_time(c->phase + c->speed * time, c->start, c->end, c->wrap);
        mari_transform *joint = &local[c->joint];
        if (c->translation) joint->translation = mari_curve_sample_vec3(c->translation, at);
        if (c->rotation) joint->rotation = mari_curve_sample_rotation(c->rotation, at);
        if (c->scale) joint->scale = mari_curve_sample_vec3(c->scale, at);
    }
}
