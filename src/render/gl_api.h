/* The part of OpenGL 3.3 and OpenGL ES 3.0 that the renderer, its tests and its benchmark use. To
 * use more, add a row. Include render/gl.h, not this. */
#ifndef MARI_RENDER_GL_API_H
#define MARI_RENDER_GL_API_H

#include <stddef.h>

typedef unsigned GLenum, GLbitfield, GLuint;
typedef int GLint, GLsizei;
typedef unsigned char GLboolean, GLubyte;
typedef char GLchar;
typedef float GLfloat;
typedef ptrdiff_t GLintptr, GLsizeiptr;

#define GL_ACTIVE_TEXTURE 0x84E0
#define GL_ACTIVE_UNIFORMS 0x8B86
#define GL_ARRAY_BUFFER 0x8892
#define GL_ARRAY_BUFFER_BINDING 0x8894
#define GL_BACK 0x0405
#define GL_BLEND 0x0BE2
#define GL_BLEND_DST_ALPHA 0x80CA
#define GL_BLEND_DST_RGB 0x80C8
#define GL_BLEND_EQUATION_ALPHA 0x883D
#define GL_BLEND_EQUATION_RGB 0x8009
#define GL_BLEND_SRC_ALPHA 0x80CB
#define GL_BLEND_SRC_RGB 0x80C9
#define GL_CCW 0x0901
#define GL_CLAMP_TO_EDGE 0x812F
#define GL_COLOR 0x1800
#define GL_COLOR_ATTACHMENT0 0x8CE0
#define GL_COLOR_BUFFER_BIT 0x00004000
#define GL_COLOR_WRITEMASK 0x0C23
#define GL_COMPILE_STATUS 0x8B81
#define GL_COMPRESSED_SRGB8_ETC2 0x9275
#define GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT 0x8C4F
#define GL_CULL_FACE 0x0B44
#define GL_CULL_FACE_MODE 0x0B45
#define GL_CURRENT_PROGRAM 0x8B8D
#define GL_CW 0x0900
#define GL_DEPTH 0x1801
#define GL_DEPTH_ATTACHMENT 0x8D00
#define GL_DEPTH_BUFFER_BIT 0x00000100
#define GL_DEPTH_COMPONENT16 0x81A5
#define GL_DEPTH_COMPONENT24 0x81A6
#define GL_DEPTH_FUNC 0x0B74
#define GL_DEPTH_TEST 0x0B71
#define GL_DEPTH_WRITEMASK 0x0B72
#define GL_DRAW_FRAMEBUFFER 0x8CA9
#define GL_DRAW_FRAMEBUFFER_BINDING 0x8CA6
#define GL_DST_COLOR 0x0306
#define GL_ELEMENT_ARRAY_BUFFER 0x8893
#define GL_EXTENSIONS 0x1F03
#define GL_FALSE 0
#define GL_FILL 0x1B02
#define GL_FLOAT 0x1406
#define GL_FRAGMENT_SHADER 0x8B30
#define GL_FRAMEBUFFER 0x8D40
#define GL_FRAMEBUFFER_COMPLETE 0x8CD5
#define GL_FRAMEBUFFER_SRGB 0x8DB9
#define GL_FRONT 0x0404
#define GL_FRONT_AND_BACK 0x0408
#define GL_FRONT_FACE 0x0B46
#define GL_FUNC_ADD 0x8006
#define GL_GEOMETRY_SHADER 0x8DD9
#define GL_GREATER 0x0204
#define GL_INTERLEAVED_ATTRIBS 0x8C8C
#define GL_LEQUAL 0x0203
#define GL_LESS 0x0201
#define GL_LINE 0x1B01
#define GL_LINEAR 0x2601
#define GL_LINEAR_MIPMAP_LINEAR 0x2703
#define GL_LINK_STATUS 0x8B82
#define GL_MAP_INVALIDATE_BUFFER_BIT 0x0008
#define GL_MAP_INVALIDATE_RANGE_BIT 0x0004
#define GL_MAP_READ_BIT 0x0001
#define GL_MAP_WRITE_BIT 0x0002
#define GL_MAX 0x8008
#define GL_MAX_ARRAY_TEXTURE_LAYERS 0x88FF
#define GL_MAX_RENDERBUFFER_SIZE 0x84E8
#define GL_MAX_SAMPLES 0x8D57
#define GL_MAX_TEXTURE_SIZE 0x0D33
#define GL_NEAREST 0x2600
#define GL_NONE 0
#define GL_NO_ERROR 0
#define GL_NUM_EXTENSIONS 0x821D
#define GL_ONE 1
#define GL_ONE_MINUS_SRC_ALPHA 0x0303
#define GL_OUT_OF_MEMORY 0x0505
#define GL_POLYGON_MODE 0x0B40
#define GL_QUERY_RESULT 0x8866
#define GL_RASTERIZER_DISCARD 0x8C89
#define GL_READ_FRAMEBUFFER 0x8CA8
#define GL_RENDERBUFFER 0x8D41
#define GL_RENDERBUFFER_BINDING 0x8CA7
#define GL_RENDERER 0x1F01
#define GL_REPEAT 0x2901
#define GL_RGBA 0x1908
#define GL_RGBA16UI 0x8D76
#define GL_RGBA32F 0x8814
#define GL_RGBA32UI 0x8D70
#define GL_RGBA8 0x8058
#define GL_RGBA_INTEGER 0x8D99
#define GL_SAMPLES 0x80A9
#define GL_SAMPLE_ALPHA_TO_COVERAGE 0x809E
#define GL_SAMPLE_ALPHA_TO_ONE 0x809F
#define GL_SCISSOR_TEST 0x0C11
#define GL_SRC_ALPHA 0x0302
#define GL_SRGB8_ALPHA8 0x8C43
#define GL_STATIC_DRAW 0x88E4
#define GL_STENCIL_TEST 0x0B90
#define GL_STREAM_DRAW 0x88E0
#define GL_STREAM_READ 0x88E1
#define GL_TEXTURE0 0x84C0
#define GL_TEXTURE_2D 0x0DE1
#define GL_TEXTURE_2D_ARRAY 0x8C1A
#define GL_TEXTURE_MAG_FILTER 0x2800
#define GL_TEXTURE_MIN_FILTER 0x2801
#define GL_TEXTURE_WRAP_S 0x2802
#define GL_TEXTURE_WRAP_T 0x2803
#define GL_TRANSFORM_FEEDBACK_BUFFER 0x8C8E
#define GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN 0x8C88
#define GL_TRIANGLES 0x0004
#define GL_TRIANGLE_STRIP 0x0005
#define GL_TRUE 1
#define GL_UNIFORM_BUFFER 0x8A11
#define GL_UNSIGNED_BYTE 0x1401
#define GL_UNSIGNED_INT 0x1405
#define GL_UNSIGNED_SHORT 0x1403
#define GL_VERSION 0x1F02
#define GL_VERTEX_ARRAY_BINDING 0x85B5
#define GL_VERTEX_SHADER 0x8B31
#define GL_VIEWPORT 0x0BA2
#define GL_ZERO 0

/* X(result, name, parameters...) */
/* clang-format off */
#define MARI_GL_FUNCTIONS(X) \
    X(void, glActiveTexture, GLenum) \
    X(void, glAttachShader, GLuint, GLuint) \
    X(void, glBeginQuery, GLenum, GLuint) \
    X(void, glBeginTransformFeedback, GLenum) \
    X(void, glBindAttribLocation, GLuint, GLuint, const GLchar *) \
    X(void, glBindBuffer, GLenum, GLuint) \
    X(void, glBindBufferBase, GLenum, GLuint, GLuint) \
    X(void, glBindFramebuffer, GLenum, GLuint) \
    X(void, glBindRenderbuffer, GLenum, GLuint) \
    X(void, glBindSampler, GLuint, GLuint) \
    X(void, glBindTexture, GLenum, GLuint) \
    X(void, glBindVertexArray, GLuint) \
    X(void, glBlendEquation, GLenum) \
    X(void, glBlendEquationSeparate, GLenum, GLenum) \
    X(void, glBlendFunc, GLenum, GLenum) \
    X(void, glBlendFuncSeparate, GLenum, GLenum, GLenum, GLenum) \
    X(void, glBlitFramebuffer, GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLint, \
      GLbitfield, GLenum) \
    X(void, glBufferData, GLenum, GLsizeiptr, const void *, GLenum) \
    X(void, glBufferSubData, GLenum, GLintptr, GLsizeiptr, const void *) \
    X(GLenum, glCheckFramebufferStatus, GLenum) \
    X(void, glClear, GLbitfield) \
    X(void, glClearBufferfv, GLenum, GLint, const GLfloat *) \
    X(void, glClearBufferuiv, GLenum, GLint, const GLuint *) \
    X(void, glClearColor, GLfloat, GLfloat, GLfloat, GLfloat) \
    X(void, glColorMask, GLboolean, GLboolean, GLboolean, GLboolean) \
    X(void, glCompileShader, GLuint) \
    X(void, glCompressedTexImage3D, GLenum, GLint, GLenum, GLsizei, GLsizei, GLsizei, GLint, \
      GLsizei, const void *) \
    X(GLuint, glCreateProgram, void) \
    X(GLuint, glCreateShader, GLenum) \
    X(void, glCullFace, GLenum) \
    X(void, glDeleteBuffers, GLsizei, const GLuint *) \
    X(void, glDeleteFramebuffers, GLsizei, const GLuint *) \
    X(void, glDeleteProgram, GLuint) \
    X(void, glDeleteQueries, GLsizei, const GLuint *) \
    X(void, glDeleteRenderbuffers, GLsizei, const GLuint *) \
    X(void, glDeleteShader, GLuint) \
    X(void, glDeleteTextures, GLsizei, const GLuint *) \
    X(void, glDeleteVertexArrays, GLsizei, const GLuint *) \
    X(void, glDepthFunc, GLenum) \
    X(void, glDepthMask, GLboolean) \
    X(void, glDisable, GLenum) \
    X(void, glDrawArrays, GLenum, GLint, GLsizei) \
    X(void, glDrawArraysInstanced, GLenum, GLint, GLsizei, GLsizei) \
    X(void, glDrawElements, GLenum, GLsizei, GLenum, const void *) \
    X(void, glDrawElementsInstanced, GLenum, GLsizei, GLenum, const void *, GLsizei) \
    X(void, glEnable, GLenum) \
    X(void, glEnableVertexAttribArray, GLuint) \
    X(void, glEndQuery, GLenum) \
    X(void, glEndTransformFeedback, void) \
    X(void, glFinish, void) \
    X(void, glFramebufferRenderbuffer, GLenum, GLenum, GLenum, GLuint) \
    X(void, glFramebufferTexture2D, GLenum, GLenum, GLenum, GLuint, GLint) \
    X(void, glFramebufferTextureLayer, GLenum, GLenum, GLuint, GLint, GLint) \
    X(void, glFrontFace, GLenum) \
    X(void, glGenBuffers, GLsizei, GLuint *) \
    X(void, glGenFramebuffers, GLsizei, GLuint *) \
    X(void, glGenQueries, GLsizei, GLuint *) \
    X(void, glGenRenderbuffers, GLsizei, GLuint *) \
    X(void, glGenTextures, GLsizei, GLuint *) \
    X(void, glGenVertexArrays, GLsizei, GLuint *) \
    X(void, glGenerateMipmap, GLenum) \
    X(void, glGetActiveUniformName, GLuint, GLuint, GLsizei, GLsizei *, GLchar *) \
    X(void, glGetBooleanv, GLenum, GLboolean *) \
    X(GLenum, glGetError, void) \
    X(void, glGetIntegerv, GLenum, GLint *) \
    X(void, glGetProgramInfoLog, GLuint, GLsizei, GLsizei *, GLchar *) \
    X(void, glGetProgramiv, GLuint, GLenum, GLint *) \
    X(void, glGetQueryObjectuiv, GLuint, GLenum, GLuint *) \
    X(void, glGetShaderInfoLog, GLuint, GLsizei, GLsizei *, GLchar *) \
    X(void, glGetShaderiv, GLuint, GLenum, GLint *) \
    X(const GLubyte *, glGetString, GLenum) \
    X(const GLubyte *, glGetStringi, GLenum, GLuint) \
    X(GLint, glGetUniformLocation, GLuint, const GLchar *) \
    X(GLboolean, glIsEnabled, GLenum) \
    X(void, glLinkProgram, GLuint) \
    X(void *, glMapBufferRange, GLenum, GLintptr, GLsizeiptr, GLbitfield) \
    X(void, glReadPixels, GLint, GLint, GLsizei, GLsizei, GLenum, GLenum, void *) \
    X(void, glRenderbufferStorage, GLenum, GLenum, GLsizei, GLsizei) \
    X(void, glRenderbufferStorageMultisample, GLenum, GLsizei, GLenum, GLsizei, GLsizei) \
    X(void, glScissor, GLint, GLint, GLsizei, GLsizei) \
    X(void, glShaderSource, GLuint, GLsizei, const GLchar *const *, const GLint *) \
    X(void, glTexImage2D, GLenum, GLint, GLint, GLsizei, GLsizei, GLint, GLenum, GLenum, \
      const void *) \
    X(void, glTexImage3D, GLenum, GLint, GLint, GLsizei, GLsizei, GLsizei, GLint, GLenum, \
      GLenum, const void *) \
    X(void, glTexParameteri, GLenum, GLenum, GLint) \
    X(void, glTexSubImage2D, GLenum, GLint, GLint, GLint, GLsizei, GLsizei, GLenum, GLenum, const void *) \
    X(void, glTexSubImage3D, GLenum, GLint, GLint, GLint, GLint, GLsizei, GLsizei, GLsizei, \
      GLenum, GLenum, const void *) \
    X(void, glTransformFeedbackVaryings, GLuint, GLsizei, const GLchar *const *, GLenum) \
    X(void, glUniform1f, GLint, GLfloat) \
    X(void, glUniform1i, GLint, GLint) \
    X(void, glUniform2f, GLint, GLfloat, GLfloat) \
    X(void, glUniform3f, GLint, GLfloat, GLfloat, GLfloat) \
    X(void, glUniform4f, GLint, GLfloat, GLfloat, GLfloat, GLfloat) \
    X(void, glUniformMatrix4fv, GLint, GLsizei, GLboolean, const GLfloat *) \
    X(GLboolean, glUnmapBuffer, GLenum) \
    X(void, glUseProgram, GLuint) \
    X(void, glVertexAttribDivisor, GLuint, GLuint) \
    X(void, glVertexAttribIPointer, GLuint, GLint, GLenum, GLsizei, const void *) \
    X(void, glVertexAttribPointer, GLuint, GLint, GLenum, GLboolean, GLsizei, const void *) \
    X(void, glViewport, GLint, GLint, GLsizei, GLsizei) \
    /* end of the list */
/* clang-format on */

#endif
