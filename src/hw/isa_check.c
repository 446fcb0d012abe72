/* Checks a whole kernel: every instruction, the structure of its branches (E11, E14), dependency chains (E12) and its
 * end. It reads only the bytes, so it shares no belief with whoever made them. */
#include <stdlib.h>

#include "hw/isa_check.h"
#include "hw/isa_message.h"
#include "util/text.h"

enum { NONE = UINT32_MAX };

struct entry {
    struct isa_inst inst;
    uint32_t offset;
    uint32_t jip, uip; /* indices, or NONE for what is not the start of an instruction */
    bool is_target;
};

struct kernel {
    struct entry *entries;
    uint32_t count;
    uint32_t *stack;
};

void
isa_require(struct isa_checker *checker, bool holds, const char *rule, const char *message)
{
    struct text text = {};

    if (holds)
        return;
    text_printf(&text, "%s: ", message);
    isa_print(&text, checker->inst);
    checker->faults++;
    checker->report(checker->context, checker->offset, rule, text.failed ? message : text_string(&text));
    text_free(&text);
}

static const struct isa_inst *
visit(struct isa_checker *checker, const struct kernel *kernel, uint32_t index)
{
    checker->offset = kernel->entries[index].offset;
    return checker->inst = &kernel->entries[index].inst;
}

static int
compare_offset(const void *offset, const void *entry)
{
    int64_t difference = *(const int64_t *)offset - ((const struct entry *)entry)->offset;
    return (difference > 0) - (difference < 0);
}

static uint32_t
resolve(struct kernel *kernel, const struct entry *from, int distance)
{
    int64_t offset = from->offset + (int64_t)distance * ISA_COMPACT_SIZE;
    struct entry *found = bsearch(&offset, kernel->entries, kernel->count, sizeof *found, compare_offset);

    if (found)
        found->is_target = true;
    return found ? found - kernel->entries : NONE;
}

static bool
is(const struct kernel *kernel, uint32_t index, enum isa_opcode opcode)
{
    return index < kernel->count && kernel->entries[index].inst.opcode == opcode;
}

static void
check_if(struct isa_checker *checker, const struct kernel *kernel, uint32_t index, uint32_t end)
{
    const struct entry *entries = kernel->entries, *entry = &entries[index];
    bool has_else = entry->jip != entry->uip;
    uint32_t other = entry->jip - 1;

    isa_require(checker, entry->uip == end, "jump", "the UIP of an if is its endif");
    isa_require(checker,
                !has_else || (other > index && other < end && is(kernel, other, ISA_ELSE) && entries[other].jip == end),
                "jump", "the JIP of an if follows its else, whose JIP is the endif");
    isa_require(checker,
                entries[end].inst.exec_size == entry->inst.exec_size &&
                    (!is(kernel, other, ISA_ELSE) || entries[other].inst.exec_size == entry->inst.exec_size),
                "E14", "if, else and endif have one execution size");
}

static void
check_nesting(struct isa_checker *checker, const struct kernel *kernel)
{
    uint32_t depth = 0;

    for (uint32_t i = 0; i < kernel->count; i++) {
        unsigned opcode = visit(checker, kernel, i)->opcode;

        if (opcode == ISA_IF)
            kernel->stack[depth++] = i;
        if (opcode == ISA_ELSE)
            isa_require(checker, depth && kernel->entries[kernel->stack[depth - 1]].jip == i + 1, "jump",
                        "no if leads to this else");
        if (opcode == ISA_ENDIF)
            isa_require(checker, depth, "jump", "no if leads to this endif");
        if (opcode == ISA_ENDIF && depth) {
            visit(checker, kernel, kernel->stack[--depth]);
            check_if(checker, kernel, kernel->stack[depth], i);
        }
    }
    while (depth) {
        visit(checker, kernel, kernel->stack[--depth]);
        isa_require(checker, false, "jump", "an if has no endif");
    }
}

/* The first place after `index` where lanes that are switched off may be waiting: a JIP must not pass it. */
static uint32_t
block_end(const struct kernel *kernel, uint32_t index, uint32_t limit)
{
    unsigned depth = 0;

    for (uint32_t i = index + 1; i < limit; i++) {
        const struct entry *entry = &kernel->entries[i];
        unsigned opcode = entry->inst.opcode;

        if (!depth && (opcode == ISA_ELSE || opcode == ISA_ENDIF || (opcode == ISA_WHILE && entry->jip <= index)))
            return i;
        depth += (opcode == ISA_IF) - (opcode == ISA_ENDIF);
    }
    return limit;
}

static void
check_branch(struct isa_checker *checker, const struct kernel *kernel, uint32_t index)
{
    const struct entry *entry = &kernel->entries[index];
    unsigned opcode = entry->inst.opcode;

    if (entry->jip == NONE || entry->uip == NONE || (opcode == ISA_WHILE) != (entry->jip <= index)) {
        isa_require(checker, false, "jump", "a branch names an instruction, and only while jumps back");
        return;
    }
    if (opcode == ISA_BREAK || opcode == ISA_CONT)
        isa_require(checker,
                    is(kernel, entry->uip, ISA_WHILE) && entry->uip > index && kernel->entries[entry->uip].jip <= index,
                    "jump", "the UIP of break or cont is its loop's while");
    if (opcode == ISA_HALT) {
        const struct entry *closing = &kernel->entries[MAX(entry->uip, 1) - 1];

        isa_require(checker,
                    entry->uip > index && entry->jip <= entry->uip && closing->inst.opcode == ISA_HALT &&
                        !closing->inst.predicate && closing->uip == entry->uip,
                    "E11", "an unpredicated halt stands just before a halt's target");
    }
    if (opcode == ISA_ENDIF || opcode >= ISA_BREAK)
        isa_require(checker, block_end(kernel, index, entry->jip) == entry->jip, "jump",
                    "a JIP passes the end of its block");
}

/* A bit for each byte that an instruction writes, from the start of its first register. */
static uint64_t
written_bytes(const struct isa_inst *inst)
{
    unsigned size = isa_type_size(inst->dst.type);
    uint64_t bytes = 0;

    for (unsigned lane = 0, at = inst->dst.subnr; lane < inst->exec_size && at < 64;
         lane++, at += inst->dst.hstride * size) {
        if (!inst->align16 || inst->dst.writemask & BIT(lane % 4))
            bytes |= (uint64_t)BIT_MASK(size) << at;
    }
    return bytes;
}

/* NoDDClr leaves a register's scoreboard set until a later write with NoDDChk clears it. */
static void
check_chains(struct isa_checker *checker, const struct kernel *kernel)
{
    bool open[2 * ISA_GRF_COUNT + 32] = {};
    uint32_t filled[ARRAY_SIZE(open)]; /* the bytes that an open chain has written */
    unsigned open_count = 0;

    for (uint32_t i = 0; i < kernel->count; i++) {
        const struct isa_inst *inst = visit(checker, kernel, i);
        struct isa_span written = isa_written(inst);
        bool chained = inst->no_dd_clear || inst->no_dd_check;

        if (open_count &&
            (kernel->entries[i].is_target || isa_opcodes[inst->opcode].class == ISA_CLASS_BRANCH || inst->eot)) {
            isa_require(checker, false, "E12", "a dependency chain is still open at the end of its block");
            memset(open, 0, sizeof open);
            open_count = 0;
        }
        for (unsigned source = 0; open_count && source < isa_source_count(inst); source++) {
            struct isa_span read = isa_read(inst, source);

            for (unsigned r = read.first; r < read.first + read.count && r < ISA_GRF_COUNT; r++)
                isa_require(checker, !open[r], "E12", "a register is read inside its dependency chain");
        }
        isa_require(checker, !chained || (!inst->predicate && !isa_uses_doubles(inst)), "E12",
                    "a dependency chain holds no predicated or double instruction");

        for (unsigned r = written.first; r < written.first + written.count; r++) {
            isa_require(checker, open[r] == inst->no_dd_check, "E12",
                        "NoDDChk is set exactly on the write after NoDDClr");
            if (chained) {
                uint32_t before = open[r] ? filled[r] : 0, bytes = written_bytes(inst) >> (r > written.first ? 32 : 0);

                isa_require(checker, !(before & bytes), "E12", "the writes of a dependency chain overlap");
                filled[r] = before | bytes;
            }
            open_count += inst->no_dd_clear - open[r];
            open[r] = inst->no_dd_clear;
        }
    }
}

/* A render target write without a header may take its pixels from g0 and g1, so Mesa keeps them in every such kernel.
 */
static void
check_fragment_payload(struct isa_checker *checker, const struct kernel *kernel)
{
    for (uint32_t i = 0; i < kernel->count; i++) {
        struct isa_span written = isa_written(visit(checker, kernel, i));

        isa_require(checker, !written.count || written.first > 1, "E35", "a fragment kernel overwrites g0 or g1");
    }
}

static void
check_kernel(struct isa_checker *checker, struct kernel *kernel)
{
    uint32_t last = 0;

    for (uint32_t i = 0; i < kernel->count; i++) {
        struct entry *entry = &kernel->entries[i];

        if (isa_opcodes[entry->inst.opcode].class == ISA_CLASS_BRANCH) {
            bool has_uip = entry->inst.opcode == ISA_IF || entry->inst.opcode >= ISA_BREAK;

            entry->jip = resolve(kernel, entry, entry->inst.jip);
            entry->uip = has_uip ? resolve(kernel, entry, entry->inst.uip) : entry->jip;
        }
    }
    for (uint32_t i = 0; i < kernel->count; i++) {
        const struct isa_inst *inst = visit(checker, kernel, i);

        isa_check_instruction(checker);
        if (isa_opcodes[inst->opcode].class == ISA_CLASS_BRANCH)
            check_branch(checker, kernel, i);
        last = inst->opcode == ISA_NOP ? last : i;
    }
    check_nesting(checker, kernel);
    check_chains(checker, kernel);
    isa_require(checker, visit(checker, kernel, last)->eot, "message", "the kernel does not end with EOT");
    if (checker->inst->eot && checker->inst->sfid == ISA_SFID_RENDER_CACHE)
        check_fragment_payload(checker, kernel);
}

unsigned
isa_check(const void *code, size_t size, isa_report_fn *report, void *context)
{
    struct isa_checker checker = { report, context };
    size_t most = size / ISA_COMPACT_SIZE + 1, offset = 0;
    struct kernel kernel = { calloc(most, sizeof *kernel.entries), 0, calloc(most, sizeof *kernel.stack) };
    struct isa_bits bits;

    if (!kernel.entries || !kernel.stack) {
        report(context, 0, "memory", "there is no memory to check the kernel in");
        checker.faults++;
    }
    for (unsigned length; !checker.faults && (length = isa_fetch((const uint8_t *)code + offset, size - offset, &bits));
         offset += length) {
        struct entry *entry = &kernel.entries[kernel.count];

        entry->offset = offset;
        bool valid = isa_decode(bits, &entry->inst);
        const struct isa_inst *inst = visit(&checker, &kernel, kernel.count++);

        isa_require(&checker, length == ISA_FULL_SIZE || (isa_opcodes[inst->opcode].sources < 3 && !inst->eot), "E20",
                    "three sources and EOT have no compact form");
        isa_require(&checker, valid, "encoding", "the opcode, a field or a reserved bit is illegal");
    }
    if (!checker.faults)
        check_kernel(&checker, &kernel);

    free(kernel.entries);
    free(kernel.stack);
    return checker.faults;
}
