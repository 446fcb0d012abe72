/* The back end's passes, in order. One selection, and mostly one schedule, serves both widths of a fragment shader. */
#include "compiler/gen7/listing.h"
#include "compiler/gen7/long_branches.h"
#include "compiler/gen7/lower_access.h"
#include "compiler/gen7/select.h"

#include <stdlib.h>

#include "compiler/phases.h"
#include "compiler/program.h"
#include "hw/device.h"
#include "util/debug.h"

enum {
    MOST_SCRATCH = 2 << 20,
    /* In words of 8 bytes, of which a jump reaches 32767. A segment may take twice this, and a relay waits as long. */
    SEGMENT_LENGTH = 8192,
    SQUEEZED_SEGMENT_LENGTH = 100,
    HARMLESS_PUSH = 8, /* in registers, as is the next */
    CROWDED = 152,
    SHORT_PROGRAM = 1000, /* in instructions; reordering such a one nearly always makes it fit */
};

static const char out_of_reach[] = "a jump does not reach its target";

struct compilation {
    struct arena arena;
    struct mir_program program;
    const struct mir_program *simd8; /* that program, or one of its own */
    struct gen7_kernel kernel;
    struct mir_code code;
    const uint8_t *registers[GEN7_WIDTHS]; /* NULL for a width that is left out */
    uint32_t passes;
};

struct gen7_key
gen7_likely_key(const struct ir_shader *shader, const struct gen7_kernel *previous)
{
    struct gen7_key key = { .previous_outputs =
                                previous && gen7_needs_previous_outputs(shader) ? previous->outputs : 0 };

    if (shader->stage == IVY_STAGE_TESS_CONTROL)
        key.patch_vertices = shader->info.patch.vertices ? shader->info.patch.vertices : 3;
    if (shader->stage == IVY_STAGE_FRAGMENT) {
        key.color_targets = MAX(last_bit(shader->info.outputs_written & BIT_MASK(IR_OUT_SECOND_COLOR)), 1);
        key.dual_source = shader->info.outputs_written & BIT(IR_OUT_SECOND_COLOR);
    }
    return key;
}

static const char *
emit_widths(struct compilation *c, bool simd16_alone)
{
    struct gen7_entry *entries = c->kernel.entries;

    if (!c->registers[c->program.narrowest])
        return "the shader's inputs leave too few registers";
    if (!(simd16_alone && c->registers[GEN7_SIMD16]) &&
        !mir_emit(c->simd8, c->registers[GEN7_SIMD8], GEN7_SIMD8, &c->code, &entries[GEN7_SIMD8]))
        return out_of_reach;

    uint32_t words = c->code.words.count;
    if (c->registers[GEN7_SIMD16] &&
        !mir_emit(&c->program, c->registers[GEN7_SIMD16], GEN7_SIMD16, &c->code, &entries[GEN7_SIMD16])) {
        c->registers[GEN7_SIMD16] = NULL;
        c->code.words.count = words;
        c->code.lines.count = MIN(c->code.lines.count, words);
        entries[GEN7_SIMD16] = (struct gen7_entry){ 0 };
        return !c->registers[GEN7_SIMD8] ? out_of_reach : simd16_alone ? emit_widths(c, false) : NULL;
    }
    return NULL;
}

/* Shading by sample takes one width, and a sample mask has a form of its own in SIMD32's message. */
static void
add_simd32(struct compilation *c, struct mir_program plain)
{
    struct gen7_entry *entries = c->kernel.entries;

    if (c->kernel.fragment.per_sample || c->kernel.fragment.writes_sample_mask)
        return;

    const uint8_t *registers = mir_widen_to_simd32(&plain, entries[GEN7_SIMD16].statistics.cycles);
    if (registers)
        mir_emit(&plain, registers, GEN7_SIMD16, &c->code, &entries[GEN7_SIMD32]);
}

/* A group has threads of one width, and scratch in whole KB. */
static const char *
emit_compute(struct compilation *c)
{
    struct mir_program *program = &c->program;
    struct gen7_kernel *kernel = &c->kernel;

    kernel->scratch_size = ALIGN_UP(program->scratch_bytes << program->simd32, 1024);
    program->extra_scratch = kernel->scratch_size - MIN(kernel->scratch_size, HW_MAX_COMPUTE_SCRATCH_KB * 1024);

    const char *failure = emit_widths(c, true);
    kernel->compute.lanes = program->simd32 ? 32 : kernel->entries[GEN7_SIMD16].size ? 16 : 8;
    return failure;
}

/* IVY_DEBUG=spill treats every shader as one that is too large. */
static bool
is_squeezed(const struct gen7_key *key)
{
    return debug_enabled(DEBUG_SPILL) && !key->no_scratch;
}

/* The instructions that were added to make SIMD16 fit are of no use to SIMD8. */
static void
fit_simd8_alone(struct compilation *c, struct mir_program plain)
{
    const uint8_t *registers[GEN7_WIDTHS] = { NULL };

    plain.units.capacity = plain.units.count; /* the other program has the rest of the array */
    mir_fit(&plain, GEN7_SIMD8, c->passes, false, registers);
    if (registers[GEN7_SIMD8] && plain.scratch_bytes == c->program.scratch_bytes) {
        c->simd8 = arena_copy(&c->arena, &plain, sizeof plain);
        c->registers[GEN7_SIMD8] = registers[GEN7_SIMD8];
    }
}

static void
select_and_coalesce(struct compilation *c, const struct ir_shader *shader, const struct gen7_key *key,
                    bool short_of_registers)
{
    struct mir_program *program = &c->program;

    *program = (struct mir_program){ .arena = &c->arena,
                                     .vec4 = stage_traits[shader->stage].vec4,
                                     .short_of_registers = short_of_registers };
    c->kernel = (struct gen7_kernel){ .stage = shader->stage };

    phase_begin("select");
    shader = gen7_lower_accesses(&c->arena, shader, key->robust, c->kernel.bindings.texel_bytes);
    select_instructions(program, shader, key, c->passes, &c->kernel);
    phase_begin("coalesce");
    mir_remove_dead(program);
    if (c->passes & BIT(IR_PASS_COALESCE))
        mir_coalesce(program);
    if (c->passes & BIT(IR_PASS_PREDICATE))
        mir_simplify_branches(program);
}

/* Pushed constants hold their registers for long, and SIMD16 is worth more than the messages that pull them. */
static bool
pushes_too_much(struct compilation *c)
{
    return c->kernel.stage == IVY_STAGE_FRAGMENT && c->kernel.constants.push_registers > HARMLESS_PUSH &&
           c->program.instrs.count > SHORT_PROGRAM && mir_find_intervals(&c->program, GEN7_SIMD16).peak > CROWDED;
}

static const char *
run_passes(struct compilation *c, const struct ir_shader *shader, const struct gen7_key *key, uint32_t segment_length)
{
    struct mir_program *program = &c->program;
    char *mark = c->arena.next;

    c->passes = ir_enabled_passes();
    select_and_coalesce(c, shader, key, false);
    if (program->area_sizes[MIR_AREA_INPUTS] > MIR_MOST_INPUT_REGISTERS)
        return "the shader's inputs leave too few registers";
    if (pushes_too_much(c)) {
        arena_rewind(&c->arena, mark);
        select_and_coalesce(c, shader, key, true);
    }
    if (!segment_length && mir_surely_jumps_too_far(program))
        segment_length = SEGMENT_LENGTH;
    program->segment_length = segment_length;
    uint32_t reserved = segment_length ? mir_reserve_for_long_branches(program) : 0;
    phase_begin("schedule");
    bool wide = key->replicate_color ||
                (!program->vec4 && !key->no_simd16 && !program->simd8_only && !debug_enabled(DEBUG_NO16));
    if (shader->stage == IVY_STAGE_COMPUTE)
        wide = program->narrowest == GEN7_SIMD16 || (wide && c->kernel.compute.invocations > 8);

    const struct mir_program plain = *program;

    c->simd8 = program;
    mir_fit(program, wide ? GEN7_SIMD16 : GEN7_SIMD8, c->passes, is_squeezed(key), c->registers);
    if (shader->stage == IVY_STAGE_FRAGMENT && c->registers[GEN7_SIMD16] &&
        program->instrs.count > plain.instrs.count && !segment_length && !is_squeezed(key))
        fit_simd8_alone(c, plain);

    if (program->scratch_bytes > MOST_SCRATCH)
        return "arrays and spilled values need more than 2 MB of scratch memory for each thread";
    if (c->kernel.urb_entry_size > MIR_MOST_URB_ENTRY)
        return "the geometry shader's output is larger than 32 KB";
    c->kernel.scratch_size = program->scratch_bytes ? BIT(MAX(log2_ceil(program->scratch_bytes), 10)) : 0;
    phase_begin("encode");
    if (segment_length)
        mir_cut_long_branches(program, reserved);
    if (program->vec4 && c->passes & BIT(IR_PASS_SCHEDULE))
        mir_overlap_partial_writes(program);
    if (shader->stage == IVY_STAGE_COMPUTE)
        return emit_compute(c);

    bool simd16_alone = key->replicate_color || debug_enabled(DEBUG_NO8);
    const char *failure = emit_widths(c, simd16_alone);

    if (!failure && c->registers[GEN7_SIMD16] && !simd16_alone && !segment_length && !is_squeezed(key) &&
        c->passes & BIT(IR_PASS_SIMD32))
        add_simd32(c, plain);
    return failure;
}

static NOINLINE const char *
run_guarded(struct compilation *c, const struct ir_shader *shader, const struct gen7_key *key)
{
    jmp_buf out_of_memory;

    /* The driver has one more sampler for each colour target, which it only fetches from. */
    if (shader->info.samplers_used >> (MAX_STAGE_SAMPLERS + MAX_DRAW_BUFFERS) ||
        shader->info.blocks_used >> MAX_STAGE_BLOCKS)
        return "the shader has too many samplers or uniform blocks";
    c->arena.on_failure = &out_of_memory;
    if (setjmp(out_of_memory))
        return GEN7_OUT_OF_MEMORY;

    const char *failure =
        run_passes(c, shader, key, is_squeezed(key) && shader->info.max_depth ? SQUEEZED_SEGMENT_LENGTH : 0);

    if (failure != out_of_reach)
        return failure;
    arena_reset(&c->arena);
    *c = (struct compilation){ c->arena, .code.keeps_lines = c->code.keeps_lines };
    return run_passes(c, shader, key, SEGMENT_LENGTH);
}

static void
print_statistics(const struct gen7_kernel *kernel)
{
    char line[GEN7_STATISTICS_LINE];

    for (enum gen7_width width = 0; width < GEN7_WIDTHS; width++) {
        if (kernel->entries[width].size) {
            gen7_statistics_line(kernel, width, line);
            debug_printf("%s\n", line);
        }
    }
}

struct gen7_kernel *
gen7_compile_listing(const struct ir_shader *shader, const struct gen7_key *key, const char *source,
                     struct text *listing, const char **error)
{
    struct compilation c = { .code.keeps_lines = listing };
    struct gen7_kernel *kernel = NULL;

    arena_borrow(&c.arena);
    const char *failure = run_guarded(&c, shader, key);
    if (!failure) {
        c.kernel.code = (uint8_t *)c.code.words.items;
        c.kernel.code_size = c.code.words.count * ISA_COMPACT_SIZE;
        kernel = gen7_pack_kernel(&c.kernel);
        failure = kernel ? NULL : GEN7_OUT_OF_MEMORY;
    }
    if (kernel && listing)
        gen7_list_kernel(kernel, c.code.lines.items, source, listing);
    else if (kernel && debug_enabled(DEBUG_STATS))
        print_statistics(kernel);
    if (error)
        *error = failure;
    arena_free(&c.arena);
    return kernel;
}

struct gen7_kernel *
gen7_compile(const struct ir_shader *shader, const struct gen7_key *key, const char **error)
{
    struct text listing = { 0 };
    struct gen7_kernel *kernel =
        gen7_compile_listing(shader, key, NULL, debug_enabled(DEBUG_ASM) ? &listing : NULL, error);

    if (listing.length)
        debug_printf("%s", text_string(&listing));
    text_free(&listing);
    return kernel;
}
