/* The generated stages of pixel rectangles. Their vertices come finished, with the image's coordinate as a normal. */
#include "gl/legacy/fixed/key.h"

void
fixed_write_pixel_vertex_shader(struct text *out)
{
    text_puts(out, "#version 130\nout vec3 ivy_texel;\n"
                   "void main() {\n"
                   "    gl_Position = gl_Vertex;\n"
                   "    ivy_texel = gl_Normal;\n"
                   "    gl_FrontColor = gl_Color;\n"
                   "    gl_FrontSecondaryColor = gl_SecondaryColor;\n"
                   "    gl_FogFragCoord = gl_FogCoord;\n");
    for (unsigned unit = 0; unit < LEGACY_UNITS; unit++)
        text_printf(out, "    gl_TexCoord[%u] = gl_MultiTexCoord%u;\n", unit, unit);
    text_puts(out, "}\n");
}

void
fixed_write_fragment_main(struct text *out, enum pixel_source source)
{
    static const char *const bodies[] = {
        [PIXELS_NONE] = "gl_FragColor = ivy_shade(gl_Color);",
        [PIXELS_FLAT] = "gl_FragColor = ivy_shade(gl_Color);",
        [PIXELS_COLOR] = "gl_FragColor = ivy_shade(LIMIT(TEXEL));",
        [PIXELS_DEPTH] = "gl_FragColor = ivy_shade(gl_Color); gl_FragDepth = TEXEL.r;",
        [PIXELS_DIRECT_COLOR] = "gl_FragColor = TEXEL;",
        [PIXELS_DIRECT_DEPTH] = "gl_FragDepth = TEXEL.r;",
        [PIXELS_DIRECT_STENCIL] = "if ((~TEXEL.r & uint(ivy_texel.z + 0.5)) != 0u) discard;",
    };

    if (source > PIXELS_FLAT)
        text_printf(out,
                    "in vec3 ivy_texel;\nuniform %ssampler2D ivy_image;\n"
                    "#define TEXEL texelFetch(ivy_image, min(ivec2(ivy_texel.xy), textureSize(ivy_image, 0) - 1), 0)\n",
                    source == PIXELS_DIRECT_STENCIL ? "u" : "");
    text_printf(out, "void main() { %s }\n", bodies[source]);
}
