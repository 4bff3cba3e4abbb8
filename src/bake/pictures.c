/* The colour textures of a bake: each image that shows, at a size of two powers of two, packed
 * into the layers of one array texture. */
#include "bake/blocks.h"

#include "asset/image_use.h"
#include "base/sort.h"
#include "base/text.h"
#include "math/geometry.h"
#include <string.h>

enum { least_side = 4 };

/* How much sharpness is worth, by what an image is for. */
enum { worth_of_detail = 1, worth_of_color = 8, worth_of_face = 32 };

typedef struct block {
    int layer, x, y, width, height;
} block;

typedef struct source_image {
    int number; /* in the avatar */
    int worth;  /* 0 when nothing shows it */
    mari_pixel_kind resampling;
    int width, height;  /* in its file; 1 once it has proved to be of one colour */
    mari_pixels pixels; /* at the size of `place`, once it is decoded */
    mari_arena arena;   /* holds `pixels`; its own, since images are decoded side by side */
    mari_error failure;
    block place;
    mari_reach reach; /* these two are for block textures */
    mari_trim trim;
} source_image;

typedef struct atlas {
    mari_baker *baker;
    source_image *images;  /* by the avatar's number */
    int *first_alike;      /* for each image, the first with the same bytes */
    source_image **packed; /* those that show */
    int packed_count;
    block *spare; /* scratch memory for packing */
    int cap;      /* the longest side allowed */
    /* For each thread that may decode at once, room for the largest image. It serves again and
     * again, since fresh memory costs as much time as decoding into it. */
    int decoder_count;
    size_t largest_bytes;
    struct decoder {
        mari_arena arena;
        uint8_t *rgba;
    } * decoders;
} atlas;

/* ---- Which images show ---- */

static source_image *image_of(const atlas *plan, int texture)
{
    return &plan->images[plan->first_alike[plan->baker->avatar->textures[texture].image]];
}

static void note_material(atlas *plan, int number, bool on_face)
{
    const mari_bake_material *material = &plan->baker->bake->materials[number];
    for (mari_texture_slot slot = 0; slot < MARI_SLOT_COUNT; slot++) {
        if (!mari_bake_slot_shows(material, slot)) continue;
        int texture = material->surface.slots[slot].texture;
        source_image *image = image_of(plan, texture);
        int worth = slot != MARI_SLOT_BASE ? worth_of_detail
                    : on_face              ? worth_of_face
                                           : worth_of_color;
        if (worth <= image->worth) continue;
        image->worth = worth;
        bool sharp = plan->baker->avatar->textures[texture].mag_filter == MARI_FILTER_NEAREST;
        image->resampling = mari_slot_pixel_kind(slot, sharp);
    }
}

static void find_shown_images(atlas *plan)
{
    const mari_avatar *avatar = plan->baker->avatar;
    for (int i = 0; i < avatar->image_count; i++) {
        int first = 0;
        while (first < i && !mari_bytes_same(avatar->images[first].file, avatar->images[i].file))
            first++;
        plan->first_alike[i] = first;
        plan->images[i] = (source_image){.number = i, .arena = mari_arena_begin(NULL, SIZE_MAX)};
    }
    for (int i = 0; i < avatar->mesh_count; i++) {
        const mari_mesh *mesh = &avatar->meshes[i];
        for (int part = 0; mari_baker_shows(mesh) && part < mesh->part_count; part++) {
            note_material(plan, mesh->parts[part].material, mesh->morph_count > 0);
        }
    }
}

/* ---- Sizes ---- */

/* A side a little above a power of two goes down to it, and any other goes up. */
static int power_of_two_near(int side)
{
    int power = 1;
    while (power + power / 4 < side) power *= 2;
    return power;
}

static void halve(block *place)
{
    place->width = mari_max_int(place->width / 2, 1);
    place->height = mari_max_int(place->height / 2, 1);
}

static mari_bytes file_of(const source_image *image, const atlas *plan)
{
    return plan->baker->avatar->images[image->number].file;
}

/* The threads that decode share half of the avatar's memory limit. */
static bool measure_images(atlas *plan)
{
    mari_baker *baker = plan->baker;
    if (!mari_avatar_check_decoding(baker->avatar, baker->error)) return false;
    plan->largest_bytes = 1;
    for (int i = 0; i < baker->avatar->image_count; i++) {
        source_image *image = &plan->images[i];
        if (!image->worth || !mari_image_measure(&image->width, &image->height,
                                                 file_of(image, plan), &image->failure))
            continue;
        size_t size = mari_image_decoded_bytes(&baker->avatar->images[i]);
        if (size > plan->largest_bytes) plan->largest_bytes = size;
    }
    size_t room = baker->avatar->arena.budget / 2 / plan->largest_bytes;
    int count =
        room < (size_t)baker->workers->count ? mari_max_int((int)room, 1) : baker->workers->count;
    plan->decoders = MARI_NEW(&baker->scratch, struct decoder, count);
    if (!mari_baker_check(baker)) return false;
    plan->decoder_count = count;
    for (int i = 0; i < count; i++) plan->decoders[i].arena = mari_arena_begin(NULL, SIZE_MAX);
    return true;
}

/* Gives each image that shows, and is not known to be damaged, its full size. */
static bool list_images(atlas *plan)
{
    const mari_baker *baker = plan->baker;
    plan->packed_count = 0;
    for (int i = 0; i < baker->avatar->image_count; i++) {
        source_image *image = &plan->images[i];
        if (image->failure.code == MARI_ERROR_MEMORY) {
            return mari_fail(baker->error, MARI_ERROR_MEMORY, "%s", image->failure.message);
        }
        if (image->worth > 0 && image->failure.code != MARI_OK) {
            mari_warn(&baker->options.observer, "image %d is left out of the bake: %s", i,
                      image->failure.message);
            image->worth = 0;
        }
        if (image->worth == 0) continue;
        plan->packed[plan->packed_count++] = image;
        block *place = &image->place;
        place->width = power_of_two_near(mari_max_int(image->width, least_side));
        place->height = power_of_two_near(mari_max_int(image->height, least_side));
        while (place->width > plan->cap || place->height > plan->cap) halve(place);
    }
    return true;
}

/* ---- Packing ---- */

static int compare_sizes(const void *left, const void *right)
{
    const source_image *a = *(source_image *const *)left, *b = *(source_image *const *)right;
    if (a->place.height != b->place.height) return b->place.height - a->place.height;
    if (a->place.width != b->place.width) return b->place.width - a->place.width;
    return a->number - b->number;
}

/* The smallest spare block that holds the size, or MARI_NONE. */
static int best_block(const block *spare, int count, block size)
{
    int best = MARI_NONE;
    for (int i = 0; i < count; i++) {
        if (spare[i].width < size.width || spare[i].height < size.height) continue;
        if (best == MARI_NONE ||
            spare[i].width * spare[i].height < spare[best].width * spare[best].height) {
            best = i;
        }
    }
    return best;
}

/* Blocks are only ever halved, which leaves each image at a multiple of its own size. */
static void pack(atlas *plan)
{
    mari_bake *bake = plan->baker->bake;
    mari_sort(plan->packed, (size_t)plan->packed_count, sizeof(source_image *), compare_sizes);
    bake->layer_side = 1;
    while (bake->layer_side * bake->layer_side < (plan->packed_count - 1) / MARI_BAKE_MAX_PAGES + 1)
        bake->layer_side *= 2; /* so that there is room for a pixel each */
    for (int i = 0; i < plan->packed_count; i++) {
        block size = plan->packed[i]->place;
        bake->layer_side = mari_max_int(bake->layer_side, mari_max_int(size.width, size.height));
    }
    int spare_count = bake->layer_count = 1;
    plan->spare[0] = (block){0, 0, 0, bake->layer_side, bake->layer_side};
    for (int i = 0; i < plan->packed_count; i++) {
        block *place = &plan->packed[i]->place;
        int best = best_block(plan->spare, spare_count, *place);
        block taken = {bake->layer_count, 0, 0, bake->layer_side, bake->layer_side};
        if (best == MARI_NONE) {
            bake->layer_count++;
        } else {
            taken = plan->spare[best];
            plan->spare[best] = plan->spare[--spare_count];
        }
        while (taken.height > place->height) {
            taken.height /= 2;
            plan->spare[spare_count] = taken;
            plan->spare[spare_count++].y += taken.height;
        }
        while (taken.width > place->width) {
            taken.width /= 2;
            plan->spare[spare_count] = taken;
            plan->spare[spare_count++].x += taken.width;
        }
        *place = taken;
    }
}

/* Halves the image with the most pixels for its worth. False when none can shrink. */
static bool shrink_one(atlas *plan)
{
    source_image *chosen = NULL;
    int most = 0;
    for (int i = 0; i < plan->packed_count; i++) {
        source_image *image = plan->packed[i];
        int pixels = image->place.width * image->place.height;
        int cost = pixels * (worth_of_face / image->worth);
        if (pixels == 1 || cost <= most) continue;
        most = cost;
        chosen = image;
    }
    if (chosen) halve(&chosen->place);
    return chosen != NULL;
}

static void pack_within_budget(atlas *plan)
{
    const mari_bake *bake = plan->baker->bake;
    size_t budget = plan->baker->options.texture_budget;
    do {
        pack(plan);
    } while ((bake->layer_count > MARI_BAKE_MAX_PAGES ||
              (budget && mari_bake_layer_bytes(bake->layer_count, bake->layer_side) > budget)) &&
             shrink_one(plan));
}

/* ---- Decoding ---- */

static bool is_flat(const mari_pixels *pixels)
{
    size_t size = (size_t)pixels->width * (size_t)pixels->height * 4;
    return memcmp(pixels->rgba, pixels->rgba + 4, size - 4) == 0;
}

static bool is_ready(const source_image *image)
{
    return image->pixels.rgba && image->pixels.width == image->place.width &&
           image->pixels.height == image->place.height;
}

/* Gives the image its pixels at the planned size. One of a single colour takes that colour. */
static bool decode(source_image *image, const atlas *plan, struct decoder *decoder)
{
    mari_pixels whole = {image->width, image->height, NULL};
    uint8_t color[4];
    if (image->pixels.rgba && image->width == 1 && image->height == 1) {
        whole.rgba = memcpy(color, image->pixels.rgba, sizeof color);
    } else {
        if (!decoder->rgba) decoder->rgba = MARI_NEW(&decoder->arena, uint8_t, plan->largest_bytes);
        whole.rgba = decoder->rgba;
        if (!whole.rgba) return mari_arena_fail(&decoder->arena, &image->failure);
        if (!mari_image_decode_into(&whole, file_of(image, plan), &image->failure)) return false;
    }
    mari_pixels size = {image->place.width, image->place.height, NULL};
    if (image->width * (int64_t)image->height > 1 && is_flat(&whole))
        size.width = size.height = whole.width = whole.height = image->width = image->height = 1;
    mari_arena_release(&image->arena);
    image->pixels = size;
    image->pixels.rgba = MARI_NEW(&image->arena, uint8_t, 4 * size.width * size.height);
    if (!image->pixels.rgba) return mari_arena_fail(&image->arena, &image->failure);
    mari_resample(image->pixels, size.width, &whole, image->resampling);
    return true;
}

static void decode_image(void *context, int index, int worker)
{
    const atlas *plan = context;
    if (!is_ready(plan->packed[index])) decode(plan->packed[index], plan, &plan->decoders[worker]);
}

/* The sizes are first planned from the files' headers. An image that then proves flat or damaged
 * leaves room, so the plan is made again, and only what it enlarges is decoded twice. */
static bool decode_images(atlas *plan)
{
    bool done = measure_images(plan);
    while (done && (done = list_images(plan))) {
        pack_within_budget(plan);
        int ready = 0;
        while (ready < plan->packed_count && is_ready(plan->packed[ready])) ready++;
        if (ready == plan->packed_count) break;
        mari_workers_for_at_most(plan->baker->workers, plan->decoder_count, plan->packed_count,
                                 decode_image, plan);
    }
    for (int i = 0; i < plan->decoder_count; i++) mari_arena_release(&plan->decoders[i].arena);
    return done;
}

/* ---- Block textures ---- */

static void find_reach(atlas *plan)
{
    const mari_baker *baker = plan->baker;
    for (int i = 0; i < plan->packed_count; i++)
        plan->packed[i]->reach = mari_reach_begin(plan->packed[i]->width, plan->packed[i]->height);
    for (int i = 0; i < baker->avatar->mesh_count; i++) {
        const mari_mesh *mesh = &baker->avatar->meshes[i];
        for (int part = 0; mari_baker_shows(mesh) && part < mesh->part_count; part++) {
            const mari_bake_material *material =
                &baker->bake->materials[mesh->parts[part].material];
            for (mari_texture_slot slot = 0; slot < MARI_SLOT_COUNT; slot++) {
                if (!mari_bake_slot_shows(material, slot)) continue;
                source_image *image = image_of(plan, material->surface.slots[slot].texture);
                mari_reach_add(&image->reach, baker, mesh, &mesh->parts[part], slot);
            }
        }
    }
}

static void trim_image(void *context, int index, int worker)
{
    (void)worker;
    const atlas *plan = context;
    source_image *image = plan->packed[index];
    image->trim = mari_trim_plan(&image->pixels, &image->reach, plan->cap);
    image->place.width = image->trim.axes[0].size;
    image->place.height = image->trim.axes[1].size;
}

/* Packs the images again at their trimmed sizes, and goes back if blocks would not help. */
static void plan_blocks(atlas *plan)
{
    mari_bake *bake = plan->baker->bake;
    size_t plain_bytes = mari_bake_layer_bytes(bake->layer_count, bake->layer_side);
    find_reach(plan);
    mari_workers_for(plan->baker->workers, plan->packed_count, trim_image, plan);
    pack(plan);
    bool fits = bake->layer_count <= MARI_BAKE_MAX_BLOCK_LAYERS;
    bake->block_textures =
        fits && mari_bake_block_bytes(bake->layer_count, bake->layer_side) < plain_bytes;
    if (bake->block_textures) return;
    mari_warn(&plan->baker->options.observer, "the textures are not block-compressed, since %s",
              fits ? "they are small, and would take no less memory"
                   : "they would need more layers than GPUs guarantee; lower the option "
                     "'texture-budget'");
    for (int i = 0; i < plan->packed_count; i++) {
        source_image *image = plan->packed[i];
        image->place = (block){.width = image->pixels.width, .height = image->pixels.height};
    }
    pack(plan);
}

/* ---- The result ---- */

static void paint_image(void *context, int index, int worker)
{
    (void)worker;
    const atlas *plan = context;
    source_image *image = plan->packed[index];
    block place = image->place;
    mari_pixels layer = mari_bake_layer(plan->baker->bake, place.layer);
    uint8_t *corner = layer.rgba + ((size_t)place.y * (size_t)layer.width + (size_t)place.x) * 4;
    if (plan->baker->bake->block_textures) {
        mari_trim_cut(&image->pixels, &image->trim);
        if (image->trim.sharp) image->resampling = MARI_RESAMPLE_PIXEL_ART;
    }
    mari_resample((mari_pixels){place.width, place.height, corner}, layer.width, &image->pixels,
                  image->resampling);
    mari_arena_release(&image->arena);
}

static mari_bake_picture picture_of(const atlas *plan, int texture)
{
    const source_image *image = image_of(plan, texture);
    const mari_texture *sampler = &plan->baker->avatar->textures[texture];
    block place = image->place;
    bool trimmed = plan->baker->bake->block_textures;
    const mari_trim_axis *axes = image->trim.axes;
    return (mari_bake_picture){
        place.layer,
        place.x,
        place.y,
        place.width,
        place.height,
        trimmed && axes[0].clamps ? MARI_TEXTURE_CLAMP : mari_known_wrap(sampler->wrap_u),
        trimmed && axes[1].clamps ? MARI_TEXTURE_CLAMP : mari_known_wrap(sampler->wrap_v),
        sampler->mag_filter == MARI_FILTER_NEAREST};
}

/* Turns a slot's texture into a picture. `known` holds each texture's picture plus one. */
static void point_at_picture(mari_texture_use *use, const atlas *plan, int *known)
{
    mari_bake *bake = plan->baker->bake;
    const source_image *image = image_of(plan, use->texture);
    if (image->worth > 0 && !known[use->texture]) {
        bake->pictures[bake->picture_count++] = picture_of(plan, use->texture);
        known[use->texture] = bake->picture_count;
    }
    if (image->worth > 0 && bake->block_textures) mari_trim_move_uvs(use, &image->trim);
    use->texture = known[use->texture] - 1;
}

static bool fill_layers(atlas *plan)
{
    mari_baker *baker = plan->baker;
    mari_bake *bake = baker->bake;
    size_t side = (size_t)bake->layer_side;
    bake->layers = mari_arena_alloc(&bake->arena, (size_t)bake->layer_count, side * side * 4);
    bake->pictures = MARI_NEW(&bake->arena, mari_bake_picture, baker->avatar->texture_count);
    int *known = MARI_NEW(&baker->scratch, int, baker->avatar->texture_count);
    if (!mari_baker_check(baker)) return false;
    mari_workers_for(baker->workers, plan->packed_count, paint_image, plan);
    for (int i = 0; i < bake->material_count; i++) {
        mari_bake_material *material = &bake->materials[i];
        for (mari_texture_slot slot = 0; slot < MARI_SLOT_COUNT; slot++) {
            if (mari_bake_slot_shows(material, slot))
                point_at_picture(&material->surface.slots[slot], plan, known);
            else
                material->surface.slots[slot].texture = MARI_NONE;
        }
    }
    return true;
}

bool mari_baker_add_pictures(mari_baker *baker)
{
    enum { most_halvings = 22 }; /* from a whole layer to one pixel */
    int count = baker->avatar->image_count;
    atlas plan = {.baker = baker,
                  .images = MARI_NEW(&baker->scratch, source_image, count),
                  .first_alike = MARI_NEW(&baker->scratch, int, count),
                  .packed = MARI_NEW(&baker->scratch, source_image *, count),
                  .spare = MARI_NEW(&baker->scratch, block, (size_t)count * most_halvings + 1),
                  .cap = MARI_BAKE_PAGE_SIDE};
    if (!mari_baker_check(baker) ||
        !mari_progress(&baker->options.observer, "packing textures", 0.0f, baker->error)) {
        return false;
    }
    while (plan.cap > baker->options.texture_size) plan.cap /= 2;
    find_shown_images(&plan);
    bool done = decode_images(&plan);
    if (done && baker->options.block_textures) plan_blocks(&plan);
    done = done && fill_layers(&plan) &&
           (!baker->bake->block_textures || mari_baker_add_blocks(baker));
    for (int i = 0; i < count; i++) mari_arena_release(&plan.images[i].arena);
    return done;
}
