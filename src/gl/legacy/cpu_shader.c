/* The application's vertex shader on the CPU, through the IR interpreter. */
#include "compiler/ir/interpret.h"
#include "gl/legacy/cpu_vertex.h"
#include "gl/legacy/fixed/variants.h"
#include "gl/framebuffer/framebuffer.h"

/* An endless shader ends here, as it would end in a reset on the GPU. */
enum { MOST_STEPS = 1 << 22 };

static bool
interpret(struct gl_context *ctx, struct arena *arena, struct gl_executable *executable,
          struct ir_invocation *invocation)
{
    jmp_buf failed;

    arena->on_failure = &failed;
    if (setjmp(failed))
        return gl_out_of_memory(ctx);

    uint32_t count = executable->program->uniform_words, *words = arena_array(arena, uint32_t, count + 1);
    struct ir_environment environment = { { words, count }, .most_steps = MOST_STEPS };

    memcpy(words, executable->words, count * sizeof *words);
    if (executable->has_builtin_uniforms)
        gl_fill_builtin_uniforms(ctx, executable, words);
    return ir_interpret(arena, executable->program->stages[IVY_STAGE_VERTEX].ir, &environment, invocation, 1);
}

static void
take_output(const struct ir_info *info, const struct ir_invocation *invocation, unsigned slot, float *out,
            unsigned count)
{
    foreach_bit (c, info->output_masks[slot] & BIT_MASK(count))
        out[c] = bits_float(invocation->outputs[slot][c]);
}

static void
take_outputs(const struct gl_context *ctx, const struct ir_info *info, const struct ir_invocation *invocation,
             struct cpu_vertex *out)
{
    float *colors[] = { out->colors[0], out->secondary, out->colors[1] };

    take_output(info, invocation, IR_SLOT_POSITION, out->clip, 4);
    take_output(info, invocation, IR_SLOT_FOG, &out->fog, 1);
    for (unsigned unit = 0; unit < LEGACY_UNITS; unit++)
        take_output(info, invocation, IR_SLOT_TEXCOORD0 + unit, out->texcoords[unit], 4);
    for (unsigned i = 0; i < ARRAY_SIZE(colors); i++) {
        bool one_sided = colors[i] == out->colors[1] && !ctx->shading.program_two_side;
        take_output(info, invocation, one_sided ? IR_SLOT_COLOR0 : IR_SLOT_COLOR0 + i, colors[i], 4);
        for (unsigned c = 0; c < 4 && gl_clamps(ctx, ctx->shading.clamp_vertex); c++)
            colors[i][c] = CLAMP(colors[i][c], 0, 1);
    }

    float clip_vertex[4];
    copy4(clip_vertex, out->clip);
    take_output(info, invocation, IR_SLOT_CLIP_VERTEX, clip_vertex, 4);
    cpu_vertex_measure(ctx, clip_vertex, out);
    take_output(info, invocation, IR_SLOT_CLIP_DISTANCE0, out->distances, 4);
    take_output(info, invocation, IR_SLOT_CLIP_DISTANCE1, out->distances + 4, 4);
}

void
cpu_vertex_shade(struct gl_context *ctx, const float *const inputs[STORE_SLOTS], struct cpu_vertex *out)
{
    struct gl_executable *executable = fixed_vertex_executable(ctx);

    if (!executable)
        return;

    const struct ir_info *info = &executable->program->stages[IVY_STAGE_VERTEX].ir->info;
    if (info->samplers_used || info->blocks_used || executable->stages & (TES | GS)) {
        gl_slow_path(ctx, "the raster position, selection and feedback use fixed function in place of a program with "
                          "vertex textures, vertex uniform blocks or a geometry shader");
        return;
    }

    struct ir_invocation invocation = { 0 };
    foreach_bit (attribute, info->inputs_read) {
        const float *value = inputs[attribute == ATTRIBUTE_GENERIC0 ? ATTRIBUTE_POSITION : attribute];
        memcpy(invocation.inputs[0][attribute], value, sizeof invocation.inputs[0][attribute]);
    }

    struct arena arena = { 0 };
    if (interpret(ctx, &arena, executable, &invocation))
        take_outputs(ctx, info, &invocation, out);
    arena_free(&arena);
}
