#include "render/model.h"

#include "math/geometry.h"
#include "render/layers.h"

/* An array with an item a vertex, and the attribute that reads it. */
typedef struct vertex_stream {
    const void *data;
    size_t stride;
    int location, count;
    GLenum type;
} vertex_stream;

static void point_attribute(int location, int count, GLenum type, size_t stride, size_t offset)
{
    glEnableVertexAttribArray((GLuint)location);
    if (type == GL_UNSIGNED_INT) {
        glVertexAttribIPointer((GLuint)location, count, type, (GLsizei)stride,
                               mari_gl_offset(offset));
    } else {
        glVertexAttribPointer((GLuint)location, count, type, type != GL_FLOAT, (GLsizei)stride,
                              mari_gl_offset(offset));
    }
}

static void point_influences(const mari_bake_mesh *mesh, size_t offset)
{
    size_t stride = (size_t)mesh->influence_sets * sizeof(mari_bake_influences);
    for (int set = 0; set < mesh->influence_sets; set++, offset += sizeof(mari_bake_influences)) {
        int location = MARI_AT_BONES + 2 * set;
        glEnableVertexAttribArray((GLuint)location);
        glVertexAttribIPointer((GLuint)location, 4, GL_UNSIGNED_SHORT, (GLsizei)stride,
                               mari_gl_offset(offset));
        point_attribute(location + 1, 4, GL_UNSIGNED_SHORT, stride,
                        offset + offsetof(mari_bake_influences, weights));
    }
}

static void upload_vertices(const mari_render_model *model)
{
    const mari_bake_mesh *mesh = &model->bake->mesh;
    const vertex_stream streams[] = {
        {mesh->ids, sizeof *mesh->ids, MARI_AT_IDS, 4, GL_UNSIGNED_INT},
        {mesh->uvs, sizeof *mesh->uvs, MARI_AT_UVS, 4, GL_FLOAT},
        {mesh->colors, 4, MARI_AT_COLOR, 4, GL_UNSIGNED_BYTE},
        /* Only `bones` reads the rest. */
        {mesh->positions, sizeof *mesh->positions, MARI_AT_POSITION, 3, GL_FLOAT},
        {mesh->normals, sizeof *mesh->normals, MARI_AT_NORMAL, 3, GL_FLOAT},
        {mesh->influences, (size_t)mesh->influence_sets * sizeof *mesh->influences, MARI_AT_BONES,
         0, GL_NONE}};
    int stream_count = model->bake->mode == MARI_BAKE_BONES ? MARI_COUNT_OF(streams) : 3;
    size_t vertex_count = (size_t)mesh->vertex_count, size = 0, offset = 0;
    for (int i = 0; i < stream_count; i++) size += streams[i].stride * vertex_count;

    glBindBuffer(GL_ARRAY_BUFFER, model->buffers[MARI_BUFFER_VERTICES]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, NULL, GL_STATIC_DRAW);
    for (const vertex_stream *stream = streams; stream < streams + stream_count; stream++) {
        size = stream->stride * vertex_count;
        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset, (GLsizeiptr)size, stream->data);
        if (stream->location == MARI_AT_BONES)
            point_influences(mesh, offset);
        else
            point_attribute(stream->location, stream->count, stream->type, stream->stride, offset);
        offset += size;
    }
}

static void upload_mesh(mari_render_model *model)
{
    const mari_bake *bake = model->bake;
    glGenVertexArrays(1, &model->vertex_array);
    glGenBuffers(MARI_BUFFER_COUNT, model->buffers);
    glBindVertexArray(model->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, model->buffers[MARI_BUFFER_INDICES]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER,
                 (GLsizeiptr)bake->mesh.index_count * bake->mesh.index_size, bake->mesh.indices,
                 GL_STATIC_DRAW);
    upload_vertices(model);
    if (bake->mode != MARI_BAKE_GEOMETRY) return;
    size_t size = (size_t)bake->span_count * (size_t)bake->mesh.vertex_count * sizeof *bake->spans;
    glBindBuffer(GL_ARRAY_BUFFER, model->buffers[MARI_BUFFER_SPANS]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, bake->spans, GL_STATIC_DRAW);
}

void mari_model_upload_pages(mari_render_model *model, int texture, const mari_bake_texture *pages)
{
    if (!model->textures[texture])
        model->textures[texture] = mari_gl_texture(GL_TEXTURE_2D_ARRAY, GL_NEAREST, GL_REPEAT);
    mari_gl_bind_texture(0, GL_TEXTURE_2D_ARRAY, model->textures[texture]);
    bool wide = pages->channel_size == 4;
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, wide ? GL_RGBA32UI : GL_RGBA16UI, MARI_BAKE_PAGE_SIDE,
                 pages->rows, pages->pages, 0, GL_RGBA_INTEGER,
                 wide ? GL_UNSIGNED_INT : GL_UNSIGNED_SHORT, pages->texels);
}

static void upload_textures(mari_render_model *model)
{
    const mari_bake *bake = model->bake;
    model->textures[MARI_TEXTURE_MATERIALS] = mari_gl_texture(GL_TEXTURE_2D, GL_NEAREST, GL_REPEAT);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, model->materials.column_count, bake->material_count,
                 0, GL_RGBA, GL_FLOAT, model->materials.texels);

    model->textures[MARI_TEXTURE_LAYERS] =
        mari_gl_texture(GL_TEXTURE_2D_ARRAY, GL_LINEAR, GL_REPEAT);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    mari_layers_upload(bake);

    if (!mari_model_is_live(model))
        mari_model_upload_pages(model, MARI_TEXTURE_FRAMES, &bake->frames);
    if (bake->mode != MARI_BAKE_GEOMETRY) {
        mari_model_upload_pages(model, MARI_TEXTURE_OF_MODE,
                                bake->mode == MARI_BAKE_VAT ? &bake->vertices : &bake->constants);
    }
}

/* How far its morph targets can move a vertex, each at full weight. */
static float morph_reach(const mari_bake *bake, const mari_bake_ids *ids)
{
    const mari_bake_delta *deltas = bake->constants.texels;
    float reach = 0.0f;
    for (uint32_t i = 0; i < ids->delta_count; i++) {
        const int16_t *offset = deltas[ids->first_delta + i].position;
        reach += mari_vec3_length(mari_vec3_make(offset[0], offset[1], offset[2]));
    }
    return reach * bake->delta_position_range / (float)INT16_MAX;
}

/* Each is centred on the first vertex that its bone moves; a bone that moves none keeps the
 * negative radius. */
static void measure_bones(mari_vec4 *spheres, const mari_bake *bake)
{
    const mari_bake_mesh *mesh = &bake->mesh;
    for (int bone = 0; bone < bake->bone_count; bone++) spheres[bone].w = -1.0f;
    for (int vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float reach = morph_reach(bake, &mesh->ids[vertex]);
        for (int i = 0; i < 4 * mesh->influence_sets; i++) {
            const mari_bake_influences *set =
                &mesh->influences[vertex * mesh->influence_sets + i / 4];
            if (set->weights[i % 4] == 0) continue;
            mari_vec4 *sphere = &spheres[set->bones[i % 4]];
            if (sphere->w < 0.0f) *sphere = mari_vec4_make(mesh->positions[vertex], 0.0f);
            float away = mari_vec3_distance(mari_vec4_xyz(*sphere), mesh->positions[vertex]);
            sphere->w = mari_max(sphere->w, away + reach);
        }
    }
}

static bool check_device(const mari_bake *bake, mari_error *error)
{
    if (bake->mode == MARI_BAKE_GEOMETRY && !mari_gl_has_geometry_shaders()) {
        return mari_fail(error, MARI_ERROR_GRAPHICS,
                         "the geometry mode needs geometry shaders, which WebGL and OpenGL ES "
                         "before 3.2 do not have; bake with the mode bones or vat");
    }
    int side = mari_gl_integer(GL_MAX_TEXTURE_SIZE);
    int layers = mari_gl_integer(GL_MAX_ARRAY_TEXTURE_LAYERS);
    if (bake->layer_side <= side && bake->material_count <= side && bake->layer_count <= layers)
        return true;
    return mari_fail(
        error, MARI_ERROR_GRAPHICS,
        "the bake has %d materials and %d texture layers of %d pixels, but this device supports %d "
        "materials and %d layers of %d pixels; bake with a smaller texture size",
        bake->material_count, bake->layer_count, bake->layer_side, side, layers, side);
}

static bool upload(mari_render_model *model, mari_error *error)
{
    const mari_bake *bake = model->bake;
    if (!mari_material_table_build(&model->materials, &model->arena, bake, error) ||
        !mari_impostors_begin(&model->impostors, &model->arena, bake, error))
        return false;
    if (mari_model_is_live(model)) {
        model->bone_spheres = MARI_NEW(&model->arena, mari_vec4, bake->bone_count);
        if (!model->bone_spheres) return mari_arena_fail(&model->arena, error);
        measure_bones(model->bone_spheres, bake);
    }
    mari_gl_state state = mari_gl_save();
    upload_mesh(model);
    upload_textures(model);
    mari_gl_restore(&state);
    if (glGetError() != GL_OUT_OF_MEMORY) return true;
    return mari_fail(
        error, MARI_ERROR_MEMORY,
        "the bake does not fit in the graphics memory; the bones mode needs the least memory");
}

mari_render_model *mari_render_model_create(const mari_bake *bake, mari_error *error)
{
    if (!mari_gl_load(error) || !check_device(bake, error)) return NULL;
    mari_arena arena = mari_arena_begin(NULL, SIZE_MAX);
    mari_render_model *model = MARI_NEW(&arena, mari_render_model, 1);
    if (!model) {
        mari_arena_explain(&arena, error);
        return NULL;
    }
    *model = (mari_render_model){.arena = arena,
                                 .bake = bake,
                                 .poses = mari_poses_for(bake),
                                 .instance_arena = mari_arena_begin(NULL, SIZE_MAX)};
    if (upload(model, error)) return model;
    mari_render_model_destroy(model);
    return NULL;
}

void mari_render_model_destroy(mari_render_model *model)
{
    if (!model) return;
    for (int kind = 0; kind < MARI_PROGRAM_COUNT; kind++) {
        for (int effect = 0; effect < MARI_EFFECT_COUNT; effect++) {
            for (int i = 0; i < 2 * MARI_POSE_SOURCE_COUNT; i++)
                glDeleteProgram(model->programs[kind][effect][i / 2][i % 2]);
        }
    }
    mari_poses_release(&model->poses);
    mari_impostors_release(&model->impostors);
    glDeleteTextures(MARI_TEXTURE_COUNT, model->textures);
    glDeleteBuffers(MARI_BUFFER_COUNT, model->buffers);
    glDeleteVertexArrays(1, &model->vertex_array);
    mari_arena_release(&model->instance_arena);
    mari_arena_release(&model->arena);
}

/* Around the whole of a mesh that no bone moves. */
static mari_vec4 enclose(const mari_vec3 *positions, const mari_bake *bake)
{
    mari_vec4 sphere = {0.0f, 0.0f, 0.0f, -1.0f};
    for (int i = 0; i < bake->mesh.vertex_count; i++) {
        mari_vec3 position = positions[bake->vertex_sources[i]];
        if (i == 0) sphere = mari_vec4_make(position, 0.0f);
        sphere.w = mari_max(sphere.w, mari_vec3_distance(mari_vec4_xyz(sphere), position));
    }
    return sphere;
}

/* A far level's vertex lies near its source, and turns about it as the source's normal does. */
static void follow_source(mari_vec3 *position, mari_vec3 *normal, const mari_bake *bake, int vertex)
{
    const mari_bake_mesh *mesh = &bake->mesh;
    mari_bake_tether tether = bake->tethers[vertex - mari_bake_own_vertices(bake)];
    mari_quat turn =
        mari_quat_between(mari_vec3_normalize(mesh->normals[tether.source], MARI_AXIS_Y),
                          mari_vec3_normalize(*normal, MARI_AXIS_Y));
    mari_vec3 offset = mari_vec3_sub(mesh->positions[vertex], mesh->positions[tether.source]);
    *position = mari_vec3_add_scaled(*position, mari_quat_rotate(turn, offset), tether.scale);
    *normal = mari_quat_rotate(turn, mesh->normals[vertex]);
}

bool mari_render_model_set_vertices(mari_render_model *model, const mari_vec3 *positions,
                                    const mari_vec3 *normals, mari_error *error)
{
    const mari_bake *bake = model->bake;
    if (!mari_model_is_live(model) || !bake->vertex_sources) {
        return mari_fail(
            error, MARI_ERROR_INVALID,
            "setting vertices needs a bake that has no clips and was made from the same avatar");
    }
    size_t count = (size_t)bake->mesh.vertex_count;
    if (count == 0) return true;
    /* The two streams follow those of ids, texture coordinates and colours. */
    size_t offset = count * (sizeof *bake->mesh.ids + sizeof *bake->mesh.uvs + 4);
    mari_gl_state state = mari_gl_save();
    glBindBuffer(GL_ARRAY_BUFFER, model->buffers[MARI_BUFFER_VERTICES]);
    mari_vec3 *streams = glMapBufferRange(GL_ARRAY_BUFFER, (GLintptr)offset,
                                          (GLsizeiptr)(2 * count * sizeof *streams),
                                          GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT);
    for (size_t i = 0; streams && i < count; i++) {
        mari_vec3 position = positions[bake->vertex_sources[i]],
                  normal = normals[bake->vertex_sources[i]];
        if ((int)i >= mari_bake_own_vertices(bake)) follow_source(&position, &normal, bake, (int)i);
        streams[i] = position;
        streams[count + i] = normal;
    }
    bool done = streams && glUnmapBuffer(GL_ARRAY_BUFFER);
    mari_gl_restore(&state);
    mari_vec4 sphere = enclose(positions, bake);
    for (int bone = 0; bone < bake->bone_count; bone++) model->bone_spheres[bone] = sphere;
    return done || mari_fail(error, MARI_ERROR_GRAPHICS, "the vertex buffer could not be written");
}

bool mari_render_model_set_effect(mari_render_model *model, mari_effect effect, mari_vec3 color,
                                  mari_error *error)
{
    if ((unsigned)effect >= MARI_EFFECT_COUNT)
        return mari_fail(error, MARI_ERROR_INVALID, "there is no effect %d", (int)effect);
    if (effect != MARI_EFFECT_NONE && !mari_gl_has_geometry_shaders()) {
        return mari_fail(
            error, MARI_ERROR_GRAPHICS,
            "effects need geometry shaders, which WebGL and OpenGL ES before 3.2 do not have");
    }
    if (effect != model->effect) model->selection.valid = false; /* it rules out impostors */
    model->effect = effect;
    model->effect_color = color;
    return true;
}
