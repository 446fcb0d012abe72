/* A stage's block of constants, which the CPU fills from the uniforms and the uniform blocks.
 *
 * Only constant buffer 0 is known to be safe on this chip, and it lies in the batch's state. So a uniform block's words
 * are copied as the draw is recorded, and again whenever its buffer may have been written. While a write of the GPU's
 * is pending, a variant reads them through messages instead.
 */
#include "driver/emit/emit.h"

static const uint32_t headers[DRAW_STAGES] = {
    [IVY_STAGE_VERTEX] = HW_HEADER(constant_vs, HW_DWORDS_constant_vs),
    [IVY_STAGE_TESS_CONTROL] = HW_HEADER(constant_hs, HW_DWORDS_constant_vs),
    [IVY_STAGE_TESS_EVALUATION] = HW_HEADER(constant_ds, HW_DWORDS_constant_vs),
    [IVY_STAGE_GEOMETRY] = HW_HEADER(constant_gs, HW_DWORDS_constant_vs),
    [IVY_STAGE_FRAGMENT] = HW_HEADER(constant_ps, HW_DWORDS_constant_vs),
};

_Static_assert(GEN7_SOURCES - GEN7_BLOCK0 == MAX_STAGE_BLOCKS, "each block is a source");

/* --- Uniform blocks --- */

static const struct ivy_buffer_range *
stage_block(const struct ivy_context *context, enum ivy_stage which, unsigned block)
{
    return &context->blocks[context->pipeline->stages[which].program->blocks[block]];
}

/* As stage_state has it. The application writes its own memory and its mappings without a word. */
static uint64_t
count_block_writes(const struct ivy_context *context, enum ivy_stage which)
{
    uint64_t writes = 1;

    foreach_bit (block, context->stages[which].copied_blocks) {
        const struct ivy_resource *buffer = stage_block(context, which, block)->resource;

        if (buffer && (buffer->mappings || buffer->bo->borrowed))
            return 0;
        writes += buffer ? buffer->writes : 0;
    }
    return writes;
}

/* Another context's batch may hold a write, which is counted as it is recorded but submitted without a word. */
static bool
cpu_can_read(struct ivy_context *context, struct bo *bo)
{
    unsigned batches = bo->open_batches;

    if (bo->shared || (batches && batches > (batch_find(&context->batch, bo) != NULL)))
        return false;
    return !in_use(context, bo, false) && bo_map(bo);
}

bool
watch_blocks(struct ivy_context *context, enum ivy_stage which, const struct gen7_kernel *kernel)
{
    struct stage_state *stage = &context->stages[which];

    stage->copied_blocks = kernel->constants.sources >> GEN7_BLOCK0;
    context->stages_copying_blocks |= BIT(which);
    stage->block_writes = count_block_writes(context, which);
    foreach_bit (block, stage->copied_blocks) {
        const struct ivy_resource *buffer = stage_block(context, which, block)->resource;

        if (buffer && !cpu_can_read(context, buffer->bo))
            return false;
    }
    return true;
}

void
notice_block_writes(struct ivy_context *context)
{
    foreach_bit (which, context->stages_copying_blocks) {
        uint64_t writes = count_block_writes(context, which);

        if (!writes || writes != context->stages[which].block_writes)
            context->dirty |= (DIRTY_KEY | DIRTY_CONSTANTS) << which;
    }
}

/* A block's last 16 bytes may reach into the padding that every buffer has. */
struct ivy_buffer_range
readable_block(const struct ivy_buffer_range *range)
{
    uint32_t width = range->resource ? range->resource->desc.width : 0, offset = MIN(range->offset, width);

    return (struct ivy_buffer_range){ range->resource, offset, ALIGN_UP(MIN(range->size, width - offset), 16) };
}

static NOINLINE struct gen7_words
block_words(const struct ivy_buffer_range *bound)
{
    struct ivy_buffer_range range = readable_block(bound);
    const uint32_t *words = range.size ? bo_map(range.resource->bo) : NULL;

    return words ? (struct gen7_words){ words + range.offset / 4, range.size / 4 } : (struct gen7_words){ 0 };
}

/* --- Filling and pushing --- */

static ALWAYS_INLINE void
fill_constants(const struct ivy_context *context, enum ivy_stage which, const struct gen7_kernel *kernel,
               uint32_t *block)
{
    struct gen7_words sources[GEN7_SOURCES];

    sources[GEN7_UNIFORMS] =
        (struct gen7_words){ context->uniforms ?: context->pipeline->program->uniform_defaults, UINT32_MAX };
    sources[GEN7_SYSTEM] = (struct gen7_words){ (const uint32_t *)context->system, UINT32_MAX };
    foreach_bit (number, kernel->constants.sources >> GEN7_BLOCK0)
        sources[GEN7_BLOCK0 + number] = block_words(stage_block(context, which, number));
    gen7_fill_constants(&kernel->constants, sources, block);
}

bool
stream_constants(struct ivy_context *context, enum ivy_stage which, const struct gen7_kernel *kernel)
{
    struct stage_state *stage = &context->stages[which];
    struct ivy_buffer_range range;
    uint32_t *block = ivy_stream(context, kernel->constants.words * 4, &range);

    if (!block)
        return out_of_memory(context);
    fill_constants(context, which, kernel, block);
    ASSIGN(stage->pulled.resource, range.resource);
    stage->pulled = range;
    stage->pulled_words = block;
    context->dirty |= DIRTY_BINDINGS << which;
    return true;
}

/* The vertex stage's are compared with the last, since sending them takes a stall. */
static ALWAYS_INLINE void
push_constants(struct ivy_context *context, enum ivy_stage which, const uint32_t *block, uint32_t registers)
{
    struct batch *batch = &context->batch;
    struct pushed *pushed = &context->sent.pushed[which];

    if (pushed->valid && pushed->registers == registers) {
        if (!registers)
            return;
        if (which == IVY_STAGE_VERTEX && !memcmp(block, batch->state.map + pushed->offset / 4, registers * 32)) {
            batch->state_bytes = batch_state_offset(batch, block);
            return;
        }
    }
    *pushed = (struct pushed){ registers ? batch_state_offset(batch, block) : 0, registers, true };
    if (which == IVY_STAGE_VERTEX)
        before_vs_state(context);
    *EMIT(context, constant_vs, .length0 = registers, .buffer0 = pushed->offset, .mocs = HW_MOCS_L3) = headers[which];
}

void
emit_push_constants(struct ivy_context *context, enum ivy_stage which, const uint32_t *block, uint32_t registers)
{
    push_constants(context, which, block, registers);
}

static ALWAYS_INLINE uint32_t *
build_block(struct ivy_context *context, enum ivy_stage which, const struct gen7_kernel *kernel)
{
    uint32_t registers = kernel ? kernel->constants.push_registers : 0, *block = NULL;

    if (registers && unlikely(builds_constants_in_stream(kernel))) {
        block = memcpy(batch_state(&context->batch, registers * 32, 32), context->stages[which].pulled_words,
                       registers * 32);
    } else if (registers) {
        block = batch_state(&context->batch, kernel->constants.words * 4, 32);
        fill_constants(context, which, kernel, block);
    }
    return block;
}

uint32_t *
build_constants(struct ivy_context *context, enum ivy_stage which, const struct gen7_kernel *kernel)
{
    return build_block(context, which, kernel);
}

void
emit_constants(struct ivy_context *context, uint64_t dirty)
{
    foreach_bit (which, dirty_stages(dirty, DIRTY_CONSTANTS) & (context->present_stages | GS | FS)) {
        const struct gen7_kernel *kernel = stage_kernel(context, which);

        push_constants(context, which, build_block(context, which, kernel),
                       kernel ? kernel->constants.push_registers : 0);
    }
}
