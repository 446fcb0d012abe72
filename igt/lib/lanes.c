/* Runs a trial and compares its results. */
#include "lanes.h"

struct kernel
lanes_assemble(const struct isa_inst *insts, size_t count)
{
    struct kernel kernel = {};

    for (size_t i = 0; i < count; i++)
        kernel_add(&kernel, insts[i]);
    return kernel;
}

void
lanes_check(const char *file, int line, const struct trial *trial, const struct kernel *kernel)
{
    uint32_t constants[3][8] = {}, results[4][4];
    struct draw draw = trial->draw;

    for (unsigned i = 0; i < 3; i++)
        memcpy(constants[i], trial->in[i].bits, sizeof trial->in[i].bits);
    draw.constants = constants;
    draw.constant_registers = 3;
    render_subspan(kernel, draw, results);

    for (unsigned i = 0; i < 16; i++) {
        const struct lanes *out = &trial->out[i / 4];
        uint32_t found = results[i / 4][i % 4], wanted = out->bits[i % 4];

        if (found != wanted && !(out->floats && fabsf(bits_float(found) - bits_float(wanted)) <= trial->tolerance))
            harness_fail(file, line, "lane %u of g%u is %#x (%g), not %#x (%g)", i % 4, 124 + i / 4, found,
                         bits_float(found), wanted, bits_float(wanted));
    }
}
