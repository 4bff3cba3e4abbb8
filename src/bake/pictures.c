/* The colour textures of a bake: each image that shows, at a size of two powers of two, packed
 * into the layers of one array texture. */
#include "bake/baker.h"

#include "asset/image_use.h"
#include "base/sort.h"
#include "math/geometry.h"
#include <limits.h>
#include <string.h>

enum { least_side = 4 };

/* How much sharpness is worth, by what an image is for. */
enum { worth_of_detail = 1, worth_of_color = 8, worth_of_face = 32 };

/* Of decoded images that wait to be painted. A small file can unpack to any amount. */
static const size_t most_held_bytes = (size_t)512 << 20;

typedef struct block {
    int layer, x, y, width, height;
} block;

typedef struct source_image {
    int number; /* in the avatar */
    int worth;  /* 0 when nothing shows it */
    mari_pixel_kind resampling;
    mari_arena arena; /* holds `pixels`; its own, since images are decoded side by side */
    mari_pixels pixels;
    bool held; /* from decoding to painting; otherwise it is decoded for each */
    mari_error failure;
    block place;
} source_image;

typedef struct atlas {
    mari_baker *baker;
    source_image *images;  /* by the avatar's number */
    int *first_alike;      /* for each image, the first with the same bytes */
    source_image **packed; /* those that show */
    int packed_count;
    block *spare;      /* scratch memory for packing */
    int most_decoders; /* the threads that may decode at once */
    int cap;           /* the longest side allowed */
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

static bool same_bytes(mari_bytes a, mari_bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static void find_shown_images(atlas *plan)
{
    const mari_avatar *avatar = plan->baker->avatar;
    for (int i = 0; i < avatar->image_count; i++) {
        int first = 0;
        while (first < i && !same_bytes(avatar->images[first].file, avatar->images[i].file))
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

/* ---- Decoding ---- */

static bool is_flat(const mari_pixels *pixels)
{
    size_t size = (size_t)pixels->width * (size_t)pixels->height * 4;
    return memcmp(pixels->rgba, pixels->rgba + 4, size - 4) == 0;
}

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

static bool decode(source_image *image, const atlas *plan)
{
    if (!mari_image_decode(&image->pixels, &image->arena,
                           plan->baker->avatar->images[image->number].file, INT_MAX,
                           &image->failure))
        return false;
    if (is_flat(&image->pixels)) image->pixels.width = image->pixels.height = 1;
    return true;
}

static void let_go(source_image *image)
{
    mari_arena_release(&image->arena);
    image->arena = mari_arena_begin(NULL, SIZE_MAX);
}

/* Half of the avatar's memory limit is for images that are held, and the rest for the threads that
 * decode the others. */
static void plan_memory(atlas *plan)
{
    const mari_avatar *avatar = plan->baker->avatar;
    size_t half = avatar->arena.budget / 2, largest = 1;
    for (int i = 0; i < avatar->image_count; i++) {
        size_t size = plan->images[i].worth ? mari_image_decoded_bytes(&avatar->images[i]) : 0;
        if (size > largest) largest = size;
    }
    size_t room = largest > half           ? 0
                  : half < most_held_bytes ? half
                                           : most_held_bytes,
           decoders = half / largest;
    plan->most_decoders =
        decoders > MARI_MOST_THREADS ? MARI_MOST_THREADS : mari_max_int((int)decoders, 1);
    for (int i = 0; i < avatar->image_count; i++) {
        size_t size = plan->images[i].worth ? mari_image_decoded_bytes(&avatar->images[i]) : 0;
        plan->images[i].held = size && size <= room;
        if (size <= room) room -= size;
    }
}

static void size_image(void *context, int index, int worker)
{
    (void)worker;
    const atlas *plan = context;
    source_image *image = &plan->images[index];
    bool shows = image->worth > 0 && decode(image, plan);
    if (!image->held) let_go(image);
    if (!shows) return;
    image->place.width = power_of_two_near(mari_max_int(image->pixels.width, least_side));
    image->place.height = power_of_two_near(mari_max_int(image->pixels.height, least_side));
    while (image->place.width > plan->cap || image->place.height > plan->cap) halve(&image->place);
}

static bool decode_images(atlas *plan)
{
    const mari_baker *baker = plan->baker;
    if (!mari_avatar_check_decoding(baker->avatar, baker->error)) return false;
    plan_memory(plan);
    mari_workers_for_at_most(baker->workers, plan->most_decoders, baker->avatar->image_count,
                             size_image, plan);
    for (int i = 0; i < baker->avatar->image_count; i++) {
        source_image *image = &plan->images[i];
        if (image->failure.code == MARI_ERROR_MEMORY) {
            return mari_fail(baker->error, MARI_ERROR_MEMORY, "%s", image->failure.message);
        }
        if (image->failure.code != MARI_OK) {
            mari_warn(&baker->options.observer, "image %d is left out of the bake: %s", i,
                      image->failure.message);
            image->worth = 0;
        }
        if (image->worth > 0) plan->packed[plan->packed_count++] = image;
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

/* ---- The result ---- */

static void paint_image(void *context, int index, int worker)
{
    (void)worker;
    const atlas *plan = context;
    source_image *image = plan->packed[index];
    if (!image->held && !decode(image, plan)) return;
    block place = image->place;
    mari_pixels layer = mari_bake_layer(plan->baker->bake, place.layer);
    uint8_t *corner = layer.rgba + ((size_t)place.y * (size_t)layer.width + (size_t)place.x) * 4;
    mari_resample((mari_pixels){place.width, place.height, corner}, layer.width, &image->pixels,
                  image->resampling);
    let_go(image);
}

/* `known` holds each texture's picture plus one. */
static int picture_for_texture(const atlas *plan, int *known, int texture)
{
    mari_bake *bake = plan->baker->bake;
    const source_image *image = image_of(plan, texture);
    if (image->worth > 0 && !known[texture]) {
        const mari_texture *sampler = &plan->baker->avatar->textures[texture];
        block place = image->place;
        bake->pictures[bake->picture_count++] =
            (mari_bake_picture){place.layer,
                                place.x,
                                place.y,
                                place.width,
                                place.height,
                                mari_known_wrap(sampler->wrap_u),
                                mari_known_wrap(sampler->wrap_v),
                                sampler->mag_filter == MARI_FILTER_NEAREST};
        known[texture] = bake->picture_count;
    }
    return known[texture] - 1;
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
    mari_workers_for_at_most(baker->workers, plan->most_decoders, plan->packed_count, paint_image,
                             plan);
    for (int i = 0; i < plan->packed_count; i++) {
        const mari_error *failure = &plan->packed[i]->failure;
        if (failure->code != MARI_OK)
            return mari_fail(baker->error, failure->code, "%s", failure->message);
    }
    for (int i = 0; i < bake->material_count; i++) {
        mari_bake_material *material = &bake->materials[i];
        for (mari_texture_slot slot = 0; slot < MARI_SLOT_COUNT; slot++) {
            int *texture = &material->surface.slots[slot].texture;
            *texture = mari_bake_slot_shows(material, slot)
                           ? picture_for_texture(plan, known, *texture)
                           : MARI_NONE;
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
    if (done) pack_within_budget(&plan);
    done = done && fill_layers(&plan);
    for (int i = 0; i < count; i++) mari_arena_release(&plan.images[i].arena);
    return done;
}
