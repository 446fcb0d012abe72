/* Draws the scene by interpreting a linked program's IR. */
#include <math.h>
#include <stdlib.h>

#include "compiler/ir/interpret.h"
#include "compiler/program.h"
#include "scene.h"

static void
sample(const struct ir_instr *instr, uint32_t sources[IR_MAX_SOURCES][4], uint32_t result[4], void *data)
{
    uint32_t *coord = sources[IR_TEX_COORD];
    float texel[4];

    for (unsigned i = 0; i < 2 && instr->op != IR_TEX_FETCH; i++)
        coord[i] = ir_fold(IR_F2U, float_bits(bits_float(coord[i]) * TEXTURE_SIZE), 0, 0);
    scene_texel(coord[0], coord[1], texel);
    memcpy(result, texel, sizeof texel);
}

static void
keep_vertex(const struct ir_invocation *invocation, enum ir_op op, void *data)
{
    memcpy(data, invocation->outputs, sizeof invocation->outputs);
}

static struct ivy_program *
link_program(const char *text)
{
    struct ivy_shader *shaders[IVY_STAGES];
    size_t count = 0;

    for (unsigned stage = 0; stage < IVY_STAGES; stage++) {
        char *source = stage_source(text, stage);

        if (source)
            shaders[count++] = ivy_shader_compile(source, strlen(source), &(struct ivy_compile_options){ stage, IVY_PROFILE_CORE });
        free(source);
    }

    struct ivy_program *program = ivy_program_link(shaders, count, NULL);

    while (count--)
        ivy_shader_release(shaders[count]);
    return program;
}

static void
set_uniform(const struct ivy_program *program, uint32_t *words, const char *name, const void *data, size_t size)
{
    int offset = ivy_program_uniform(program, name);

    for (uint32_t i = 0; offset >= 0 && i < program->uniform_count; i++) {
        if (!strcmp(program->uniforms[i].name, name))
            memcpy(words + offset, data, MIN(size, 16 * (size_t)MAX(program->uniforms[i].array_size, 1)));
    }
}

static bool
shade_quad(struct arena *arena, const struct ir_shader *shader, const struct ir_environment *environment,
           const struct ir_invocation *vertex, unsigned x, unsigned y, struct picture *picture)
{
    static struct ir_invocation pixels[IR_QUAD];

    for (unsigned i = 0; i < IR_QUAD; i++) {
        const float position[4] = { (float)(x + i % 2), (float)(y + (i >> 1)), 0.5f, 1 };
        const float flip[4] = { 1, 0.5f, -1, SCENE_HEIGHT - 0.5f };

        pixels[i].discarded = false;
        memcpy(pixels[i].inputs[0], vertex->outputs, sizeof vertex->outputs);
        memcpy(pixels[i].system[IR_SYS_PIXEL], position, sizeof position);
        memcpy(pixels[i].system[IR_SYS_FLIP], flip, sizeof flip);
    }
    if (!ir_interpret(arena, shader, environment, pixels, IR_QUAD))
        return false;
    for (unsigned i = 0; i < 4 * IR_QUAD; i++) {
        float value = bits_float(pixels[i / 4].outputs[IR_OUT_COLOR0][i % 4]);

        if (!pixels[i / 4].discarded)
            picture->pixels[y + i / 8][x + i / 4 % 2][i % 4] = (uint8_t)lrintf(255 * CLAMP(value, 0, 1));
    }
    return true;
}

static bool
draw_point(struct arena *arena, const struct ivy_program *program, struct ir_environment *environment,
           const struct job *job, unsigned point, struct picture *picture)
{
    static struct ir_invocation vertex, primitive;
    const struct ir_shader *geometry = program->stages[IVY_STAGE_GEOMETRY].ir;

    memset(vertex.outputs, 0, sizeof vertex.outputs);
    memcpy(vertex.inputs[0], &job->inputs.vertices[point], sizeof job->inputs.vertices[point]);
    vertex.system[IR_SYS_VERTEX_ID][0] = point;
    environment->data = vertex.outputs;

    bool finished = ir_interpret(arena, program->stages[IVY_STAGE_VERTEX].ir, environment, &vertex, 1);

    memcpy(primitive.inputs[0], vertex.outputs, sizeof vertex.outputs);
    finished &= !geometry || ir_interpret(arena, geometry, environment, &primitive, 1);

    unsigned left = bits_float(vertex.outputs[IR_SLOT_POSITION][0]) > 0 ? POINT_SIZE : 0;

    for (unsigned quad = 0; quad < 4 && finished; quad++) {
        arena_reset(arena);
        finished = shade_quad(arena, program->stages[IVY_STAGE_FRAGMENT].ir, environment, &vertex, left + quad % 2 * 2,
                              quad / 2 * 2, picture);
    }
    return finished;
}

bool
render_with_interpreter(const struct job *job, struct picture *picture)
{
    const struct inputs *in = &job->inputs;
    struct ivy_program *program = link_program(job->program);
    bool drawn = ivy_program_ok(program);
    uint32_t *words = calloc(ivy_program_uniform_words(program) + 1, sizeof *words);
    struct arena arena = { 0 };
    struct ir_environment environment = {
        .uniforms = { words, ivy_program_uniform_words(program) },
        .blocks = { { (const uint32_t *)in->bi, sizeof in->bi / sizeof(uint32_t) } },
        .texture = sample,
        .emit = keep_vertex,
        .most_steps = 1 << 24,
    };

    if (drawn) {
        set_uniform(program, words, "ui", in->ui, sizeof in->ui);
        set_uniform(program, words, "uu", in->uu, sizeof in->uu);
        set_uniform(program, words, "uf", in->uf, sizeof in->uf);
        set_uniform(program, words, "ua", in->ua, sizeof in->ua);
    }
    for (unsigned point = 0; drawn && point < SCENE_POINTS; point++)
        drawn = draw_point(&arena, program, &environment, job, point, picture);
    arena_free(&arena);
    free(words);
    ivy_program_release(program);
    return drawn;
}
