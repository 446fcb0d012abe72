/* Stores, atomics and barriers whose outcome does not depend on the order in which invocations run.
 *
 * An invocation may do anything to its own cell and texel. All may add to the totals, each of which has one operation
 * that commutes, and none reads them. They read each other's results only between two barriers.
 */
#include "generator.h"
#include "ivy/compiler.h"

static unsigned
group_invocations(const struct generator *g)
{
    return g->group_size[0] * g->group_size[1] * g->group_size[2];
}

/* A large group needs wider threads. */
void
pick_group_size(struct generator *g)
{
    static const uint16_t sizes[][3] = { { 1, 1, 1 }, { 8, 1, 1 }, { 9, 1, 1 },  { 4, 4, 1 },
                                         { 3, 3, 2 }, { 5, 2, 3 }, { 1, 11, 1 }, { 2, 1, 10 } };
    static const uint16_t large[][3] = { { 15, 20, 1 }, { 10, 10, 6 } };
    const uint16_t *size = pick(g, 200) ? sizes[pick(g, ARRAY_SIZE(sizes))] : large[pick(g, ARRAY_SIZE(large))];

    memcpy(g->group_size, size, sizeof g->group_size);
}

void
put_memory_declarations(struct generator *g)
{
    text_printf(
        g->out,
        "layout(std430, binding = 0) coherent buffer Memory { uint totals[%d]; int extremes[4]; ivec4 cells[%d]; };\n"
        "layout(binding = 0) uniform atomic_uint counter;\n"
        "layout(r32i, binding = %d) coherent uniform iimage2D texels;\nint me, local;\nivec2 my_texel;\n",
        TOTALS, CELLS, IMAGE_UNIT);
    if (g->stage == IVY_STAGE_COMPUTE)
        text_printf(g->out,
                    "layout(local_size_x = %u, local_size_y = %u, local_size_z = %u) in;\n"
                    "const int size = %u;\nshared ivec4 posted[size];\nshared int pooled;\n",
                    g->group_size[0], g->group_size[1], g->group_size[2], group_invocations(g));
}

void
put_memory_inputs(struct generator *g)
{
    if (g->stage == IVY_STAGE_COMPUTE)
        text_printf(
            g->out,
            "local = int(gl_LocalInvocationIndex);\nme = int(gl_WorkGroupID.x) * size + local;\n"
            "vi = ivec4(gl_%sInvocationID, me) + (ui & %s);\nvf = vec4(vi.yxwz & 15) / 4.0;\nposted[local] = vi;\n",
            PICK(g, "Local", "Global"), PICK(g, "0", "ivec4(0, 0, -1, -1)"));
    else
        text_printf(g->out, "me = at.x + %d * at.y;\n", SCENE_WIDTH);
    text_printf(g->out, "my_texel = ivec2(me %% %d, me / %d);\nimageStore(texels, my_texel, vi);\n", IMAGE_SIZE,
                IMAGE_SIZE);
}

void
put_memory_read(struct generator *g)
{
    text_puts(g->out, PICK(g, "cells[me]", "cells[me]", "imageLoad(texels, my_texel)",
                           g->stage == IVY_STAGE_COMPUTE ? "posted[local]" : "cells[me].wxyz"));
}

static void
put_between(struct generator *g, const char *before, enum kind kind, unsigned width, const char *after)
{
    text_puts(g->out, before);
    put_expression(g, kind, width, pick(g, 3));
    text_puts(g->out, after);
}

static const char *
pick_own_vector(struct generator *g)
{
    return g->stage == IVY_STAGE_COMPUTE && !pick(g, 3) ? "posted[local]" : "cells[me]";
}

static void
put_store(struct generator *g)
{
    unsigned width = 1 + pick(g, 4);

    text_puts(g->out, pick_own_vector(g));
    if (width == 1 && pick(g, 2))
        put_index(g, 4);
    else
        put_swizzle(g, width, true);
    put_between(g, PICK(g, " = ", " = ", " += ", " ^= "), INT, width, ";\n");
}

static void
put_own_atomic(struct generator *g)
{
    const char *operation = PICK(g, "Add", "Min", "Max", "And", "Or", "Xor", "Exchange", "CompSwap");

    text_printf(g->out, pick(g, 4) ? "i%u = " : "", pick(g, SCALARS));
    if (pick(g, 3))
        text_printf(g->out, "atomic%s(%s.%c", operation, pick_own_vector(g), "xyzw"[pick(g, 4)]);
    else
        text_printf(g->out, "imageAtomic%s(texels, my_texel", operation);
    if (!strcmp(operation, "CompSwap"))
        text_puts(g->out, PICK(g, ", 0", ", vi.x", ", i0"));
    put_between(g, ", ", INT, 1, ");\n");
}

static void
put_total(struct generator *g)
{
    static const char *const operations[TOTALS / 2] = { "Add", "Max", "Or", "Xor" };
    unsigned which = pick(g, ARRAY_SIZE(operations) + 2);
    bool is_extreme = which >= ARRAY_SIZE(operations);

    if (is_extreme)
        text_printf(g->out, "atomic%s(extremes[%u", which % 2 ? "Min" : "Max", which % 2 * 2);
    else
        text_printf(g->out, "atomic%s(totals[%u", operations[which], 2 * which);
    put_between(g, " + (", INT, 1, " & 1)]");
    put_between(g, ", ", is_extreme ? INT : UINT, 1, ");\n");
}

void
put_memory_statement(struct generator *g)
{
    unsigned choice = pick(g, 12);

    if (choice < 4)
        put_store(g);
    else if (choice < 7)
        put_own_atomic(g);
    else if (choice < 9)
        put_total(g);
    else if (choice == 9)
        put_between(g, "imageStore(texels, my_texel, ", INT, 4, ");\n");
    else
        text_puts(g->out, PICK(g, "atomicCounterIncrement(counter);\n", "atomicCounterDecrement(counter);\n",
                               "memoryBarrier();\n"));
}

/* Every invocation of the group must come here equally often. */
void
put_exchange(struct generator *g)
{
    static const char *const exchanges[][3] = {
        { "posted[local] = ", ";\nmemoryBarrierShared();\nbarrier();\n", "posted[other]" },
        { "cells[me] = ", ";\nmemoryBarrierBuffer();\nbarrier();\n", "cells[me - local + other]" },
        { "imageStore(texels, my_texel, ", ");\ngroupMemoryBarrier();\nbarrier();\nother += me - local;\n",
          "imageLoad(texels, ivec2(other % 32, other / 32))" },
        { "if (local == 0) pooled = 0;\nbarrier();\natomicAdd(pooled, (", ").y);\nbarrier();\n", "ivec4(pooled)" },
    };
    const char *const *exchange = exchanges[pick(g, ARRAY_SIZE(exchanges))];

    _Static_assert(IMAGE_SIZE == 32, "the exchange through the image spells it out");
    text_printf(g->out, "%c%c{\n", SPAN_BEGIN, SPAN_STATEMENT);
    put_between(g, "int other = int(uint(local + 1 + ", INT, 1, ") % uint(size));\n");
    put_between(g, exchange[0], INT, 4, exchange[1]);
    text_printf(g->out, "iv%u += %s;\nmemoryBarrier();\nbarrier();\n}\n%c", pick(g, VECTORS), exchange[2], SPAN_END);
}
