/* Sums up what a shader reads and writes. */
#include "compiler/ir/access.h"
#include "compiler/ir/build_state.h"

static void
note_input(struct ir_info *info, const struct ir_instr *instr)
{
    unsigned mode = instr->io.interpolation & IR_MODE_BITS;

    info->inputs_read |= BIT64(instr->io.slot);
    info->input_masks[instr->io.slot] |= instr->read_mask;
    if (mode == IR_FLAT)
        info->flat_inputs |= BIT64(instr->io.slot);
    else if (mode == IR_SHADE_MODEL)
        info->shade_model_inputs |= BIT64(instr->io.slot);
}

static void
note_access(struct ir_info *info, const struct ir_instr *instr)
{
    if (ir_accesses_shared(instr->op))
        return;
    info->bindings_used[instr->access.table] |= ir_access_bindings(instr->access);
    if (ir_ops[instr->op].writes) {
        info->bindings_written[instr->access.table] |= ir_access_bindings(instr->access);
        info->writes_memory = true;
    }
}

static void
note_texture(struct ir_info *info, const struct ir_instr *instr)
{
    struct ir_texture texture = instr->texture;
    uint32_t samplers = BIT_MASK(texture.sampler_count) << texture.sampler;

    info->samplers_used |= samplers;
    info->samplers_gathered |= instr->op == IR_TEX_GATHER ? samplers : 0;
    info->samplers_fetched |= instr->op == IR_TEX_FETCH ? samplers : 0;
    info->gather_surfaces |= texture.gather_surface ? samplers : 0;
}

static void
note_patch_input(struct ir_info *info, const struct ir_instr *instr)
{
    foreach_bit (slot, instr->src[IR_PATCH_VERTEX] ? ir_patch_slots(instr) : 0) {
        info->inputs_read |= BIT64(slot);
        info->input_masks[slot] |= instr->read_mask;
    }
}

void
ir_add_patch_slots(const struct ir_shader *shader, struct ir_patch *patch)
{
    for (const struct ir_instr *instr = shader->instrs; instr < shader->instrs + shader->count; instr++) {
        if (ir_op_has(instr->op, IR_ACCESSES_PATCH) &&
            (instr->op != IR_PATCH_INPUT || shader->stage == IVY_STAGE_TESS_EVALUATION))
            *(instr->src[IR_PATCH_VERTEX] ? &patch->vertex_slots : &patch->slots) |= ir_patch_slots(instr);
    }
}

void
ir_derive_info(struct ir_shader *shader)
{
    struct ir_info *info = &shader->info;
    uint32_t depth = 0;

    memset(&info->inputs_read, 0, sizeof *info - offsetof(struct ir_info, inputs_read));
    for (const struct ir_instr *instr = shader->instrs; instr < shader->instrs + shader->count; instr++) {
        if (ir_op_has(instr->op, IR_IS_ALU | IR_IS_CONSTANT))
            continue;
        switch (instr->op) {
        case IR_INPUT: note_input(info, instr); break;
        case IR_PATCH_INPUT: note_patch_input(info, instr); break;
        case IR_EMIT: info->streams |= BIT(instr->stream); break;
        case IR_SYSTEM: info->system_values |= BIT64(instr->io.slot); break;
        case IR_UNIFORM: info->indexes_uniforms |= instr->src[0] != IR_NONE; break;
        case IR_BLOCK: info->blocks_used |= BIT_MASK(instr->block.more + 1) << instr->block.index; break;
        case IR_OUTPUT:
            info->outputs_written |= BIT64(instr->io.slot);
            info->output_masks[instr->io.slot] |= instr->io.mask;
            break;
        case IR_DESCRIPTOR: info->reads_descriptors = true; break;
        case IR_DISCARD: info->discards = true; break;
        case IR_END_PRIMITIVE: info->ends_primitives = true; break;
        case IR_LOOP: info->loops++; FALLTHROUGH;
        case IR_IF:
            depth++;
            info->max_depth = MAX(info->max_depth, depth);
            break;
        case IR_ENDIF:
        case IR_ENDLOOP: depth--; break;
        default:
            if (ir_op_has(instr->op, IR_IS_ACCESS))
                note_access(info, instr);
            if (ir_op_has(instr->op, IR_IS_TEXTURE))
                note_texture(info, instr);
        }
    }
}
