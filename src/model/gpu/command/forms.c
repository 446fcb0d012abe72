/* A command's form is its name, with a PIPE_CONTROL's bits or a draw's options. A switch of mode has a form too: the
 * flushes between it and the draws on either side.
 *
 *     switch fast-clear-on before=rt-flush,write,cs-stall after=
 *
 * `idle` stands for the kernel's flush at the start of a batch.
 */
#include "model/gpu/command/streamer.h"
#include "util/text.h"

#define IDLE UINT32_MAX

static void
add_flushes(struct text *form, const char *label, uint32_t flags)
{
    static const char *const names[32] = {
        [0] = "depth-flush", [1] = "scoreboard-stall", [2] = "state",        [3] = "constant",
        [4] = "vf",          [5] = "dc-flush",         [7] = "flush-enable", [9] = "pointers-disable",
        [10] = "texture",    [11] = "instruction",     [12] = "rt-flush",    [13] = "depth-stall",
        [14] = "write",      [15] = "write-count",     [16] = "media-clear", [18] = "tlb",
        [20] = "cs-stall",
    };
    const char *separator = "";

    text_printf(form, " %s=%s", label, flags == IDLE ? "idle" : "");
    foreach_bit (bit, flags == IDLE ? 0 : flags) {
        text_printf(form, "%s%s", separator, names[bit] ? names[bit] : "other");
        separator = ",";
    }
}

static void
record(struct gpu *gpu, struct text *form)
{
    if (!form->failed)
        gpu->options.on_form(form->data);
    text_free(form);
}

static const char *
toggle(bool before, bool after, const char *on, const char *off)
{
    return before == after ? NULL : after ? on : off;
}

static bool
is_hiz_operation(struct hw_wm wm)
{
    return wm.depth_clear || wm.depth_resolve || wm.hiz_resolve;
}

/* The mode that a command switches, or NULL. */
static const char *
switched_mode(const struct gpu_state *state, enum hw_layout_id id, const uint32_t *command)
{
#define TOGGLE(packet, field, name) \
    toggle(hw_unpack_##packet(state->packet).field, hw_unpack_##packet(command).field, name "-on", name "-off")
    switch (id) {
    case HW_ID_ps: return TOGGLE(ps, fast_clear, "fast-clear") ?: TOGGLE(ps, resolve, "resolve");
    case HW_ID_wm:
        return toggle(is_hiz_operation(hw_unpack_wm(state->wm)), is_hiz_operation(hw_unpack_wm(command)),
                      "hiz-operation-on", "hiz-operation-off");
    case HW_ID_hs: return TOGGLE(hs, enable, "tessellation");
    case HW_ID_gs: return TOGGLE(gs, enable, "geometry");
    case HW_ID_streamout: return TOGGLE(streamout, enable, "stream-output");
    case HW_ID_multisample: return command[1] != state->multisample[1] ? "samples" : NULL;
    case HW_ID_pipeline_select: return hw_unpack_pipeline_select(command).pipeline ? "pipeline-other" : "pipeline-3d";
    case HW_ID_base_address: return "base-addresses";
    case HW_ID_depth_buffer: return "depth-buffer";
    case HW_ID_urb_vs: return "urb";
    case HW_ID_push_alloc_ps: return "push-allocation";
    case HW_ID_load_register: return hw_unpack_load_register(command).reg == HW_REG_L3_SQ ? "l3" : NULL;
    default: return NULL;
    }
#undef TOGGLE
}

static void
record_switches(struct gpu *gpu)
{
    struct command_forms *forms = &gpu->streamer->forms;

    for (const struct mode_switch *mode = forms->switches; mode < forms->switches + forms->count; mode++) {
        struct text form = { 0 };

        text_printf(&form, "switch %s", mode->name);
        add_flushes(&form, "before", mode->before);
        add_flushes(&form, "after", mode->after);
        record(gpu, &form);
    }
    *forms = (struct command_forms){ .drew = true };
}

static void
add_draw(struct gpu *gpu, struct text *form, struct hw_primitive draw)
{
    enum { FIRST_PATCH_LIST = 32 };

    text_printf(form, " topology=%u%s%s%s%s", MIN(draw.topology, FIRST_PATCH_LIST), draw.indexed ? " indexed" : "",
                draw.indirect ? " indirect" : "", draw.predicated ? " predicated" : "",
                draw.end_offset ? " end-offset" : "");
    if (draw.count || draw.indirect)
        record_switches(gpu);
}

void
record_command_form(struct gpu *gpu, const uint32_t *command, unsigned length)
{
    struct command_forms *forms = &gpu->streamer->forms;
    enum hw_layout_id id = hw_command_id(command[0]);
    struct text form = { 0 };

    if (id == HW_ID_UNKNOWN || length < hw_layout_dwords(id) - (id == HW_ID_pipe_control))
        return;
    text_puts(&form, hw_layout_name(id));
    if (id == HW_ID_pipe_control) {
        add_flushes(&form, "bits", command[1]);
        forms->flushes |= command[1];
        for (unsigned i = 0; i < forms->count; i++)
            forms->switches[i].after |= command[1];
    } else if (id == HW_ID_primitive) {
        add_draw(gpu, &form, hw_unpack_primitive(command));
    } else if (id == HW_ID_load_register || id == HW_ID_load_register_mem || id == HW_ID_store_register_mem) {
        text_printf(&form, " register=%#x", command[1]);
    } else if (id == HW_ID_predicate) {
        text_printf(&form, " operation=%#x", command[0] & 0xff);
    } else if (!strcmp(hw_layout_name(id), "GPGPU_WALKER")) {
        record_switches(gpu);
    }
    record(gpu, &form);

    const char *mode = switched_mode(&gpu->state, id, command);
    if (mode && forms->count < MOST_PENDING_SWITCHES)
        forms->switches[forms->count++] = (struct mode_switch){ mode, forms->drew ? forms->flushes : IDLE };
}
