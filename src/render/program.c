#include "render/program.h"

#include "base/buffer.h"
#include <assert.h>
#include <string.h>

static const char *find_file(const char *name, size_t length)
{
    const mari_embedded_file *file = mari_shader_files;
    while (file->name && (strlen(file->name) != length || memcmp(file->name, name, length) != 0))
        file++;
    assert(file->name);
    return file->text;
}

static void append_with_includes(mari_buffer *source, const char *text)
{
    static const char directive[] = "\n#include \"";
    for (const char *found; (found = strstr(text, directive));) {
        const char *name = found + strlen(directive);
        size_t length = strcspn(name, "\"");
        mari_buffer_append(source, text, (size_t)(found - text) + 1);
        append_with_includes(source, find_file(name, length));
        text = name + length + 1;
    }
    mari_buffer_text(source, text);
}

static void append_header(mari_buffer *source, bool has_geometry_stage)
{
    static const char *const types[] = {"float",           "int",        "sampler2D",
                                        "sampler2DArray",  "usampler2D", "usampler2DArray",
                                        "isampler2DArray", "isampler2D"};
    if (mari_gl_is_desktop()) {
        mari_buffer_text(source, "#version 330 core\n");
        return;
    }
    mari_buffer_text(source, has_geometry_stage ? "#version 320 es\n" : "#version 300 es\n");
    for (size_t i = 0; i < sizeof types / sizeof types[0]; i++)
        mari_buffer_format(source, "precision highp %s;\n", types[i]);
}

static bool attach_stage(GLuint program, GLenum kind, const char *stage,
                         const mari_program_desc *desc, mari_error *error)
{
    mari_buffer source = {0};
    append_header(&source, desc->has_geometry_stage);
    mari_buffer_format(&source, "#define %s\n%s\n", stage, desc->defines ? desc->defines : "");
    append_with_includes(&source, find_file(desc->file, strlen(desc->file)));

    GLint compiled = GL_FALSE;
    if (mari_buffer_check(&source, error)) {
        const char *text = (const char *)source.data;
        char log[800] = "";
        GLuint shader = glCreateShader(kind);
        glShaderSource(shader, 1, &text, NULL);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        glAttachShader(program, shader);
        glDeleteShader(shader);
        if (!compiled) {
            mari_error_set(error, MARI_ERROR_GRAPHICS,
                           "the graphics driver could not compile the %s stage of %s: %s", stage,
                           desc->file, log);
        }
    }
    mari_buffer_release(&source);
    return compiled;
}

static bool link_stages(GLuint program, const mari_program_desc *desc, mari_error *error)
{
    for (int i = 0; i < desc->attribute_count; i++)
        glBindAttribLocation(program, (GLuint)desc->attributes[i].slot, desc->attributes[i].name);
    if (desc->feedback_count > 0) {
        glTransformFeedbackVaryings(program, desc->feedback_count, (const GLchar **)desc->feedback,
                                    GL_INTERLEAVED_ATTRIBS);
    }
    GLint linked = GL_FALSE;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked) return true;
    char log[800] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return mari_fail(error, MARI_ERROR_GRAPHICS, "the graphics driver could not link %s: %s",
                     desc->file, log);
}

GLuint mari_program_create(const mari_program_desc *desc, mari_error *error)
{
    GLuint program = glCreateProgram();
    if (attach_stage(program, GL_VERTEX_SHADER, "VERTEX", desc, error) &&
        (!desc->has_geometry_stage ||
         attach_stage(program, GL_GEOMETRY_SHADER, "GEOMETRY", desc, error)) &&
        attach_stage(program, GL_FRAGMENT_SHADER, "FRAGMENT", desc, error) &&
        link_stages(program, desc, error)) {
        glUseProgram(program);
        for (int i = 0; i < desc->sampler_count; i++)
            glUniform1i(glGetUniformLocation(program, desc->samplers[i].name),
                        desc->samplers[i].slot);
        return program;
    }
    glDeleteProgram(program);
    return 0;
}

void mari_uniform_float(GLuint program, const char *name, float value)
{
    glUniform1f(glGetUniformLocation(program, name), value);
}

void mari_uniform_vec3(GLuint program, const char *name, mari_vec3 value)
{
    glUniform3f(glGetUniformLocation(program, name), value.x, value.y, value.z);
}

void mari_uniform_vec4(GLuint program, const char *name, mari_vec4 value)
{
    glUniform4f(glGetUniformLocation(program, name), value.x, value.y, value.z, value.w);
}
