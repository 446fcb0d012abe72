/* A generated program's text: taking it apart, shrinking it, and writing it out as a test. */
#include <stdio.h>
#include <stdlib.h>

#include "ivy/compiler.h"
#include "scene.h"

char *
without_marks(const char *marked)
{
    char *program = malloc(strlen(marked) + 1), *end = program;

    for (const char *c = marked; *c; c++) {
        if (*c == SPAN_BEGIN)
            c++;
        else if (*c != SPAN_END && !(*c == ' ' && end > program && end[-1] == ' '))
            *end++ = *c;
    }
    *end = '\0';
    return program;
}

char *
stage_source(const char *program, unsigned stage)
{
    char heading[48];

    snprintf(heading, sizeof heading, "[%s shader]\n", stage_names[stage]);

    const char *start = strstr(program, heading);

    if (!start)
        return NULL;
    start += strlen(heading);

    const char *end = strstr(start, "\n[");

    return strndup(start, end ? (size_t)(end - start) : strlen(start));
}

static size_t
span_end(const char *text, size_t start)
{
    for (int depth = 0;; start++) {
        depth += (text[start] == SPAN_BEGIN) - (text[start] == SPAN_END);
        if (!depth)
            return start + 1;
    }
}

struct shrinker {
    struct text *marked;
    bool (*fails)(const char *marked, void *data);
    void *data;
};

static bool
try_replacement(struct shrinker *s, size_t start, const char *replacement, size_t length)
{
    struct text trial = { 0 };

    text_append(&trial, s->marked->data, start);
    text_append(&trial, replacement, length);
    text_puts(&trial, s->marked->data + span_end(s->marked->data, start));

    bool still_fails = s->fails(trial.data, s->data);

    if (still_fails)
        SWAP(trial, *s->marked);
    text_free(&trial);
    return still_fails;
}

/* Tries the simplest thing of the span's kind, and then each span of that kind directly inside it. */
static bool
shrink_span(struct shrinker *s, size_t start)
{
    const char *text = s->marked->data, *simplest = simplest_of_kind(text[start + 1]);

    if (try_replacement(s, start, simplest, strlen(simplest)))
        return true;
    for (size_t i = start + 2; text[i] != SPAN_END; i = text[i] == SPAN_BEGIN ? span_end(text, i) : i + 1) {
        if (text[i] == SPAN_BEGIN && text[i + 1] == text[start + 1] &&
            try_replacement(s, start, text + i, span_end(text, i) - i))
            return true;
    }
    return false;
}

/* Statements go first, since each takes its expressions along. */
void
shrink(struct text *marked, bool (*fails)(const char *marked, void *data), void *data)
{
    struct shrinker s = { marked, fails, data };

    for (unsigned sweep = 0; sweep < 4; sweep++) {
        for (size_t i = 0; i < marked->length;) {
            bool candidate = marked->data[i] == SPAN_BEGIN && (sweep >= 2 || marked->data[i + 1] == SPAN_STATEMENT);

            i += !candidate || !shrink_span(&s, i);
        }
    }
}

bool
is_tessellated(const struct job *job)
{
    return strstr(job->program, "[tessellation ");
}

bool
uses_memory(const struct job *job)
{
    return strstr(job->program, "buffer Memory");
}

unsigned
group_count(const struct job *job)
{
    static const char before[] = "const int size = ";
    const char *size = strstr(job->program, before);

    return size ? MIN(CELLS / strtoul(size + strlen(before), NULL, 10), MOST_GROUPS) : 0;
}

static void
write_uniforms(const struct job *job, struct text *out)
{
    const struct inputs *in = &job->inputs;

    text_printf(out, "uniform ivec4 ui %d %d %d %d\n", in->ui[0], in->ui[1], in->ui[2], in->ui[3]);
    text_printf(out, "uniform uvec4 uu %u %u %u %u\n", in->uu[0], in->uu[1], in->uu[2], in->uu[3]);
    text_printf(out, "uniform vec4 uf %g %g %g %g\n", in->uf[0], in->uf[1], in->uf[2], in->uf[3]);
    for (unsigned i = 0; i < TABLE_LENGTH; i++) {
        text_printf(out, "uniform vec4 ua[%u] %g %g %g %g\n", i, in->ua[i][0], in->ua[i][1], in->ua[i][2],
                    in->ua[i][3]);
        text_printf(out, "uniform ivec4 bi[%u] %d %d %d %d\n", i, in->block.bi[i][0], in->block.bi[i][1],
                    in->block.bi[i][2], in->block.bi[i][3]);
    }
    text_puts(out, "uniform int images[0] 1\nuniform mat4 bm");
    for (unsigned i = 0; i < 16; i++)
        text_printf(out, " %g", in->block.bm[i % 4][i / 4]);
    text_puts(out, "\n");
}

static void
write_vertices(const struct job *job, struct text *out)
{
    text_puts(out, "[vertex data]\naf/float/4 ai/int/4\n");
    for (unsigned i = 0; i < SCENE_POINTS; i++) {
        const float *f = job->inputs.vertices[i].af;
        const int32_t *n = job->inputs.vertices[i].ai;

        text_printf(out, "%g %g %g %g %d %d %d %d\n", f[0], f[1], f[2], f[3], n[0], n[1], n[2], n[3]);
    }
}

static void
write_draw(const struct job *job, const struct picture *expected, struct text *out)
{
    text_puts(out, strstr(job->program, "gl_ClipDistance") ? "enable GL_CLIP_PLANE0\n" : "");
    text_puts(out, is_tessellated(job) ? "patch parameter vertices 1\n" : "");
    text_printf(out,
                "enable GL_PROGRAM_POINT_SIZE\nclear color 0 0 0 0\nclear\ndraw arrays %s 0 %d\n"
                "tolerance 0.002 0.002 0.002 0.002\n",
                is_tessellated(job) ? "GL_PATCHES" : "GL_POINTS", SCENE_POINTS);
    for (unsigned i = 0; i < SCENE_WIDTH * SCENE_HEIGHT; i++) {
        const uint8_t *pixel = expected->pixels[i / SCENE_WIDTH][i % SCENE_WIDTH];

        text_printf(out, "probe rgba %u %u %.4f %.4f %.4f %.4f\n", i % SCENE_WIDTH, i / SCENE_WIDTH, pixel[0] / 255.0,
                    pixel[1] / 255.0, pixel[2] / 255.0, pixel[3] / 255.0);
    }
}

void
write_shader_test(const struct job *job, const struct picture *expected, struct text *out)
{
    text_printf(out, "[require]\nGLSL >= %s\nSIZE %d %d\n\n%s",
                uses_memory(job)                       ? "4.20"
                : strstr(job->program, "#version 400") ? "4.00"
                                                       : "3.30",
                SCENE_WIDTH, SCENE_HEIGHT, job->program);
    if (!group_count(job))
        write_vertices(job, out);
    text_printf(out, "\n[test]\ntexture rgbw 0 (%d, %d)\n", TEXTURE_SIZE, TEXTURE_SIZE);
    text_puts(out, "texture checkerboard 1 0 (8, 8) (1, 0, 1, 1) (1, 0, 1, 1)\n");
    if (uses_memory(job))
        text_printf(
            out, "ssbo 0 %zu\natomic counters 1\ntexture storage %d 2D GL_R32I (1 %d %d)\nimage texture %d GL_R32I\n",
            sizeof expected->storage, IMAGE_UNIT, IMAGE_SIZE, IMAGE_SIZE, IMAGE_UNIT);
    write_uniforms(job, out);
    if (group_count(job))
        text_printf(out, "compute %u 1 1\n", group_count(job));
    else
        write_draw(job, expected, out);
    for (unsigned i = 0; i < ARRAY_SIZE(expected->storage); i++) {
        if (expected->storage[i])
            text_printf(out, "probe ssbo uint 0 %u == %u\n", 4 * i, expected->storage[i]);
    }
    if (uses_memory(job))
        text_printf(out, "probe atomic counter 0 == %u\n", expected->counter);
}
