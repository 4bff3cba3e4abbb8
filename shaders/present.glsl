// Copies a finished picture to a framebuffer that does not convert to sRGB, such as a page's.
#include "scene.glsl"

#ifdef VERTEX
out vec2 place;

void main()
{
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * place - 1.0, 0.0, 1.0);
}
#endif

#ifdef FRAGMENT
uniform sampler2D picture;
in vec2 place;
out vec4 shown;

void main()
{
    // A page multiplies alpha in after the sRGB curve, and the picture has it before.
    vec4 color = texture(picture, place);
    shown = vec4(to_srgb(color.rgb / max(color.a, 1e-4)) * color.a, color.a);
}
#endif
