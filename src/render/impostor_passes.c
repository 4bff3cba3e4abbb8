/* Drawing the cells of impostors, and then the impostors themselves. */
#include "render/model.h"
#include "render/program.h"
#include <stdlib.h>
#include <string.h>

enum { TEXELS_A_CARD = sizeof(mari_card) / sizeof(mari_vec4) };

void mari_impostors_release(mari_impostors *impostors)
{
    for (int i = 0; i < 2 * MARI_COUNT_OF(impostors->programs); i++)
        glDeleteProgram(impostors->programs[i / 2][i % 2]);
    glDeleteTextures(1, &impostors->cells);
    glDeleteTextures(1, &impostors->cards);
    glDeleteRenderbuffers(1, &impostors->depth);
    glDeleteFramebuffers(1, &impostors->framebuffer);
    glDeleteBuffers(1, &impostors->buffer);
    glDeleteVertexArrays(1, &impostors->vertex_array);
}

static void make_objects(mari_impostors *impostors, int width, int height)
{
    impostors->cells = mari_gl_texture(GL_TEXTURE_2D_ARRAY, GL_NEAREST, GL_CLAMP_TO_EDGE);
    impostors->cards = mari_gl_texture(GL_TEXTURE_2D, GL_NEAREST, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, MARI_CELLS_A_PAGE * TEXELS_A_CARD, MARI_MOST_PAGES,
                 0, GL_RGBA, GL_FLOAT, NULL);
    glGenFramebuffers(1, &impostors->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, impostors->framebuffer);
    impostors->depth = mari_gl_attach_depth(width, height);

    glGenBuffers(1, &impostors->buffer);
    glGenVertexArrays(1, &impostors->vertex_array);
    glBindVertexArray(impostors->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, impostors->buffer);
    for (size_t i = 0; i < sizeof(mari_impostor_instance) / sizeof(mari_vec4); i++) {
        mari_gl_float_attribute(MARI_AT_INSTANCE + (int)i, 4, sizeof(mari_impostor_instance),
                                i * sizeof(mari_vec4), 1);
    }
}

/* Binds the framebuffer of the pages. False if the GPU has no memory for them. */
static bool bind_pages(mari_impostors *impostors)
{
    int width = MARI_PAGE_COLUMNS * impostors->cell_width;
    int height = MARI_PAGE_ROWS * impostors->cell_height;
    if (!impostors->cells) make_objects(impostors, width, height);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, impostors->framebuffer);
    glViewport(0, 0, width, height);
    if (impostors->pages_on_gpu == impostors->page_count) return true;

    impostors->pages_on_gpu = impostors->page_count;
    mari_gl_bind_texture(0, GL_TEXTURE_2D_ARRAY, impostors->cells);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA16UI, width, height, impostors->page_count, 0,
                 GL_RGBA_INTEGER, GL_UNSIGNED_SHORT, NULL);
    glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, impostors->cells, 0, 0);
    return glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static bool awaits_drawing(const mari_impostors *impostors, int page)
{
    return impostors->owners[page] != MARI_NONE && !impostors->drawn[page];
}

/* Which part of which clip a page shows. */
typedef struct page_content {
    int clip, first_cell, cell_count;
} page_content;

static page_content content_of(const mari_impostors *impostors, int page)
{
    int strip = impostors->owners[page], clip = strip / MARI_VIEW_COUNT;
    int first = (page - impostors->strips[strip].first_page) * MARI_CELLS_A_PAGE;
    return (page_content){
        clip, first,
        mari_min_int(impostors->timings[clip].intervals + 1 - first, MARI_CELLS_A_PAGE)};
}

/* Fits the cards of a page, and of the later pages that show the same moments, so that each moment
 * is posed once. `fitted` has a flag for each page. */
static void fit_cards(mari_card (*cards)[MARI_CELLS_A_PAGE], bool *fitted, mari_render_model *model,
                      int page)
{
    mari_impostors *impostors = &model->impostors;
    page_content content = content_of(impostors, page);
    float outline = impostors->with_outlines ? model->materials.widest_outline : 0.0f;
    for (int cell = 0; cell < content.cell_count; cell++) {
        mari_impostors_pose(
            impostors, model->bake,
            mari_impostors_moment(impostors, model->bake, content.clip, content.first_cell + cell));
        for (int other = page; other < impostors->page_count; other++) {
            if (!awaits_drawing(impostors, other)) continue;
            page_content theirs = content_of(impostors, other);
            if (theirs.clip != content.clip || theirs.first_cell != content.first_cell) continue;
            cards[other][cell] =
                mari_impostors_card(impostors, impostors->owners[other] % MARI_VIEW_COUNT, outline);
            fitted[other] = true;
        }
    }
}

/* Stands still at one moment, turned so that its viewer is along +Z. Its tint and place are the
 * scale and the offset that take its card to the cell, in clip space. */
static mari_gpu_instance instance_in_cell(const mari_card *card, int cell, mari_bake_cursor moment,
                                          float depth_range)
{
    mari_quat rotation = mari_quat_inverse(card->rotation);
    mari_vec3 corner = mari_quat_rotate(rotation, mari_vec4_xyz(card->corner));
    mari_vec3 scale = {
        2.0f / MARI_PAGE_COLUMNS / mari_quat_rotate(rotation, mari_vec4_xyz(card->across)).x,
        2.0f / MARI_PAGE_ROWS / mari_quat_rotate(rotation, mari_vec4_xyz(card->up)).y,
        -1.0f / depth_range};
    int column = cell % MARI_PAGE_COLUMNS, row = cell / MARI_PAGE_COLUMNS;
    mari_vec3 start = {2.0f * (float)column / MARI_PAGE_COLUMNS - 1.0f,
                       2.0f * (float)row / MARI_PAGE_ROWS - 1.0f, 0.0f};
    return (mari_gpu_instance){
        .place = mari_vec4_make(mari_vec3_sub(start, mari_vec3_mul(corner, scale)), 1.0f),
        .rotation = rotation,
        .tint = mari_vec4_make(scale, 0.0f),
        .clip = {(float)moment.frame, (float)(moment.next - moment.frame), 1.0f, 0.0f},
        .clock = {.phase = moment.blend, .face = -1.0f}};
}

static bool draw_page(mari_render_stats *stats, mari_render_model *model, int page,
                      const mari_card *cards, mari_error *error)
{
    static const GLuint nothing[4] = {0};
    static const GLfloat farthest = 1.0f;
    mari_impostors *impostors = &model->impostors;
    page_content content = content_of(impostors, page);
    const mari_bake_clip *clip = &model->bake->clips[content.clip];
    float depth_range = 2.0f * mari_vec3_distance(clip->bounds.low, clip->bounds.high);
    mari_gpu_instance instances[MARI_CELLS_A_PAGE];
    for (int i = 0; i < content.cell_count; i++) {
        mari_bake_cursor moment =
            mari_impostors_moment(impostors, model->bake, content.clip, content.first_cell + i);
        instances[i] = instance_in_cell(&cards[i], i, moment, depth_range);
    }
    glBindBuffer(GL_ARRAY_BUFFER, model->buffers[MARI_BUFFER_INSTANCES]);
    glBufferData(GL_ARRAY_BUFFER, content.cell_count * (GLsizeiptr)sizeof *instances, instances,
                 GL_STREAM_DRAW);
    mari_gl_bind_texture(0, GL_TEXTURE_2D, impostors->cards);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, page, content.cell_count * TEXELS_A_CARD, 1, GL_RGBA,
                    GL_FLOAT, cards);
    glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, impostors->cells, 0, page);
    glClearBufferuiv(GL_COLOR, 0, nothing);
    glClearBufferfv(GL_DEPTH, 0, &farthest);

    mari_batch batch = {.level = impostors->level, .instance_count = content.cell_count};
    mari_model_pass surface = {MARI_PROGRAM_CELL, MARI_PASS_OPAQUE, .last = MARI_PASS_BLEND};
    mari_model_pass outline = {MARI_PROGRAM_CELL_OUTLINE, MARI_PASS_OUTLINE,
                               .last = MARI_PASS_OUTLINE};
    impostors->drawn[page] =
        mari_model_draw_batch(stats, model, &surface, batch, error) &&
        (!impostors->with_outlines || mari_model_draw_batch(stats, model, &outline, batch, error));
    return impostors->drawn[page];
}

bool mari_model_draw_cells(mari_render_stats *stats, mari_render_model *model, mari_error *error)
{
    mari_impostors *impostors = &model->impostors;
    if (impostors->with_outlines != model->selection.view.has_outlines)
        memset(impostors->drawn, 0, sizeof impostors->drawn);
    impostors->with_outlines = model->selection.view.has_outlines;
    int page = 0;
    while (page < impostors->page_count && !awaits_drawing(impostors, page)) page++;
    if (page == impostors->page_count) return true;
    if (!bind_pages(impostors)) {
        impostors->texel = 0.0f;
        return true;
    }

    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_BLEND);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glFrontFace(GL_CCW);
    bool fitted[MARI_MOST_PAGES] = {0};
    mari_card(*cards)[MARI_CELLS_A_PAGE] = calloc((size_t)impostors->page_count, sizeof *cards);
    bool drawn = cards || mari_fail(error, MARI_ERROR_MEMORY, "out of memory");
    for (; drawn && page < impostors->page_count; page++) {
        if (!awaits_drawing(impostors, page)) continue;
        if (!fitted[page]) fit_cards(cards, fitted, model, page);
        drawn = draw_page(stats, model, page, cards[page], error);
    }
    free(cards);
    return drawn;
}

/* With multisampling a card's alpha is its coverage. The framebuffer's alpha must not fall to that
 * share: OpenGL can set it to 1, and OpenGL ES can at least keep what is there. */
static void draw_with_coverage(int count)
{
    const GLenum switches[] = {GL_SAMPLE_ALPHA_TO_COVERAGE,
                               mari_gl_is_desktop() ? GL_SAMPLE_ALPHA_TO_ONE : GL_BLEND};
    bool were_on[] = {glIsEnabled(switches[0]), glIsEnabled(switches[1])};
    glBlendEquationSeparate(GL_FUNC_ADD, GL_MAX);
    glBlendFunc(GL_ONE, GL_ZERO);
    for (int i = 0; i < 2; i++) glEnable(switches[i]);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count);
    for (int i = 0; i < 2; i++) mari_gl_switch(switches[i], were_on[i]);
}

bool mari_model_draw_impostors(mari_render_stats *stats, mari_render_model *model,
                               mari_card_program kind, mari_error *error)
{
    const mari_impostors *impostors = &model->impostors;
    if (impostors->count == 0) return true;
    GLuint program = mari_model_use_card_program(model, kind, error);
    if (!program) return false;
    /* A little above the soles, which the floor would otherwise fight with. */
    mari_uniform_float(program, "ground", model->bake->bounds.low.y + 0.5f * impostors->texel);
    mari_model_bind_textures(model);
    mari_gl_bind_texture(MARI_TEXTURE_LAYERS, GL_TEXTURE_2D_ARRAY, impostors->cells);
    mari_gl_bind_texture(MARI_TEXTURE_OF_MODE, GL_TEXTURE_2D, impostors->cards);
    glBindVertexArray(impostors->vertex_array);
    glDisable(GL_CULL_FACE);
    glDisable(GL_BLEND);
    if (kind == MARI_CARD_MULTISAMPLED)
        draw_with_coverage(impostors->count);
    else
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, impostors->count);
    stats->draw_calls++;
    stats->triangles += 2 * (int64_t)impostors->count;
    return true;
}
