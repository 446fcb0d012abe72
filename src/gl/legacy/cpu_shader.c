/* The application's vertex stages, for results that the CPU needs. A plain vertex shader goes through the IR
 * interpreter, which is quick for a few vertices and disturbs nothing. */
#include <stdlib.h>

#include "compiler/ir/interpret.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/legacy/cpu_vertex.h"
#include "gl/legacy/fixed/variants.h"

/* An endless shader ends here, as it would end in a reset on the GPU. */
enum { MOST_STEPS = 1 << 22 };

static bool
interpret(struct gl_context *ctx, struct arena *arena, const struct vertex_store *store, const struct ir_shader *ir,
          const struct ir_environment *environment, struct vertex_outputs *out)
{
    jmp_buf failed;

    arena->on_failure = &failed;
    if (setjmp(failed))
        return gl_out_of_memory(ctx);
    for (uint32_t i = 0; i < store->vertex_count; i++) {
        struct ir_invocation invocation = { 0 };
        const float *inputs[STORE_SLOTS];

        cpu_vertex_inputs(ctx, store, i, inputs);
        foreach_bit (attribute, ir->info.inputs_read) {
            const float *value = inputs[attribute == ATTRIBUTE_GENERIC0 ? ATTRIBUTE_POSITION : attribute];
            memcpy(invocation.inputs[0][attribute], value, sizeof invocation.inputs[0][attribute]);
        }
        arena_reset(arena);
        if (ir_interpret(arena, ir, environment, &invocation, 1))
            memcpy(out[i].slots, invocation.outputs, sizeof out[i].slots);
    }
    return true;
}

static bool
interpret_store(struct gl_context *ctx, const struct vertex_store *store, struct gl_executable *executable,
                struct shaded_vertices *out)
{
    uint32_t count = executable->program->uniform_words, *words = gl_calloc(ctx, count + 1, sizeof *words);
    struct arena arena = { 0 };
    bool done = false;

    out->vertices = gl_calloc(ctx, store->vertex_count, sizeof *out->vertices);
    if (words && out->vertices) {
        gl_executable_inherit(executable);
        memcpy(words, executable->words, count * sizeof *words);
        if (executable->has_builtin_uniforms)
            gl_fill_builtin_uniforms(ctx, executable, words);
        done = interpret(ctx, &arena, store, executable->program->stages[IVY_STAGE_VERTEX].ir,
                         &(struct ir_environment){ { words, count }, .most_steps = MOST_STEPS }, out->vertices);
    }
    arena_free(&arena);
    free(words);
    return done;
}

static bool
needs_gpu(const struct ivy_program *program)
{
    const struct program_stage *stage = &program->stages[IVY_STAGE_VERTEX];

    return program->stage_mask != VS || stage->sampler_count || stage->block_count || stage->image_count ||
           stage->storage_block_count || stage->counter_buffer_count;
}

bool
cpu_shade_store(struct gl_context *ctx, const struct vertex_store *store, unsigned stages, struct shaded_vertices *out)
{
    *out = (struct shaded_vertices){ 0 };
    if (!legacy_has_vertex_program(ctx))
        return true;

    struct gl_executable *executable = gl_retain(fixed_vertex_executable(ctx, stages));
    if (!executable)
        return false;

    const struct ivy_program *program = executable->program;
    const struct ir_info *last = &program->stages[stage_before(program->stage_mask, IVY_STAGE_FRAGMENT)].ir->info;
    memcpy(out->written, last->output_masks, sizeof out->written);

    bool done =
        needs_gpu(program) ? capture_store(ctx, store, executable, out) : interpret_store(ctx, store, executable, out);
    gl_release(ctx, executable);
    if (!done)
        free(out->vertices);
    return done;
}

static void
take_output(const struct shaded_vertices *shaded, uint32_t index, unsigned slot, float *out, unsigned count)
{
    foreach_bit (c, shaded->written[slot] & BIT_MASK(count))
        out[c] = bits_float(shaded->vertices[index].slots[slot][c]);
}

void
cpu_vertex_take_outputs(const struct gl_context *ctx, const struct shaded_vertices *shaded, uint32_t index,
                        struct cpu_vertex *out)
{
    float *colors[] = { out->colors[0], out->secondary, out->colors[1] };

    take_output(shaded, index, IR_SLOT_POSITION, out->clip, 4);
    take_output(shaded, index, IR_SLOT_FOG, &out->fog, 1);
    for (unsigned unit = 0; unit < LEGACY_UNITS; unit++)
        take_output(shaded, index, IR_SLOT_TEXCOORD0 + unit, out->texcoords[unit], 4);
    for (unsigned i = 0; i < ARRAY_SIZE(colors); i++) {
        bool one_sided = colors[i] == out->colors[1] && !ctx->shading.program_two_side;
        take_output(shaded, index, one_sided ? IR_SLOT_COLOR0 : IR_SLOT_COLOR0 + i, colors[i], 4);
        for (unsigned c = 0; c < 4 && gl_clamps(ctx, ctx->shading.clamp_vertex); c++)
            colors[i][c] = CLAMP(colors[i][c], 0, 1);
    }

    float clip_vertex[4];
    copy4(clip_vertex, out->clip);
    take_output(shaded, index, IR_SLOT_CLIP_VERTEX, clip_vertex, 4);
    cpu_vertex_measure(ctx, clip_vertex, out);
    take_output(shaded, index, IR_SLOT_CLIP_DISTANCE0, out->distances, 4);
    take_output(shaded, index, IR_SLOT_CLIP_DISTANCE1, out->distances + 4, 4);
}
