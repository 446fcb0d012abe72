/* Where a source puts things in memory (ARB_enhanced_layouts): the members of blocks, and captured outputs. */
#include "compiler/glsl/parse/parser.h"

/* --- offset and align --- */

static unsigned
layout_of(const struct variable *member)
{
    return declared_layout(member->block->storage, member->block->packing, member->row_major);
}

void
check_placement(struct parser *p, const struct block *block, const struct qualifiers *q)
{
    if (!(q->layout & (LAYOUT_OFFSET | LAYOUT_ALIGN)))
        return;
    require(p, FEATURE_ENHANCED_LAYOUTS, "a member's offset");
    if (block->packing != PACKING_STD140 && block->packing != PACKING_STD430)
        error_here(p, "offset and align need a std140 or std430 block");
    if (q->layout & LAYOUT_ALIGN && (!q->align || !is_power_of_two(q->align)))
        error_here(p, "align must be a power of two");
}

/* `before` is the member before it, or NULL. After an array with no size yet, the linker has to place the rest. */
void
place_member(struct parser *p, struct variable *member, const struct variable *before, const struct qualifiers *q,
             const struct qualifiers *of_block)
{
    check_placement(p, member->block, q);
    if (!has(p, FEATURE_ENHANCED_LAYOUTS))
        return;
    if (before && (before->offset < 0 || is_unsized(before->type))) {
        if (q->layout & (LAYOUT_OFFSET | LAYOUT_ALIGN))
            error_here(p, "`%s` cannot be placed after an array with no size", member->name->text);
        return;
    }

    uint32_t alignment = block_alignment(member->type, layout_of(member));
    uint64_t offset = before ? (uint64_t)before->offset + block_size(before->type, layout_of(before)) : 0;
    if (q->layout & LAYOUT_OFFSET) {
        if (q->offset % alignment)
            error_here(p, "the offset of `%s` must be a multiple of %u", member->name->text, alignment);
        if ((uint32_t)q->offset < offset)
            error_here(p, "`%s` would lie before the end of the member before it", member->name->text);
        offset = q->offset;
    }
    if ((q->layout | of_block->layout) & LAYOUT_ALIGN)
        alignment = MAX(alignment, (uint32_t)(q->layout & LAYOUT_ALIGN ? q : of_block)->align);
    member->offset = capped_count(ALIGN_UP(offset, alignment));
}

/* --- xfb_buffer, xfb_offset and xfb_stride --- */

/* Inputs take them too, so that both sides can share one text. */
uint32_t
capture_layout(const struct parser *p, enum storage_class storage)
{
    return storage == STORAGE_OUT && stage_of(p) == IVY_STAGE_FRAGMENT ? 0 : LAYOUT_CAPTURE;
}

void
set_capture_stride(struct parser *p, uint32_t buffer, int32_t stride)
{
    int32_t *declared = &p->unit->layout.capture_strides[buffer];

    if (stride % 4 || stride / 4 > MAX_CAPTURE_INTERLEAVED_COMPONENTS)
        error_here(p, "xfb_stride must be a multiple of 4, and at most %d", 4 * MAX_CAPTURE_INTERLEAVED_COMPONENTS);
    if (*declared >= 0 && *declared != stride)
        error_here(p, "xfb_stride contradicts an earlier layout");
    *declared = stride;
}

/* Takes in the stride too. */
uint32_t
capture_buffer_of(struct parser *p, const struct qualifiers *q, enum storage_class storage, uint32_t otherwise)
{
    uint32_t buffer = q->layout & LAYOUT_CAPTURE_BUFFER ? (uint32_t)q->capture_buffer : otherwise;

    if (buffer >= MAX_CAPTURE_BUFFERS)
        error_here(p, "there are only %d transform feedback buffers", MAX_CAPTURE_BUFFERS);
    if (storage != STORAGE_OUT)
        return buffer;
    p->unit->layout.declares_capture |= !!(q->layout & LAYOUT_CAPTURE);
    if (q->layout & LAYOUT_CAPTURE_STRIDE)
        set_capture_stride(p, buffer, q->capture_stride);
    return buffer;
}

static void
capture_at(struct parser *p, struct variable *variable, uint32_t offset)
{
    if (offset % capture_alignment(variable->type))
        error_here(p, "the xfb_offset of `%s` must be a multiple of %u", variable->name->text,
                   capture_alignment(variable->type));
    if (variable->storage != STORAGE_OUT || stage_of(p) == IVY_STAGE_TESS_CONTROL)
        return;
    if (is_unsized(variable->type))
        error_here(p, "`%s` needs a size to be captured", variable->name->text);
    variable->offset = capped_count(offset);
}

void
take_capture(struct parser *p, struct variable *variable, const struct qualifiers *q)
{
    uint32_t inherited = variable->block ? variable->block->capture_buffer : p->default_capture_buffer;

    variable->capture_buffer = capture_buffer_of(p, q, variable->storage, inherited);
    if (variable->block && variable->capture_buffer != inherited)
        error_here(p, "a member's xfb_buffer must be its block's");
    if (q->layout & LAYOUT_CAPTURE_OFFSET)
        capture_at(p, variable, q->capture_offset);
}

/* A block's offset captures all its members, each after the one before. */
void
capture_members(struct parser *p, const struct block *block, const struct qualifiers *q)
{
    uint32_t next = q->capture_offset;

    for (uint32_t i = 0; q->layout & LAYOUT_CAPTURE_OFFSET && i < block->member_count; i++) {
        struct variable *member = block->members[i];
        uint32_t alignment = capture_alignment(member->type);

        if (q->capture_offset % alignment)
            error_here(p, "the block's xfb_offset must be a multiple of %u", alignment);
        if (member->offset < 0)
            capture_at(p, member, ALIGN_UP(next, alignment));
        next = capped_count((uint64_t)MAX(member->offset, 0) + capture_size(member->type));
    }
}
