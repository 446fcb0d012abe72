/* A kernel as text: its statistics, and its instructions under the source lines that they come from. */
#include "compiler/gen7/listing.h"

#include <stdio.h>

#include "hw/isa.h"

void
gen7_statistics_line(const struct gen7_kernel *kernel, enum gen7_width width, char line[GEN7_STATISTICS_LINE])
{
    const struct gen7_statistics *s = &kernel->entries[width].statistics;
    const struct stage_traits *stage = &stage_traits[kernel->stage];
    unsigned lanes = MAX(8u << (width - GEN7_SIMD8), kernel->compute.lanes);
    const char *mode = stage->vec4 ? "vec4" : lanes == 8 ? "SIMD8" : lanes == 16 ? "SIMD16" : "SIMD32";

    snprintf(line, GEN7_STATISTICS_LINE, "%s %s shader: %u inst, %u loops, %u cycles, %u:%u spills:fills, %u sends",
             stage->short_name, mode, s->instructions, s->loops, s->cycles, s->spills, s->fills, s->sends);
}

static void
list_source_line(const char *source, uint32_t number, struct text *out)
{
    for (uint32_t line = 1; source && line < number; line++) {
        source = strchr(source, '\n');
        source = source ? source + 1 : NULL;
    }
    source = source ? source + strspn(source, " \t") : "";
    text_printf(out, "; line %u%s%.*s\n", number, *source ? ": " : "", (int)strcspn(source, "\r\n"), source);
}

static void
list_entry(const struct gen7_kernel *kernel, const struct gen7_entry *entry, const uint32_t *lines, const char *source,
           struct text *out)
{
    uint32_t offset = entry->offset, line = 0;

    for (uint32_t i = 0; i < entry->statistics.instructions; i++) {
        struct isa_bits bits;
        struct isa_inst inst;

        if (lines[offset / ISA_COMPACT_SIZE] && lines[offset / ISA_COMPACT_SIZE] != line)
            list_source_line(source, line = lines[offset / ISA_COMPACT_SIZE], out);
        text_printf(out, "%6x  ", offset - entry->offset);
        offset += isa_fetch(kernel->code + offset, kernel->code_size - offset, &bits);
        isa_decode(bits, &inst);
        isa_print(out, &inst);
        text_puts(out, "\n");
    }
}

void
gen7_list_kernel(const struct gen7_kernel *kernel, const uint32_t *lines, const char *source, struct text *out)
{
    char line[GEN7_STATISTICS_LINE];

    for (enum gen7_width width = 0; width < GEN7_WIDTHS; width++) {
        if (!kernel->entries[width].size)
            continue;
        gen7_statistics_line(kernel, width, line);
        text_printf(out, "%s\n", line);
        list_entry(kernel, &kernel->entries[width], lines, source, out);
        text_puts(out, "\n");
    }
}
