/* Materials from UsdPreviewSurface and the shaders that feed it. */
#include "asset/named_image.h"
#include "formats/usd/scene.h"
#include "math/elementary.h"
#include "math/geometry.h"
#include <string.h>

typedef struct mari_usd_image_path {
    const char *path;
    int image; /* MARI_NONE for one that is missing */
} image_path;

/* What an input is given: an output of a shader, or else a value. */
typedef struct source {
    int shader;
    const char *kind, *output;
    mari_usd_data value;
} source;

/* Connections may pass through the inputs and outputs of materials and node graphs. */
static source source_of(const mari_usd_scene *scene, int prim, const char *name)
{
    enum { most_links = 16 };
    static const char outputs[] = "outputs:";
    const mari_usd_document *document = &scene->document;
    source found = {MARI_NONE, "", .output = ""};
    for (int link = 0; link < most_links && prim != MARI_NONE; link++) {
        mari_usd_data value = mari_usd_attribute(document, prim, name);
        if (value.present) found.value = value;
        mari_usd_data next = mari_usd_find(document, prim, name, "connectionPaths");
        prim = mari_usd_follow(&name, document, prim, mari_usd_text_or(next, NULL));
        if (!mari_usd_is(scene, prim, "Shader") || strncmp(name, outputs, strlen(outputs)) != 0)
            continue;
        return (source){prim, mari_usd_text_or(mari_usd_attribute(document, prim, "info:id"), ""),
                        name + strlen(outputs), found.value};
    }
    return found;
}

/* Leaves `floats` alone unless the input has that many numbers. */
static void read_floats(void *floats, int count, mari_usd_data value)
{
    for (int i = 0; !value.unreal && value.number_count == count && i < count; i++)
        ((float *)floats)[i] = (float)value.numbers[i];
}

typedef struct surface {
    mari_usd_materials *all;
    const mari_usd_scene *scene;
    int prim, shader;
    mari_material *material;
    bool failed;
} surface;

static int use_image(surface *of, const char *path)
{
    mari_usd_materials *all = of->all;
    mari_avatar *avatar = all->avatar;
    for (int i = 0; i < all->path_count; i++) {
        if (!strcmp(all->paths[i].path, path)) return all->paths[i].image;
    }
    mari_image *image = &avatar->images[avatar->image_count];
    of->failed = of->failed || !mari_image_find(image, &avatar->arena, path, &of->scene->options,
                                                of->scene->error);
    int index = !of->failed && image->file.data ? avatar->image_count++ : MARI_NONE;
    all->paths[all->path_count++] = (image_path){path, index};
    return index;
}

static int wrap_of(const surface *of, int shader, const char *input)
{
    const char *wrap = mari_usd_text_or(source_of(of->scene, shader, input).value, "");
    if (!strcmp(wrap, "clamp") || !strcmp(wrap, "black")) return MARI_TEXTURE_CLAMP;
    return strcmp(wrap, "mirror") ? MARI_TEXTURE_REPEAT : MARI_TEXTURE_MIRROR;
}

/* glTF turns and scales about the top left corner of a picture, and USD about the bottom left. */
static void read_coordinates(mari_texture_use *use, const surface *of, int shader)
{
    const mari_usd_scene *scene = of->scene;
    source from = source_of(scene, shader, "inputs:st");
    if (!strcmp(from.kind, "UsdTransform2d")) {
        mari_vec2 shift = {0.0f, 0.0f};
        read_floats(&use->rotation, 1, source_of(scene, from.shader, "inputs:rotation").value);
        read_floats(&use->scale, 2, source_of(scene, from.shader, "inputs:scale").value);
        read_floats(&shift, 2, source_of(scene, from.shader, "inputs:translation").value);
        use->rotation *= MARI_RADIANS_PER_DEGREE;
        use->offset = (mari_vec2){shift.x - mari_sinf(use->rotation) * use->scale.y,
                                  1.0f - shift.y - mari_cosf(use->rotation) * use->scale.y};
        from = source_of(scene, from.shader, "inputs:in");
    }
    const char *name =
        mari_usd_text_or(source_of(scene, from.shader, "inputs:varname").value, NULL);
    const char **names = of->all->uv_names[of->prim];
    if (!name) return;
    use->uv_set = !strcmp(name, "st1") || (names[0] && strcmp(name, names[0]) != 0);
    names[use->uv_set] = name;
}

static void warn_of_input(const surface *of, const char *input)
{
    mari_warn(&of->scene->options.observer,
              "the input \"%s\" of the material \"%s\" is connected to something that a glTF "
              "material cannot represent, so it was left out",
              input, of->material->name);
}

/* Puts the texture behind an input in a slot, if the input reads the channels that the slot does.
 * `factor` receives a number for each channel: the texture's scale, or else the input's value. */
static bool read_input(void *factor, surface *of, const char *input, int slot, const char *channels)
{
    const mari_usd_scene *scene = of->scene;
    mari_avatar *avatar = of->all->avatar;
    source from = source_of(scene, of->shader, input);
    int width = (int)strlen(channels);
    read_floats(factor, width, from.value);
    if (from.shader == MARI_NONE) return false;
    if (slot == MARI_SLOT_BASE &&
        !strncmp(from.kind, "UsdPrimvarReader", strlen("UsdPrimvarReader"))) {
        for (int i = 0; i < width; i++) ((float *)factor)[i] = 1.0f; /* the mesh's colours show */
        return false;
    }
    const char *path = mari_usd_text_or(source_of(scene, from.shader, "inputs:file").value, "");
    if (strcmp(from.kind, "UsdUVTexture") != 0 || strcmp(from.output, channels) != 0 || !*path) {
        warn_of_input(of, input);
        return false;
    }
    int image = use_image(of, path);
    mari_texture_use *use = &of->material->slots[slot];
    if (image == MARI_NONE) return false;
    if (use->texture == MARI_NONE && *channels != 'a') {
        avatar->textures[avatar->texture_count] =
            (mari_texture){image, wrap_of(of, from.shader, "inputs:wrapS"),
                           .wrap_v = wrap_of(of, from.shader, "inputs:wrapT")};
        use->texture = avatar->texture_count++;
        read_coordinates(use, of, from.shader);
    } else if (use->texture == MARI_NONE || avatar->textures[use->texture].image != image) {
        warn_of_input(of, input);
        return false;
    }
    float scale[] = {1.0f, 1.0f, 1.0f, 1.0f};
    read_floats(scale, 4, source_of(scene, from.shader, "inputs:scale").value);
    memcpy(factor, scale + strcspn("rgba", (char[]){*channels, 0}), (size_t)width * sizeof(float));
    return true;
}

static float fraction(float value)
{
    return mari_clamp(value, 0.0f, 1.0f);
}

static void read_surface(surface *of)
{
    mari_material *m = of->material;
    mari_vec4 *color = &m->base_color;
    float cutoff = 0.0f, shade = 1.0f;
    mari_vec3 bump = MARI_VEC3_ZERO;
    bool fed = source_of(of->scene, of->shader, "inputs:diffuseColor").shader != MARI_NONE;
    *color = fed ? (mari_vec4){0.8f, 0.8f, 0.8f, 1.0f} : (mari_vec4){0.18f, 0.18f, 0.18f, 1.0f};
    m->roughness = 0.5f;
    read_input(color, of, "inputs:diffuseColor", MARI_SLOT_BASE, "rgb");
    bool clear = read_input(&color->w, of, "inputs:opacity", MARI_SLOT_BASE, "a");
    read_input(&m->emission, of, "inputs:emissiveColor", MARI_SLOT_EMISSION, "rgb");
    read_input(&m->roughness, of, "inputs:roughness", MARI_SLOT_METALLIC_ROUGHNESS, "g");
    read_input(&m->metallic, of, "inputs:metallic", MARI_SLOT_METALLIC_ROUGHNESS, "b");
    if (read_input(&shade, of, "inputs:occlusion", MARI_SLOT_OCCLUSION, "r"))
        m->slots[MARI_SLOT_OCCLUSION].strength = fraction(shade);
    /* A normal map is scaled by 2, to span -1 to 1, unless its exporter left that out. */
    if (read_input(&bump, of, "inputs:normal", MARI_SLOT_NORMAL, "rgb") && bump.z == 2.0f)
        m->slots[MARI_SLOT_NORMAL].strength = 0.5f * bump.x;
    read_floats(&cutoff, 1, source_of(of->scene, of->shader, "inputs:opacityThreshold").value);

    *color =
        (mari_vec4){fraction(color->x), fraction(color->y), fraction(color->z), fraction(color->w)};
    m->emission = mari_vec3_max(m->emission, MARI_VEC3_ZERO);
    m->roughness = fraction(m->roughness);
    m->metallic = fraction(m->metallic);
    if (clear || color->w < 1.0f)
        m->alpha_mode = cutoff > 0.0f ? MARI_ALPHA_MASK : MARI_ALPHA_BLEND;
    if (cutoff > 0.0f) m->alpha_cutoff = cutoff;
}

bool mari_usd_begin_materials(mari_usd_materials *materials, const mari_usd_scene *scene,
                              mari_avatar *avatar)
{
    enum { textures_a_material = 5 };
    int prim_count = scene->document.prim_count, count = 1, shaders = 0;
    for (int prim = 0; prim < prim_count; prim++) {
        count += mari_usd_is(scene, prim, "Material");
        shaders += mari_usd_is(scene, prim, "Shader");
    }
    *materials = (mari_usd_materials){
        scene, avatar, MARI_NEW(scene->scratch, int, prim_count),
        mari_arena_alloc(scene->scratch, (size_t)prim_count, sizeof *materials->uv_names),
        .paths = MARI_NEW(scene->scratch, image_path, shaders)};
    avatar->materials = MARI_NEW(&avatar->arena, mari_material, count);
    avatar->textures = MARI_NEW(&avatar->arena, mari_texture, textures_a_material * count);
    avatar->images = MARI_NEW(&avatar->arena, mari_image, shaders);
    return scene->scratch->failure == MARI_OK && avatar->arena.failure == MARI_OK;
}

int mari_usd_use_material(mari_usd_materials *materials, int prim)
{
    const mari_usd_scene *scene = materials->scene;
    mari_avatar *avatar = materials->avatar;
    if (materials->of_prim[prim]) return materials->of_prim[prim] - 1;
    source shading = source_of(scene, prim, "outputs:surface");
    surface of = {materials, scene, prim, shading.shader,
                  .material = &avatar->materials[avatar->material_count]};
    *of.material = mari_material_defaults();
    of.material->metallic = 0.0f;
    of.material->name =
        mari_arena_string(&avatar->arena, prim ? mari_usd_display_name(scene, prim) : "default");
    if (!of.material->name) return MARI_NONE;
    if (!strcmp(shading.kind, "UsdPreviewSurface")) {
        read_surface(&of);
    } else if (prim) {
        mari_warn(&scene->options.observer,
                  "the material \"%s\" has no UsdPreviewSurface, so a plain material was used; "
                  "export with preview materials",
                  of.material->name);
    }
    materials->of_prim[prim] = ++avatar->material_count;
    return of.failed ? MARI_NONE : avatar->material_count - 1;
}
