/* The forms of the commands in a batch, for the `on_form` option. */
#pragma once

#include "model/gpu/gpu.h"

enum { MOST_PENDING_SWITCHES = 32 };

/* What has come since the last draw. All zero at the start of a batch. */
struct command_forms {
    bool drew;
    uint32_t flushes;
    unsigned count;
    struct mode_switch {
        const char *name;
        uint32_t before, after; /* PIPE_CONTROL bits */
    } switches[MOST_PENDING_SWITCHES];
};

/* Call it before the command takes effect. */
void record_command_form(struct gpu *gpu, const uint32_t *command, unsigned length);
