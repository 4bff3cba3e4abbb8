/* The rigging tool that paints weights. */
#include "studio/tools.h"

#include "base/buffer.h"
#include <string.h>

typedef struct touch {
    const mari_mesh *mesh; /* NULL where there is no skin */
    const uint32_t *corners;
    float shares[3];
    float depth, scale; /* before the camera; and of the picture, to a metre of the avatar */
} touch;

/* `seen` has the mesh's vertices as mari_editor_project gives them. */
static void touch_triangle(touch *nearest, const mari_mesh *mesh, const uint32_t *corners,
                           const mari_vec3 *seen, mari_vec2 at)
{
    touch found = {mesh, .corners = corners};
    float area = 0.0f, sum = 0.0f;
    for (int k = 0; k < 3; k++) {
        mari_vec3 a = seen[corners[(k + 1) % 3]], b = seen[corners[(k + 2) % 3]];
        if (!(seen[corners[k]].z > 0.0f)) return;
        found.shares[k] = (a.x - at.x) * (b.y - at.y) - (a.y - at.y) * (b.x - at.x);
        area += found.shares[k];
    }
    for (int k = 0; k < 3; k++) {
        if (area == 0.0f || found.shares[k] / area < 0.0f) return;
        sum += found.shares[k] /= area * seen[corners[k]].z;
    }
    found.depth = 1.0f / sum;
    for (int k = 0; k < 3; k++) found.shares[k] /= sum;
    if (!nearest->mesh || found.depth < nearest->depth) *nearest = found;
}

static touch touch_skin(const mari_studio *studio, mari_vec2 at)
{
    mari_sight s;
    touch nearest = {0};
    mari_vec3 *seen =
        mari_rigger_look(&s, studio) ? MARI_NEW(&s.arena, mari_vec3, s.avatar->vertex_count) : NULL;
    for (int i = 0; seen && i < s.avatar->mesh_count; i++) {
        const mari_mesh *mesh = &s.avatar->meshes[i];
        if (mesh->skin == MARI_NONE || mesh->view == MARI_VIEW_FIRST_PERSON) continue;
        for (int v = 0; v < mesh->vertex_count; v++) {
            mari_mat34 skin = mari_mesh_skin_matrix(mesh, v, s.pose.palette);
            seen[v] = mari_editor_project(&s.camera, mari_mat34_point(skin, mesh->positions[v]));
        }
        for (int k = 0; k < mesh->index_count; k += 3)
            touch_triangle(&nearest, mesh, mesh->indices + k, seen, at);
    }
    if (nearest.mesh) nearest.scale = s.camera.focal_length * s.pose.root.scale.y / nearest.depth;
    mari_arena_release(&s.arena);
    return nearest;
}

float mari_studio_brush_size(const mari_studio *studio, mari_vec2 at)
{
    return studio->rigger.brush.radius * touch_skin(studio, at).scale;
}

bool mari_studio_pick_bone(mari_studio *studio, mari_vec2 at)
{
    touch found = touch_skin(studio, at);
    if (!found.mesh) return false;
    int corner = found.shares[1] > found.shares[0];
    if (found.shares[2] > found.shares[corner]) corner = 2;
    int bind =
        found.mesh->binds[(size_t)found.corners[corner] * (size_t)found.mesh->influence_count];
    studio->viewing.weight_joint = mari_rigger_avatar(studio)->binds[bind].joint;
    mari_studio_notify(studio, MARI_CHANGED_EDITOR | MARI_CHANGED_VIEW);
    return true;
}

/* The loaded avatar is constant, so the brush works on a copy of its weights. */
static bool copy_weights(mari_studio *studio, mari_error *error)
{
    mari_rigger *rigger = &studio->rigger;
    mari_avatar *copy = &rigger->painted;
    if (rigger->files) return true;
    rigger->files = mari_preview_files_hold(studio->preview->files);
    *copy = *rigger->files->avatar;
    copy->arena = mari_arena_begin(NULL, SIZE_MAX);
    copy->skins = MARI_COPY(&copy->arena, mari_bind_range, copy->skins, copy->skin_count);
    copy->meshes = MARI_COPY(&copy->arena, mari_mesh, copy->meshes, copy->mesh_count);
    for (int i = 0; copy->meshes && i < copy->mesh_count; i++) {
        mari_mesh *mesh = &copy->meshes[i];
        size_t count = (size_t)mesh->vertex_count * (size_t)mesh->influence_count;
        mesh->binds = MARI_COPY(&copy->arena, uint16_t, mesh->binds, count);
        mesh->weights = MARI_COPY(&copy->arena, float, mesh->weights, count);
    }
    studio->viewing.painted = copy;
    return mari_arena_check(&copy->arena, error) &&
           mari_painter_begin(&rigger->painter, copy, &copy->arena, error);
}

static bool add_dab(mari_studio *studio, mari_vec3 place, mari_error *error)
{
    static const float steps_a_metre = 1e4f; /* which keeps the recipe short */
    mari_rigger *rigger = &studio->rigger;
    place = (mari_vec3){roundf(place.x * steps_a_metre) / steps_a_metre,
                        roundf(place.y * steps_a_metre) / steps_a_metre,
                        roundf(place.z * steps_a_metre) / steps_a_metre};
    mari_buffer_append(&rigger->dabs, &place, sizeof place);
    return mari_buffer_check(&rigger->dabs, error) &&
           mari_painter_dab(&rigger->painter, &rigger->brush, studio->viewing.weight_joint, place,
                            error);
}

/* Dabs are evenly spaced, however fast the pointer moves. A leap is to another part of the body, so
 * it is not filled in. */
static void paint(mari_studio *studio, touch found)
{
    static const float spacing = 0.35f, leap = 4.0f; /* in radii */
    mari_rigger *rigger = &studio->rigger;
    mari_error error;
    bool done = copy_weights(studio, &error);
    mari_vec3 place = MARI_VEC3_ZERO, last = place;
    for (int k = 0; done && k < 3; k++) {
        int vertex = found.mesh->first_vertex + (int)found.corners[k];
        place = mari_vec3_add_scaled(place, rigger->painter.places[vertex], found.shares[k]);
    }
    if (rigger->dabs.size)
        memcpy(&last, rigger->dabs.data + rigger->dabs.size - sizeof last, sizeof last);
    float radii = mari_vec3_distance(last, place) / rigger->brush.radius;
    if (!rigger->dabs.size || radii > leap) {
        done = done && add_dab(studio, place, &error);
    } else {
        for (int i = 1; done && (float)i * spacing <= radii; i++)
            done = add_dab(studio, mari_vec3_lerp(last, place, (float)i * spacing / radii), &error);
    }
    if (done) return;
    mari_rigger_drop(studio);
    mari_studio_tell(studio, MARI_TOPIC_EDIT, error.code, error.message);
}

bool mari_stroke_keep(mari_studio *studio)
{
    const mari_rigger *rigger = &studio->rigger;
    const mari_brush *brush = &rigger->brush;
    json_t *dabs = json_array();
    for (size_t at = 0; at < rigger->dabs.size; at += sizeof(mari_vec3))
        json_array_append_new(dabs,
                              mari_json_from_floats((const float *)(rigger->dabs.data + at), 3));
    json_t *stroke =
        json_pack("{ss, sf, sf, sb, so}", mari_brush_verbs[brush->mode],
                  mari_paint_joint_name(&rigger->painted, studio->viewing.weight_joint), "radius",
                  (double)brush->radius, "strength", (double)brush->strength, "mirror",
                  brush->mirror, "at", dabs);
    mari_error error;
    bool done =
        mari_rigger_add_entry(mari_studio_begin_edit(studio), MARI_TOOL_BRUSH, stroke, &error);
    return mari_studio_end_edit(studio, "the weights", done ? NULL : &error);
}

/* With no bone chosen, a stroke is for the bone where it starts. */
bool mari_stroke_start(mari_studio *studio, mari_vec2 at)
{
    touch found = touch_skin(studio, at);
    if (!found.mesh) return false;
    const mari_avatar *avatar = mari_rigger_avatar(studio);
    const int *joint = &studio->viewing.weight_joint;
    if (*joint < 0 || *joint >= avatar->skeleton->joint_count) mari_studio_pick_bone(studio, at);
    if (mari_paint_find_joint(avatar, mari_paint_joint_name(avatar, *joint)) != *joint) {
        mari_studio_tell(studio, MARI_TOPIC_EDIT, MARI_ERROR_INVALID,
                         "This bone cannot be painted, because another bone has the same name. "
                         "Rename one of them in the model.");
        return false;
    }
    studio->rigger.is_painting = true;
    paint(studio, found);
    return studio->rigger.is_painting;
}

void mari_stroke_continue(mari_studio *studio, mari_vec2 at)
{
    touch found = touch_skin(studio, at);
    if (found.mesh && studio->viewing.weight_joint != MARI_NONE) paint(studio, found);
}
