/* A small rasteriser, and the colours of what it draws. */
#include "bake/far/far.h"

#include "asset/bake_decode.h"

/* A swatch's texel is the mean of this many of its picture's, each way. */
enum { swatch_side = 128, swatch_taps = 2 };

/* Faces overlap by this share of their size, so that rounding opens no crack between them. */
static const float overlap = 1e-5f;

/* Twice the pixels of the smallest face that is drawn. */
static const float least_area = 1e-4f;

/* ---- Colours ---- */

static void fill_swatch(const mari_far_swatch *swatch, const mari_bake *bake,
                        const mari_bake_picture *picture)
{
    const uint8_t *layer = mari_bake_layer(bake, picture->layer).rgba;
    int columns = swatch_taps * swatch->width, rows = swatch_taps * swatch->height;
    uint8_t *out = swatch->rgba;
    for (int row = 0; row < rows; row += swatch_taps) {
        for (int column = 0; column < columns; column += swatch_taps) {
            int sums[4] = {0};
            for (int tap = 0; tap < swatch_taps * swatch_taps; tap++) {
                int x = picture->x + (column + tap % swatch_taps) * picture->width / columns;
                int y = picture->y + (row + tap / swatch_taps) * picture->height / rows;
                for (int i = 0; i < 4; i++) sums[i] += layer[(y * bake->layer_side + x) * 4 + i];
            }
            for (int i = 0; i < 4; i++) *out++ = (uint8_t)(sums[i] / (swatch_taps * swatch_taps));
        }
    }
}

static void add_swatch(mari_far *far, int number)
{
    if (number == MARI_NONE || far->swatches[number].rgba) return;
    const mari_bake_picture *picture = &far->baker->bake->pictures[number];
    mari_far_swatch *swatch = &far->swatches[number];
    *swatch = (mari_far_swatch){mari_min_int(picture->width, swatch_side),
                                mari_min_int(picture->height, swatch_side), picture->wrap_u,
                                picture->wrap_v, NULL};
    swatch->rgba = MARI_NEW(&far->baker->scratch, uint8_t, 4 * swatch->width * swatch->height);
    if (swatch->rgba) fill_swatch(swatch, far->baker->bake, picture);
}

bool mari_far_add_swatches(mari_far *far)
{
    const mari_bake *bake = far->baker->bake;
    far->swatches = MARI_NEW(&far->baker->scratch, mari_far_swatch, bake->picture_count);
    for (int i = 0; far->swatches && i < bake->material_count; i++) {
        const mari_material *material = &bake->materials[i].surface;
        add_swatch(far, material->slots[MARI_SLOT_BASE].texture);
        if (!mari_color_is_black(material->emission))
            add_swatch(far, material->slots[MARI_SLOT_EMISSION].texture);
    }
    return mari_baker_check(far->baker);
}

/* `side` is a power of two. */
static int wrap_texel(float uv, int side, int wrap)
{
    enum { most = 1 << 22 }; /* a multiple of every period, which makes the number positive */
    float place = uv * (float)side;
    if (wrap == MARI_TEXTURE_CLAMP) return (int)mari_clamp(place, 0.0f, (float)side - 1.0f);
    int texel = (int)mari_clamp(place + most, 0.0f, 2.0f * most);
    return (wrap == MARI_TEXTURE_MIRROR && (texel & side) ? ~texel : texel) & (side - 1);
}

static const uint8_t *swatch_texel(const mari_far *far, const mari_texture_use *use, mari_vec2 uv)
{
    static const uint8_t white[] = {255, 255, 255, 255};
    if (use->texture == MARI_NONE) return white;
    const mari_far_swatch *swatch = &far->swatches[use->texture];
    int x = wrap_texel(uv.x, swatch->width, swatch->wrap_u);
    return &swatch
                ->rgba[(wrap_texel(uv.y, swatch->height, swatch->wrap_v) * swatch->width + x) * 4];
}

static const uint8_t *base_texel(const mari_far *far, const mari_far_face *face,
                                 const mari_material *material, const mari_far_hit *hit)
{
    mari_vec2 uv = {0.0f, 0.0f};
    for (int k = 0; k < 3; k++) {
        uv.x += mari_far_share(hit, k) * far->looks[face->looks[k]].base_uv.x;
        uv.y += mari_far_share(hit, k) * far->looks[face->looks[k]].base_uv.y;
    }
    return swatch_texel(far, &material->slots[MARI_SLOT_BASE], uv);
}

static mari_vec4 add_share(mari_vec4 sum, mari_vec4 v, float share)
{
    return (mari_vec4){sum.x + share * v.x, sum.y + share * v.y, sum.z + share * v.z,
                       sum.w + share * v.w};
}

static mari_far_look mix_looks(const mari_far *far, const mari_far_face *face,
                               const mari_far_hit *hit)
{
    mari_far_look mixed = {.material = mari_far_material(far, face)};
    for (int k = 0; k < 3; k++) {
        const mari_far_look *look = &far->looks[face->looks[k]];
        mixed.uvs = add_share(mixed.uvs, look->uvs, mari_far_share(hit, k));
        mixed.color = add_share(mixed.color, look->color, mari_far_share(hit, k));
    }
    return mixed;
}

static mari_vec2 uv_for(const mari_texture_use *use, const mari_far_look *look)
{
    return use->uv_set ? (mari_vec2){look->uvs.z, look->uvs.w}
                       : (mari_vec2){look->uvs.x, look->uvs.y};
}

mari_far_look mari_far_look_at(const mari_far *far, const mari_far_face *face,
                               const mari_far_hit *hit)
{
    mari_far_look look = mix_looks(far, face, hit);
    const mari_texture_use *use = &mari_far_surface(far, face)->slots[MARI_SLOT_BASE];
    look.base_uv = mari_texture_use_uv(use, uv_for(use, &look));
    return look;
}

/* Squares stand in for the curve of sRGB. */
static mari_vec3 light_of(const uint8_t *texel, mari_vec3 factor)
{
    mari_vec3 color = mari_vec3_scale((mari_vec3){texel[0], texel[1], texel[2]}, 1.0f / 255.0f);
    return mari_vec3_mul(mari_vec3_mul(color, color), factor);
}

static mari_vec4 color_of(const mari_far *far, const mari_far_look *look, const uint8_t *texel)
{
    const mari_bake *bake = far->baker->bake;
    const mari_material *material = &bake->materials[look->material].surface;
    mari_vec3 light = light_of(texel, mari_vec4_xyz(material->base_color));
    float alpha = (float)texel[3] / 255.0f * material->base_color.w;
    if (material->shading != MARI_SHADING_MTOON) {
        light = mari_vec3_mul(light, mari_vec4_xyz(look->color));
        alpha *= look->color.w;
    }
    if (!mari_color_is_black(material->emission)) {
        const mari_texture_use *use = &material->slots[MARI_SLOT_EMISSION];
        const uint8_t *glow = swatch_texel(far, use, mari_texture_use_uv(use, uv_for(use, look)));
        light = mari_vec3_add(light, light_of(glow, material->emission));
    }
    return (mari_vec4){sqrtf(mari_clamp(light.x, 0.0f, 1.0f)),
                       sqrtf(mari_clamp(light.y, 0.0f, 1.0f)),
                       sqrtf(mari_clamp(light.z, 0.0f, 1.0f)), alpha};
}

mari_vec4 mari_far_color(const mari_far *far, const mari_far_face *face, const mari_far_hit *hit)
{
    const mari_material *material = mari_far_surface(far, face);
    const uint8_t *texel = base_texel(far, face, material, hit);
    if (material->shading == MARI_SHADING_MTOON && mari_color_is_black(material->emission))
        return color_of(far, &far->looks[face->looks[0]],
                        texel); /* which needs only the material */
    mari_far_look look = mix_looks(far, face, hit);
    return color_of(far, &look, texel);
}

mari_vec4 mari_far_texel(const mari_far *far, const mari_far_look *look)
{
    const mari_bake *bake = far->baker->bake;
    const mari_texture_use *use = &bake->materials[look->material].surface.slots[MARI_SLOT_BASE];
    return color_of(far, look, mari_bake_texel(bake, use, uv_for(use, look)));
}

void mari_far_centre_on_texel(mari_far_look *look, const mari_far *far)
{
    const mari_bake *bake = far->baker->bake;
    const mari_texture_use *use = &bake->materials[look->material].surface.slots[MARI_SLOT_BASE];
    if (use->texture == MARI_NONE) return;
    const mari_bake_picture *picture = &bake->pictures[use->texture];
    mari_vec2 size = {(float)picture->width, (float)picture->height};
    mari_vec2 at = mari_texture_use_uv(use, uv_for(use, look));
    mari_vec2 step = {(floorf(at.x * size.x) + 0.5f) / size.x - at.x,
                      (floorf(at.y * size.y) + 0.5f) / size.y - at.y};

    /* The step is taken back through the texture's transform. */
    mari_texture_use linear = *use;
    linear.offset = (mari_vec2){0.0f, 0.0f};
    mari_vec2 u = mari_texture_use_uv(&linear, (mari_vec2){1.0f, 0.0f});
    mari_vec2 v = mari_texture_use_uv(&linear, (mari_vec2){0.0f, 1.0f});
    float determinant = u.x * v.y - u.y * v.x;
    mari_vec2 back = {(step.x * v.y - step.y * v.x) / determinant,
                      (u.x * step.y - u.y * step.x) / determinant};
    if (!isfinite(back.x) || !isfinite(back.y)) return;
    *(use->uv_set ? &look->uvs.z : &look->uvs.x) += back.x;
    *(use->uv_set ? &look->uvs.w : &look->uvs.y) += back.y;
}

/* ---- Faces ---- */

/* A blended surface covers its alpha's share of the pixels, in a fixed pattern. */
static bool is_hole(const mari_far *far, const mari_far_face *face, mari_far_hit at, int x, int y)
{
    const mari_far_hit *hit = &at;
    const mari_material *material = mari_far_surface(far, face);
    float alpha = (float)base_texel(far, face, material, hit)[3] / 255.0f * material->base_color.w;
    if (material->shading != MARI_SHADING_MTOON) alpha *= mix_looks(far, face, hit).color.w;
    if (material->alpha_mode == MARI_ALPHA_MASK) return alpha < material->alpha_cutoff;
    return alpha < ((float)((3 * x + 5 * y) % 8) + 0.5f) / 8.0f;
}

/* True for a hole that the fine level may have too. */
static bool count_hole(mari_far_holes *holes, bool hole, float depth, float goal_depth)
{
    if (!hole || goal_depth < depth - MARI_FAR_GAP) return hole; /* or something hides it */
    bool right = goal_depth > depth + MARI_FAR_GAP;
    holes->right += right;
    holes->wrong += !right;
    return right;
}

/* The first pixel whose centre lies past `place`, within 0 to `side`. */
static int pixel_after(float place, int side)
{
    return (int)mari_clamp(place + 0.5f, 0.0f, (float)side);
}

/* A corner's share of the pixel at `x` in a row is `start + slope * x`. Narrows the row's range to
 * where that is not negative. */
static void narrow(mari_vec2 *range, float start, float slope, float inverse_slope)
{
    float crossing = -(start + overlap) * inverse_slope;
    if (slope > 0.0f) range->x = mari_max(crossing, range->x);
    if (slope < 0.0f) range->y = mari_min(crossing, range->y);
}

static void draw_face(mari_far_hit *hits, mari_far_holes *holes, const mari_far *far,
                      const mari_far_view *view, const mari_far_face *face, int number)
{
    mari_vec3 a = far->projected[face->points[0]], b = far->projected[face->points[1]];
    mari_vec3 c = far->projected[face->points[2]];
    mari_vec3 low = mari_vec3_min(a, mari_vec3_min(b, c));
    mari_vec3 high = mari_vec3_max(a, mari_vec3_max(b, c));
    int bottom = pixel_after(low.y, view->height), top = pixel_after(high.y, view->height);
    mari_vec3 ab = mari_vec3_sub(b, a), ac = mari_vec3_sub(c, a);
    float area = ab.x * ac.y - ab.y * ac.x;
    if (bottom == top || !((face->double_sided ? fabsf(area) : area) > least_area)) return;
    mari_vec2 for_b = {ac.y / area, -ac.x / area}, for_c = {-ab.y / area, ab.x / area};
    mari_vec3 slopes = {-for_b.x - for_c.x, for_b.x, for_c.x};
    mari_vec3 inverses = {1.0f / slopes.x, 1.0f / slopes.y, 1.0f / slopes.z};
    for (int y = bottom; y < top; y++) {
        float rise = (float)y + 0.5f - a.y, s0 = for_b.y * rise, t0 = for_c.y * rise;
        mari_vec2 range = {low.x - a.x, high.x - a.x};
        narrow(&range, 1.0f - s0 - t0, slopes.x, inverses.x);
        narrow(&range, s0, slopes.y, inverses.y);
        narrow(&range, t0, slopes.z, inverses.z);
        int end = pixel_after(a.x + range.y, view->width);
        for (int x = pixel_after(a.x + range.x, view->width); x < end; x++) {
            float run = (float)x + 0.5f - a.x, s = s0 + slopes.y * run, t = t0 + slopes.z * run;
            mari_far_hit hit = {a.z + s * ab.z + t * ac.z, number, {s, t}};
            int pixel = y * view->width + x;
            bool nearest = hit.depth < hits[pixel].depth;
            if (face->holed && (nearest || holes)) {
                bool hole = is_hole(far, face, hit, x, y);
                if (holes)
                    hole = count_hole(&holes[number], hole, hit.depth, view->goal[pixel].depth);
                if (hole) continue;
            }
            if (nearest) hits[pixel] = hit;
        }
    }
}

void mari_far_draw(mari_far_hit *hits, mari_far_holes *holes, const mari_far *far,
                   const mari_far_view *view, const mari_far_mesh *mesh)
{
    for (int i = 0; i < view->width * view->height; i++)
        hits[i] = (mari_far_hit){.depth = INFINITY, .face = MARI_NONE};
    for (int i = 0; i < mesh->point_count; i++)
        far->projected[mesh->points[i]] =
            mari_far_project(view, far->moved[mesh->points[i]][view->pose]);
    for (int i = 0; i < mesh->face_count; i++)
        draw_face(hits, holes, far, view, &mesh->faces[i], i);
}
