/* IVY_DEBUG=batch: each command by field name, and under it the state that it points to. Zero fields are left out. */
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/context.h"
#include "util/debug.h"
#include "util/text.h"

struct decoder {
    const struct batch *batch;
    struct text out;
};

static void
print_each(struct decoder *decoder, enum hw_layout_id id, const uint32_t *words, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (id == HW_ID_sampler_state && hw_unpack_sampler_state(words + i * HW_DWORDS_sampler_state).disable)
            continue;
        text_printf(&decoder->out, "\n            %s[%u]", hw_layout_name(id), i);
        hw_print_fields(&decoder->out, id, words + i * hw_layout_dwords(id));
    }
}

static void
print_halves(struct decoder *decoder, enum hw_layout_id id, const uint32_t *words, unsigned count, unsigned step)
{
    uint32_t halves[256];

    for (unsigned i = 0; i < count; i++)
        halves[i] = words[i * step / 2] >> i * step % 2 * 16 & 0xffff;
    print_each(decoder, id, halves, count);
}

static const uint32_t *
pointed_to(const struct decoder *decoder, uint32_t pointer)
{
    return decoder->batch->state.map + (pointer & ~31u) / 4;
}

/* A table's length is in its stage's command, which may come before or after its pointer. */
static struct hw_vs
find_thread_state(const struct decoder *decoder, const uint32_t *pointer, enum hw_layout_id stage)
{
    struct hw_vs state = { 0 };

    for (const uint32_t *words = decoder->batch->commands.map; words < decoder->batch->next;
         words += hw_command_dwords(*words)) {
        if (hw_command_id(*words) == stage)
            state = hw_unpack_vs(words);
        if (words > pointer && hw_command_id(*words) == HW_ID_primitive)
            break;
    }
    return state;
}

static void
print_bindings(struct decoder *decoder, const uint32_t *words, enum hw_layout_id stage)
{
    const uint32_t *table = pointed_to(decoder, words[1]);

    for (unsigned i = 0, count = find_thread_state(decoder, words, stage).binding_count; i < count; i++) {
        text_printf(&decoder->out, "\n            %s[%u]", hw_layout_name(HW_ID_surface_state), i);
        hw_print_fields(&decoder->out, HW_ID_surface_state, pointed_to(decoder, table[i]));
    }
}

static void
print_samplers(struct decoder *decoder, const uint32_t *words, enum hw_layout_id stage)
{
    print_each(decoder, HW_ID_sampler_state, pointed_to(decoder, words[1]),
               4 * find_thread_state(decoder, words, stage).sampler_groups);
}

static void
print_constants(struct decoder *decoder, const uint32_t *words)
{
    struct hw_constant_vs command = hw_unpack_constant_vs(words);
    const uint32_t *values = pointed_to(decoder, command.buffer0);

    for (unsigned i = 0; i < 8 * command.length0; i++)
        text_printf(&decoder->out, "%s %g", i % 8 ? "" : "\n           ", bits_float(values[i]));
}

static void
print_details(struct decoder *decoder, enum hw_layout_id id, const uint32_t *words, unsigned dwords)
{
    static const uint8_t pointees[HW_ID_UNKNOWN + 1] = {
        [HW_ID_color_calc_pointer] = HW_ID_color_calc_state, [HW_ID_scissor_pointer] = HW_ID_scissor,
        [HW_ID_viewport_pointer] = HW_ID_viewport,           [HW_ID_depth_range_pointer] = HW_ID_depth_range,
        [HW_ID_blend_pointer] = HW_ID_blend_state,           [HW_ID_depth_stencil_pointer] = HW_ID_depth_stencil_state,
    };

    if (pointees[id])
        print_each(decoder, pointees[id], pointed_to(decoder, words[1]), 1);
    switch (id) {
    case HW_ID_vertex_buffers:
        print_each(decoder, HW_ID_vertex_buffer, words + 1, dwords / HW_DWORDS_vertex_buffer);
        break;
    case HW_ID_vertex_elements:
        print_each(decoder, HW_ID_vertex_element, words + 1, dwords / HW_DWORDS_vertex_element);
        break;
    case HW_ID_sbe:
        print_halves(decoder, HW_ID_attribute, words + 2, MIN(hw_unpack_sbe(words).attribute_count, 16), 1);
        break;
    case HW_ID_so_decl_list:
        print_halves(decoder, HW_ID_so_decl, words + 3, hw_unpack_so_decl_list(words).entries, 4);
        break;
    case HW_ID_binding_table_vs: print_bindings(decoder, words, HW_ID_vs); break;
    case HW_ID_binding_table_gs: print_bindings(decoder, words, HW_ID_gs); break;
    case HW_ID_binding_table_ps: print_bindings(decoder, words, HW_ID_ps); break;
    case HW_ID_samplers_vs: print_samplers(decoder, words, HW_ID_vs); break;
    case HW_ID_samplers_gs: print_samplers(decoder, words, HW_ID_gs); break;
    case HW_ID_samplers_ps: print_samplers(decoder, words, HW_ID_ps); break;
    case HW_ID_constant_vs:
    case HW_ID_constant_gs:
    case HW_ID_constant_ps: print_constants(decoder, words); break;
    default: break;
    }
}

static bool
save(struct text *path, const char *suffix, const void *data, size_t size)
{
    static atomic_uint count;

    mkdir(settings()->dump_dir, 0777);
    text_printf(path, "%s/%d-%06u.%s", settings()->dump_dir, getpid(), ++count, suffix);

    FILE *file = path->failed ? NULL : fopen(path->data, "we");
    if (file)
        fwrite(data, 1, size, file);
    if (file && !(ferror(file) | fclose(file)))
        return true;
    debug_printf("ivy: cannot write %s: %s\n", text_string(path), strerror(errno));
    return false;
}

static struct text
decode_batch(const struct batch *batch)
{
    struct decoder decoder = { batch };

    text_printf(&decoder.out, "ivy: batch of %td dwords with %u buffers", batch->next - batch->commands.map,
                batch->buffer_count);
    for (const uint32_t *words = batch->commands.map; words < batch->next; words += hw_command_dwords(*words)) {
        enum hw_layout_id id = hw_command_id(*words);

        text_printf(&decoder.out, "\n  0x%04tx  %s", 4 * (words - batch->commands.map), hw_layout_name(id));
        hw_print_fields(&decoder.out, id, words);
        print_details(&decoder, id, words, hw_command_dwords(*words));
    }
    text_puts(&decoder.out, "\n");
    return decoder.out;
}

void
print_batch(const struct batch *batch)
{
    struct text decoded = decode_batch(batch), path = { 0 };

    debug_printf("%s", text_string(&decoded));
    if (settings()->dump_dir)
        save(&path, "batch", batch->commands.map, (batch->next - batch->commands.map) * sizeof *batch->next);
    text_free(&decoded);
    text_free(&path);
}

bool
save_hung_batch(const struct batch *batch, struct text *path)
{
    struct text decoded = decode_batch(batch);
    bool saved = save(path, "hang.txt", text_string(&decoded), decoded.length);

    text_free(&decoded);
    return saved;
}
