/* What every generated program draws: two points of 4x4 pixels side by side, from fixed inputs.
 * One that uses memory may instead be a compute shader, which runs as many groups as have cells, but at most two.
 *
 * A program is the text of its shaders, each after a heading as in a .shader_test file.
 */
#pragma once

#include "compiler/stage.h"
#include "util/text.h"

enum { SCENE_WIDTH = 8, SCENE_HEIGHT = 4, POINT_SIZE = 4, SCENE_POINTS = 2, TEXTURE_SIZE = 8, TABLE_LENGTH = 4 };

enum { TOTALS = 8, CELLS = 600, IMAGE_UNIT = 2, IMAGE_SIZE = 32, MOST_GROUPS = 2 };

/* All of it starts as zeros. */
struct picture {
    uint8_t pixels[SCENE_HEIGHT][SCENE_WIDTH][4];
    uint32_t storage[TOTALS + 4 + 4 * CELLS], counter;
};

/* Floats are quarters from -16 to 16. Texture unit 0 has piglit's rgbw: red, green, blue and white
 * quadrants. Unit 1, which only images[0] reads, is plain magenta. */
struct inputs {
    int32_t ui[4];
    uint32_t uu[4];
    float uf[4], ua[TABLE_LENGTH][4];
    struct {
        int32_t bi[TABLE_LENGTH][4];
        float bm[4][4]; /* row by row */
    } block;
    struct {
        float af[4];
        int32_t ai[4];
    } vertices[SCENE_POINTS];
};

struct job {
    struct inputs inputs;
    char *program;
};

/* The generator wraps each part that may be replaced in SPAN_BEGIN, a letter for its kind, and SPAN_END. */
enum { SPAN_BEGIN = 1, SPAN_END = 2, SPAN_STATEMENT = 's' };

void generate_program(uint64_t seed, bool uses_memory, struct text *marked, struct inputs *inputs);
const char *simplest_of_kind(char kind);

/* Heap copies of a program without its marks, and of one stage's source; the latter may be NULL. */
char *without_marks(const char *marked);
char *stage_source(const char *program, unsigned stage);

static inline void
scene_texel(unsigned unit, unsigned x, unsigned y, float rgba[4])
{
    unsigned quadrant = (x >= TEXTURE_SIZE / 2) + 2 * (y >= TEXTURE_SIZE / 2);

    for (unsigned i = 0; i < 4; i++)
        rgba[i] = unit ? i != 1 : i == quadrant || i == 3 || quadrant == 3;
}

/* Each gives false if the program is refused. */
bool render_with_interpreter(const struct job *job, uint32_t order, struct picture *picture);
bool render_with_gl(const struct job *job, struct picture *picture);

/* Cuts down a marked program for as long as `fails` holds of it. */
void shrink(struct text *marked, bool (*fails)(const char *marked, void *data), void *data);
void write_shader_test(const struct job *job, const struct picture *expected, struct text *out);

/* Then each point is drawn as a patch of one vertex. */
bool is_tessellated(const struct job *job);
bool uses_memory(const struct job *job);
unsigned group_count(const struct job *job); /* 0 for a program that draws */
