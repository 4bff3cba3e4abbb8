/* A baked crowd and one live character, drawn into the program's own OpenGL context. A game would
 * have a window; this writes render.ppm. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <marionette/render.h>
#include <marionette/retarget.h>
#include <marionette/sample.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 360, COLUMNS = 6, COUNT = 24 };

static mari_error error = {.message = "no OpenGL ES 3.0, memory or disk space"};

static void check(bool done)
{
    if (done) return;
    fprintf(stderr, "render: %s\n", error.message);
    exit(1);
}

static void open_context(void)
{
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    check(eglInitialize(display, NULL, NULL));
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    check(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));

    GLuint framebuffer, buffers[2];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, buffers);
    for (int depth = 0; depth < 2; depth++) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[depth]);
        glRenderbufferStorage(GL_RENDERBUFFER, depth ? GL_DEPTH_COMPONENT24 : GL_SRGB8_ALPHA8,
                              WIDTH, HEIGHT);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER,
                                  depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, buffers[depth]);
    }
    glViewport(0, 0, WIDTH, HEIGHT);
}

static void save_picture(void)
{
    static uint8_t pixels[HEIGHT][WIDTH][4];
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    FILE *file = fopen("render.ppm", "wb");
    check(file);
    fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT);
    for (int y = HEIGHT - 1; y >= 0; y--)
        for (int x = 0; x < WIDTH; x++) fwrite(pixels[y][x], 1, 3, file);
    check(fclose(file) == 0);
}

static mari_take *retarget_sample(const mari_avatar *avatar, mari_sample_clip clip)
{
    mari_retarget_options options = mari_retarget_defaults();
    options.root_motion = MARI_ROOT_MOTION_IN_PLACE;
    mari_motion *motion = mari_sample_motion(clip, &error);
    mari_take *take = motion ? mari_retarget(NULL, avatar, motion, 0, &options, &error) : NULL;
    check(take);
    mari_motion_destroy(motion);
    return take;
}

/* Once is enough: from here on the scene's time plays them. */
static void place_crowd(mari_render_model *model)
{
    mari_instance instances[COUNT];
    for (int i = 0; i < COUNT; i++) {
        int row = i / COLUMNS;
        instances[i] = mari_instance_defaults();
        instances[i].position =
            mari_vec3_make((float)(i % COLUMNS) - 2.5f, 0.0f, -2.0f - (float)row);
        instances[i].clip.phase = 0.37f * (float)i;
    }
    check(mari_render_model_set_instances(model, instances, COUNT, &error));
}

/* Every frame, with a pose from anywhere: a state machine, IK, a ragdoll. */
static void pose_live(mari_render_model *model, const mari_avatar *avatar,
                      const mari_transform *pose)
{
    const mari_skeleton *skeleton = mari_avatar_skeleton(avatar);
    mari_mat34 *joints = calloc((size_t)mari_skeleton_joint_count(skeleton), sizeof *joints);
    mari_mat34 *palette = calloc((size_t)mari_avatar_bind_count(avatar), sizeof *palette);
    check(joints && palette);
    mari_skeleton_to_model(joints, skeleton, pose);
    mari_avatar_palette(palette, avatar, joints);
    mari_instance instance = mari_instance_defaults();
    instance.palette = palette;
    check(mari_render_model_set_instances(model, &instance, 1, &error));
    free(palette);
    free(joints);
}

int main(void)
{
    mari_avatar *avatar = mari_sample_avatar(&error);
    check(avatar);
    mari_take *walk = retarget_sample(avatar, MARI_SAMPLE_WALK);
    mari_take *wave = retarget_sample(avatar, MARI_SAMPLE_WAVE);

    open_context();
    mari_renderer *renderer = mari_renderer_create(&error);
    check(renderer);
    enum { LIVE, BAKED, MODEL_COUNT };
    mari_bake *bakes[MODEL_COUNT];
    mari_render_model *models[MODEL_COUNT];
    for (int i = 0; i < MODEL_COUNT; i++) {
        int take_count = i == LIVE ? 0 : 1;
        bakes[i] = mari_bake_create(avatar, (const mari_take *[]){walk}, take_count, NULL, &error);
        models[i] = bakes[i] ? mari_render_model_create(bakes[i], &error) : NULL;
        check(models[i]);
    }
    place_crowd(models[BAKED]);
    pose_live(models[LIVE], avatar, mari_take_pose(wave, mari_take_frame_count(wave) / 2));

    mari_scene scene = mari_scene_defaults();
    scene.view = mari_view_look_at(mari_vec3_make(0.0f, 1.8f, 3.5f),
                                   mari_vec3_make(0.0f, 0.8f, 0.0f), 0.55f, (float)WIDTH / HEIGHT);
    scene.floor.radius = 12.0f;
    scene.time = 1.0f;
    mari_render_stats stats;
    glClearColor(0.56f, 0.63f, 0.73f, 1.0f);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    check(mari_renderer_draw(&stats, renderer, &scene, models, MODEL_COUNT, &error));
    save_picture();
    printf("render.ppm: %d characters in %d draw calls\n", stats.visible_instances,
           stats.draw_calls);

    for (int i = 0; i < MODEL_COUNT; i++) {
        mari_render_model_destroy(models[i]);
        mari_bake_destroy(bakes[i]);
    }
    mari_renderer_destroy(renderer);
    mari_take_destroy(wave);
    mari_take_destroy(walk);
    mari_avatar_destroy(avatar);
    return 0;
}
