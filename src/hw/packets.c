/* The layouts as data, to recognise commands and print their fields. */
#include "hw/packets.h"

#include "util/text.h"

enum kind {
    UINT,
    SINT,
    FLOAT,
    COUNT,
    RAW,
    SFIX8,
    FIX0,
    FIX1,
    FIX3 = FIX0 + 3,
    FIX7 = FIX0 + 7,
    FIX8,
    FIX16 = FIX0 + 16
};

/* Names are held in place, so that loading the driver relocates nothing here. */
struct field {
    char name[24];
    uint8_t dword, high, low, kind;
};

#define FIELD(name, dword, high, low, kind) { #name, dword, high, low, kind },
#define FIELD_TABLE(name, NAME, header, dwords, FIELDS) \
    static const struct field name##_fields[] = { FIELDS(FIELD){ "" } };
HW_LAYOUTS(FIELD_TABLE)

#define LAYOUT(name, NAME, header, dwords, FIELDS) [HW_ID_##name] = { #NAME, dwords, name##_fields },
static const struct {
    char name[43];
    uint8_t dwords;
    const struct field *fields;
} layouts[HW_LAYOUT_COUNT] = { [HW_ID_UNKNOWN] = { "unknown command", 0, batch_end_fields }, HW_LAYOUTS(LAYOUT) };

enum { TYPE_MI = 0, TYPE_BLITTER = 2, TYPE_PIPELINE = 3 };

static uint32_t
opcode_mask(uint32_t header)
{
    return header >> 29 == TYPE_MI ? 0xff800000 : 0xffff0000;
}

/* The bits of a header that hold the length less two; none in a command of one dword. */
static uint32_t
length_mask(uint32_t header)
{
    if (header >> 29 == TYPE_MI)
        return header >> 23 < 0x10 ? 0 : (header & opcode_mask(header)) == HW_HEADER_load_register ? 0xff : 0x3f;
    if (header >> 27 == 0xd)
        return 0;
    return (header & opcode_mask(header)) == HW_HEADER_so_decl_list ? 0x1ff : 0xff;
}

enum hw_layout_id
hw_command_id(uint32_t header)
{
#define CASE(name, NAME, header, dwords, FIELDS) \
    case header: return HW_ID_##name;
    switch (header & opcode_mask(header)) {
        HW_COMMANDS(CASE)
    default: return HW_ID_UNKNOWN;
    }
}

unsigned
hw_command_dwords(uint32_t header)
{
    unsigned type = header >> 29;

    if (type != TYPE_MI && type != TYPE_BLITTER && type != TYPE_PIPELINE)
        return 0;
    return length_mask(header) ? (header & length_mask(header)) + 2 : 1;
}

const char *
hw_layout_name(enum hw_layout_id id)
{
    return layouts[id].name;
}

unsigned
hw_layout_dwords(enum hw_layout_id id)
{
    return layouts[id].dwords;
}

uint32_t
hw_unknown_bits(enum hw_layout_id id, const uint32_t *words, unsigned dword)
{
    uint32_t known = id < HW_ID_UNKNOWN && dword == 0 ? opcode_mask(words[0]) | length_mask(words[0]) : 0;

    if (id == HW_ID_sbe && dword >= 2 && dword <= 9)
        return words[dword] & 0x09200920;
    for (const struct field *field = layouts[id].fields; field->name[0]; field++) {
        if (field->dword == dword)
            known |= hw_get_RAW(~0u, field->high, field->low);
    }
    return words[dword] & ~known;
}

void
hw_print_fields(struct text *out, enum hw_layout_id id, const uint32_t *words)
{
    for (const struct field *field = layouts[id].fields; field->name[0]; field++) {
        uint32_t word = words[field->dword], bits = hw_get_UINT(word, field->high, field->low);

        if (!bits)
            continue;
        text_printf(out, " %s=", field->name);
        switch (field->kind) {
        case UINT: text_printf(out, "%u", bits); break;
        case COUNT: text_printf(out, "%u", bits + 1); break;
        case SINT: text_printf(out, "%d", hw_get_SINT(word, field->high, field->low)); break;
        case RAW: text_printf(out, "0x%x", bits << field->low); break;
        case FLOAT: text_printf(out, "%g", bits_float(word)); break;
        case SFIX8: text_printf(out, "%g", hw_get_SFIX8(word, field->high, field->low)); break;
        default: text_printf(out, "%g", (double)bits / BIT(field->kind - FIX0)); break;
        }
    }
}
