/* A trefoil knot over a tiled floor: lit, textured with mip levels, depth-tested, with a blended shadow. */
#include "scene.h"

#include <epoxy/gl.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>

enum { ALONG = 240, AROUND = 24, TEXTURE_SIZE = 128 };

struct vec3 {
    float x, y, z;
};

struct vertex {
    struct vec3 position, normal;
    float u, v;
};

static const char vertex_source[] = "uniform mat4 camera;\n"
                                    "uniform mat4 model;\n"
                                    "attribute vec3 position, normal;\n"
                                    "attribute vec2 coordinate;\n"
                                    "varying vec3 place, facing;\n"
                                    "varying vec2 uv;\n"
                                    "void main() {\n"
                                    "    vec4 world = model * vec4(position, 1.0);\n"
                                    "    place = world.xyz;\n"
                                    "    facing = normal;\n"
                                    "    uv = coordinate;\n"
                                    "    gl_Position = camera * world;\n"
                                    "}\n";

static const char lit_source[] = "precision highp float;\n"
                                 "uniform sampler2D pattern;\n"
                                 "uniform vec3 light, eye, sky, dark, bright;\n"
                                 "varying vec3 place, facing;\n"
                                 "varying vec2 uv;\n"
                                 "void main() {\n"
                                 "    vec3 n = normalize(facing), l = normalize(light), v = eye - place;\n"
                                 "    vec3 paint = mix(dark, bright, texture2D(pattern, uv).r);\n"
                                 "    float gloss = pow(max(dot(n, normalize(l + normalize(v))), 0.0), 60.0);\n"
                                 "    vec3 colour = paint * (0.3 + 0.8 * max(dot(n, l), 0.0)) + 0.5 * gloss;\n"
                                 "    gl_FragColor = vec4(mix(colour, sky, smoothstep(12.0, 40.0, length(v))), 1.0);\n"
                                 "}\n";

static const char shadow_source[] = "void main() { gl_FragColor = vec4(0.62, 0.64, 0.72, 1.0); }\n";

static const struct vec3 light = { -0.5f, 1.0f, 0.6f }, eye = { 0, 5.2f, 12.5f }, sky = { 0.80f, 0.88f, 0.95f };
static const float tilt = 0.2f;

static struct vec3
combine(struct vec3 a, float s, struct vec3 b, float t)
{
    return (struct vec3){ a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t };
}

static struct vec3
unit_cross(struct vec3 a, struct vec3 b)
{
    struct vec3 c = { a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x };
    return combine(c, 1 / sqrtf(c.x * c.x + c.y * c.y + c.z * c.z), c, 0);
}

static struct vec3
trefoil(float t)
{
    return (struct vec3){ sinf(t) + 2 * sinf(2 * t), 3.5f + 0.9f * (cosf(t) - 2 * cosf(2 * t)), -sinf(3 * t) };
}

static struct vertex
knot_vertex(int along, int around)
{
    float t = 2 * M_PI * along / ALONG, angle = 2 * M_PI * around / AROUND;
    struct vec3 tangent = combine(trefoil(t + 0.01f), 1, trefoil(t - 0.01f), -1);
    struct vec3 side = unit_cross(tangent, (struct vec3){ 0, 0, 1 });
    struct vec3 normal = combine(side, cosf(angle), unit_cross(tangent, side), sinf(angle));

    return (struct vertex){ combine(trefoil(t), 1, normal, 0.5f), normal,
                            24.0f * along / ALONG + 1.0f * around / AROUND, 3.0f * around / AROUND };
}

enum { KNOT_VERTICES = (ALONG + 1) * (AROUND + 1), KNOT_INDICES = ALONG * AROUND * 6 };

/* The knot, then the floor's four corners. */
static void
upload_geometry(void)
{
    static struct vertex vertices[KNOT_VERTICES + 4];
    static GLushort indices[KNOT_INDICES];
    static const int corners[6] = { 0, 1, AROUND + 1, 1, AROUND + 2, AROUND + 1 };
    GLuint buffers[2];

    for (int i = 0; i < KNOT_VERTICES; i++)
        vertices[i] = knot_vertex(i / (AROUND + 1), i % (AROUND + 1));
    for (int i = 0; i < 4; i++) {
        float x = i & 1 ? 60 : -60, z = i & 2 ? -60 : 60;
        vertices[KNOT_VERTICES + i] = (struct vertex){ { x, 0, z }, { 0, 1, 0 }, (x + z) / 4, (x - z) / 4 };
    }
    for (int i = 0; i < KNOT_INDICES; i++)
        indices[i] = i / 6 + i / 6 / AROUND + corners[i % 6];

    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    for (size_t i = 0; i < 3; i++) {
        glVertexAttribPointer(i, i < 2 ? 3 : 2, GL_FLOAT, GL_FALSE, sizeof *vertices,
                              (void *)(i * sizeof(struct vec3)));
        glEnableVertexAttribArray(i);
    }
}

static void
upload_pattern(void)
{
    static GLubyte texels[TEXTURE_SIZE][TEXTURE_SIZE][4];
    GLuint texture;

    for (int y = 0; y < TEXTURE_SIZE; y++) {
        for (int x = 0; x < TEXTURE_SIZE; x++)
            texels[y][x][0] = (x ^ y) & TEXTURE_SIZE / 2 ? 255 : 0;
    }
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, TEXTURE_SIZE, TEXTURE_SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glGenerateMipmap(GL_TEXTURE_2D);
}

/* Links and uses a program. 0 on failure. */
static GLuint
start_program(const char *name, const char *fragment_source, float aspect, const float model[16])
{
    GLuint program = glCreateProgram();
    GLint linked = 0;

    printf("Program \"%s\":\n", name);
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        const char *source = i ? fragment_source : vertex_source;
        glShaderSource(shader, 1, &source, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glBindAttribLocation(program, 0, "position");
    glBindAttribLocation(program, 1, "normal");
    glBindAttribLocation(program, 2, "coordinate");
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[1024] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        fprintf(stderr, "ivy-demo: GL error 0x%04x; the link failed: %s\n", glGetError(), log);
        return 0;
    }

    /* Perspective from `eye`, looking down by `tilt`, with the near plane at 1 and no far one. */
    float c = cosf(tilt), s = sinf(tilt), zoom = 2.7f, up = s * eye.z - c * eye.y, away = s * eye.y + c * eye.z;
    // clang-format off
    const float camera[16] = {
        zoom / aspect, 0,         0,        0,
        0,             zoom * c,  -s,       -s,
        0,             -zoom * s, -c,       -c,
        0,             zoom * up, away - 2, away,
    };
    // clang-format on
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "camera"), 1, GL_FALSE, camera);
    glUniformMatrix4fv(glGetUniformLocation(program, "model"), 1, GL_FALSE, model);
    return program;
}

static void
set_vec3(GLuint program, const char *name, struct vec3 value)
{
    glUniform3f(glGetUniformLocation(program, name), value.x, value.y, value.z);
}

bool
scene_draw(int width, int height)
{
    const float identity[16] = { [0] = 1, [5] = 1, [10] = 1, [15] = 1 };
    const float onto_floor[16] = { [0] = 1, [4] = -light.x, [6] = -light.z, [10] = 1, [13] = 0.02f, [15] = 1 };

    upload_geometry();
    upload_pattern();

    /* Without its buffers, a draw would take their offsets for pointers. */
    GLenum error = glGetError();
    if (error) {
        fprintf(stderr, "ivy-demo: GL error 0x%04x\n", error);
        return false;
    }
    glViewport(0, 0, width, height);
    glClearColor(sky.x, sky.y, sky.z, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);

    GLuint lit = start_program("lit", lit_source, (float)width / height, identity);
    if (!lit)
        return false;
    set_vec3(lit, "light", light);
    set_vec3(lit, "eye", eye);
    set_vec3(lit, "sky", sky);
    set_vec3(lit, "dark", (struct vec3){ 0.05f, 0.38f, 0.14f });
    set_vec3(lit, "bright", (struct vec3){ 0.45f, 0.78f, 0.25f });
    glDrawElements(GL_TRIANGLES, KNOT_INDICES, GL_UNSIGNED_SHORT, NULL);
    set_vec3(lit, "dark", (struct vec3){ 0.62f, 0.58f, 0.54f });
    set_vec3(lit, "bright", (struct vec3){ 0.92f, 0.90f, 0.85f });
    glDrawArrays(GL_TRIANGLE_STRIP, KNOT_VERTICES, 4);

    /* The flattened knot overlaps itself. The stencil lets each pixel darken only once. */
    if (!start_program("shadow", shadow_source, (float)width / height, onto_floor))
        return false;
    glEnable(GL_STENCIL_TEST);
    glClear(GL_STENCIL_BUFFER_BIT);
    glStencilFunc(GL_EQUAL, 0, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    glEnable(GL_BLEND);
    glBlendFunc(GL_DST_COLOR, GL_ZERO);
    glDrawElements(GL_TRIANGLES, KNOT_INDICES, GL_UNSIGNED_SHORT, NULL);
    return true;
}
