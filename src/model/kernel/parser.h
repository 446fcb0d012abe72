/* The kernel's scan of a batch before it runs. */
#pragma once

#include "model/gpu/device.h"

enum { PARSER_VERSION = 10, PARSER_MESSAGE_SIZE = 96 };

enum parser_verdict {
    PARSER_ALLOWED,
    PARSER_FORBIDDEN, /* the batch runs, but without privilege */
    PARSER_MALFORMED, /* EINVAL, and nothing runs */
};

/* Unless the batch is allowed, `message` says why. */
enum parser_verdict parse_batch(enum gpu_engine engine, const uint32_t *dwords, uint32_t count,
                                char message[PARSER_MESSAGE_SIZE]);
