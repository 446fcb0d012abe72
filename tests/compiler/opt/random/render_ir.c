/* Draws the scene by interpreting a linked program's IR. */
#include <math.h>
#include <stdlib.h>

#include "compiler/ir/interpret.h"
#include "compiler/program.h"
#include "scene.h"
#include "compiler/ir/access.h"

/* The interpreter's callbacks get this. */
struct drawing {
    const struct ivy_program *program;
    const uint32_t *uniforms;
    enum ivy_stage stage;
    uint32_t vertices[2][IR_SLOT_COUNT][4];
    unsigned vertex_count;
    uint32_t order;
    struct picture *picture;
    uint32_t texels[IMAGE_SIZE][IMAGE_SIZE], shared[4 * CELLS + 4];
};

static uint32_t *
find_memory(const struct ir_instr *instr, uint32_t sources[IR_MAX_SOURCES][4], void *data)
{
    struct drawing *d = data;
    const uint32_t *address = sources[IR_ACCESS_ADDRESS];

    if (ir_accesses_image(instr->op))
        return &d->texels[address[1] % IMAGE_SIZE][address[0] % IMAGE_SIZE];
    if (ir_accesses_shared(instr->op))
        return &d->shared[address[0] / 4 % ARRAY_SIZE(d->shared)];
    if (instr->access.table == IR_TABLE_COUNTERS)
        return &d->picture->counter;
    return &d->picture->storage[address[0] / 4 % ARRAY_SIZE(d->picture->storage)];
}

static void
sample(const struct ir_instr *instr, uint32_t sources[IR_MAX_SOURCES][4], uint32_t result[4], void *data)
{
    const struct drawing *d = data;
    unsigned sampler =
        instr->texture.sampler + (instr->src[IR_TEX_SAMPLER_INDEX] ? sources[IR_TEX_SAMPLER_INDEX][0] : 0);
    uint32_t *coord = sources[IR_TEX_COORD];
    float texel[4];

    if (instr->op == IR_TEX_SIZE) {
        result[0] = result[1] = TEXTURE_SIZE;
        return;
    }
    for (unsigned i = 0; i < 2 && instr->op != IR_TEX_FETCH; i++)
        coord[i] = ir_fold(IR_F2U, float_bits(bits_float(coord[i]) * TEXTURE_SIZE), 0, 0);
    scene_texel(d->uniforms[d->program->stages[d->stage].samplers[sampler].unit_offset],
                coord[0] + instr->texture.offset_u, coord[1] + instr->texture.offset_v, texel);
    memcpy(result, texel, sizeof texel);
}

static void
keep_vertex(const struct ir_invocation *invocation, enum ir_op op, void *data)
{
    struct drawing *d = data;

    if (op == IR_EMIT && d->vertex_count < ARRAY_SIZE(d->vertices))
        memcpy(d->vertices[d->vertex_count++], invocation->outputs, sizeof invocation->outputs);
}

static bool
run_stage(struct arena *arena, const struct ir_environment *environment, enum ivy_stage stage,
          struct ir_invocation *invocations, unsigned count)
{
    struct drawing *d = environment->data;

    d->stage = stage;
    arena_reset(arena);
    return ir_interpret(arena, d->program->stages[stage].ir, environment, invocations, count);
}

static struct ivy_program *
link_program(const char *text)
{
    struct ivy_shader *shaders[IVY_STAGES];
    size_t count = 0;

    for (unsigned stage = 0; stage < IVY_STAGES; stage++) {
        char *source = stage_source(text, stage);

        if (source)
            shaders[count++] =
                ivy_shader_compile(source, strlen(source), &(struct ivy_compile_options){ stage, IVY_PROFILE_CORE });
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

    for (uint32_t i = 0; offset >= 0 && i < program->resources[RESOURCE_UNIFORM].count; i++) {
        if (!strcmp(program->resources[RESOURCE_UNIFORM].items[i].name, name))
            memcpy(words + offset, data,
                   MIN(size, 16 * (size_t)MAX(program->resources[RESOURCE_UNIFORM].items[i].array_size, 1)));
    }
}

static bool
shade_quad(struct arena *arena, const struct ir_environment *environment, uint32_t vertex[IR_SLOT_COUNT][4], unsigned x,
           unsigned y, struct picture *picture)
{
    static struct ir_invocation pixels[IR_QUAD];

    for (unsigned i = 0; i < IR_QUAD; i++) {
        const float position[4] = { (float)(x + i % 2), (float)(y + (i >> 1)), 0.5f, 1 };
        const float flip[4] = { 1, 0.5f, -1, SCENE_HEIGHT - 0.5f };

        pixels[i].discarded = false;
        memcpy(pixels[i].inputs[0], vertex, sizeof pixels[i].inputs[0]);
        memcpy(pixels[i].system[IR_SYS_PIXEL], position, sizeof position);
        memcpy(pixels[i].system[IR_SYS_FLIP], flip, sizeof flip);
    }
    if (!run_stage(arena, environment, IVY_STAGE_FRAGMENT, pixels, IR_QUAD))
        return false;
    for (unsigned i = 0; i < 4 * IR_QUAD; i++) {
        float value = bits_float(pixels[i / 4].outputs[IR_OUT_COLOR0][i % 4]);

        if (!pixels[i / 4].discarded)
            picture->pixels[y + i / 8][x + i / 4 % 2][i % 4] = (uint8_t)lrintf(255 * CLAMP(value, 0, 1));
    }
    return true;
}

/* Replaces a vertex's outputs by those of the point that its patch gives. */
static bool
tessellate(struct arena *arena, struct ir_environment environment, struct ir_invocation *vertex, unsigned patch)
{
    static struct ir_patch_data given, made;
    static struct ir_invocation controls[IR_QUAD];
    const struct drawing *d = environment.data;

    memcpy(given.vertices[0], vertex->outputs, sizeof vertex->outputs);
    memset(&made, 0, sizeof made);
    memset(vertex->outputs, 0, sizeof vertex->outputs);
    vertex->system[IR_SYS_PRIMITIVE_ID][0] = patch;
    for (unsigned i = 0; i < IR_QUAD; i++) {
        controls[i].system[IR_SYS_INVOCATION_ID][0] = i;
        controls[i].system[IR_SYS_PRIMITIVE_ID][0] = patch;
    }
    environment.patch_inputs = &given;
    environment.patch_outputs = &made;
    if (!run_stage(arena, &environment, IVY_STAGE_TESS_CONTROL, controls,
                   d->program->stages[IVY_STAGE_TESS_CONTROL].layout.patch_vertices))
        return false;
    environment.patch_inputs = &made;
    return run_stage(arena, &environment, IVY_STAGE_TESS_EVALUATION, vertex, 1);
}

static bool
draw_point(struct arena *arena, const struct ir_environment *environment, const struct job *job, unsigned point,
           struct picture *picture)
{
    static struct ir_invocation vertex, primitive;
    struct drawing *d = environment->data;

    memset(vertex.outputs, 0, sizeof vertex.outputs);
    memset(primitive.outputs, 0, sizeof primitive.outputs);
    memcpy(vertex.inputs[0], &job->inputs.vertices[point], sizeof job->inputs.vertices[point]);
    vertex.system[IR_SYS_VERTEX_ID][0] = point;
    d->vertex_count = 0;

    bool finished = run_stage(arena, environment, IVY_STAGE_VERTEX, &vertex, 1);

    if (is_tessellated(job))
        finished &= tessellate(arena, *environment, &vertex, point);
    memcpy(primitive.inputs[0], vertex.outputs, sizeof vertex.outputs);
    if (d->program->stages[IVY_STAGE_GEOMETRY].ir)
        finished &= run_stage(arena, environment, IVY_STAGE_GEOMETRY, &primitive, 1);
    else
        keep_vertex(&vertex, IR_EMIT, d);

    for (unsigned i = 0; i < d->vertex_count; i++) {
        unsigned left = bits_float(d->vertices[i][IR_SLOT_POSITION][0]) > 0 ? POINT_SIZE : 0;
        bool clipped = bits_float(d->vertices[i][IR_SLOT_CLIP_DISTANCE0][0]) < 0;

        for (unsigned turn = 0; turn < 4 && !clipped; turn++) {
            unsigned quad = (turn ^ d->order) % 4;

            finished &= shade_quad(arena, environment, d->vertices[i], left + quad % 2 * 2, quad / 2 * 2, picture);
        }
    }
    return finished;
}

static bool
run_group(struct arena *arena, const struct ir_environment *environment, unsigned group)
{
    static struct ir_invocation invocations[CELLS];
    struct drawing *d = environment->data;
    const struct ir_shader *shader = d->program->stages[IVY_STAGE_COMPUTE].ir;
    unsigned count = ir_group_invocations(&shader->info);

    for (unsigned i = 0; i < count; i++)
        memcpy(invocations[i].group_place, (uint32_t[4]){ group, 0, 0, i }, sizeof invocations[i].group_place);
    d->stage = IVY_STAGE_COMPUTE;
    arena_reset(arena);
    return ir_interpret_group(arena, shader, environment, invocations, count, d->order);
}

bool
render_with_interpreter(const struct job *job, uint32_t order, struct picture *picture)
{
    const struct inputs *in = &job->inputs;
    struct ivy_program *program = link_program(job->program);
    bool drawn = ivy_program_ok(program);
    uint32_t *words = calloc(ivy_program_uniform_words(program) + 1, sizeof *words);
    struct arena arena = { 0 };
    struct drawing drawing = { program, words, .order = order, .picture = picture };
    struct ir_environment environment = {
        .uniforms = { words, ivy_program_uniform_words(program) },
        .blocks = { { (const uint32_t *)&in->block, sizeof in->block / sizeof(uint32_t) } },
        .texture = sample,
        .emit = keep_vertex,
        .memory = find_memory,
        .data = &drawing,
        .most_steps = 1 << 24,
    };

    if (drawn) {
        set_uniform(program, words, "ui", in->ui, sizeof in->ui);
        set_uniform(program, words, "uu", in->uu, sizeof in->uu);
        set_uniform(program, words, "uf", in->uf, sizeof in->uf);
        set_uniform(program, words, "ua", in->ua, sizeof in->ua);
        set_uniform(program, words, "images", &(uint32_t){ 1 }, sizeof(uint32_t));
    }
    for (unsigned i = 0, groups = group_count(job); drawn && i < (groups ?: SCENE_POINTS); i++) {
        unsigned turn = (i + order) % (groups ?: SCENE_POINTS);

        drawn = groups ? run_group(&arena, &environment, turn) : draw_point(&arena, &environment, job, turn, picture);
    }
    arena_free(&arena);
    free(words);
    ivy_program_release(program);
    return drawn;
}
