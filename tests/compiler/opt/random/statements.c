/* Random statements. */
#include "generator.h"
#include "ivy/compiler.h"

enum { DEEPEST_NESTING = 4 };

static void put_statements(struct generator *g, unsigned depth, unsigned most);

static enum kind
pick_kind(struct generator *g)
{
    return pick(g, 3) ? pick(g, 2) : pick(g, KINDS);
}

static void
put_condition(struct generator *g, const char *before, const char *after)
{
    text_puts(g->out, before);
    put_expression(g, BOOL, 1, pick(g, 3));
    text_puts(g->out, after);
}

static void
put_assignment(struct generator *g)
{
    enum kind kind = pick_kind(g);
    unsigned choice = pick(g, 12), width = choice < 5 ? 1 : 1 + pick(g, 4);

    if (choice < 5) {
        text_printf(g->out, "%c%u", type_names[kind][0][0], pick(g, SCALARS));
    } else {
        if (choice < 7 && kind <= INT) {
            text_puts(g->out, kind == INT ? "record.ints" : choice == 5 ? "floats" : "matrix");
            put_index(g, kind == FLOAT && choice == 6 ? 4 : g->array_length);
        } else if (choice >= 10 && kind == FLOAT && g->version >= 400) {
            text_puts(g->out, choice == 10 ? "dv" : "doubles");
            if (choice == 11)
                put_index(g, g->array_length);
        } else {
            text_printf(g->out, "%cv%u", type_names[kind][0][0], pick(g, VECTORS));
        }
        if (width == 1 && !pick(g, 3))
            put_index(g, 4);
        else
            put_swizzle(g, width, true);
    }
    text_puts(g->out, kind == INT || kind == UINT ? PICK(g, " = ", " = ", " += ", " ^= ", " *= ") : " = ");
    put_storable(g, kind, width);
    text_puts(g->out, ";\n");
}

static void
put_jump(struct generator *g)
{
    unsigned choice = pick(g, 8);

    if (choice < 3 && (g->loops || g->switches)) {
        text_puts(g->out, "break;\n");
    } else if (choice < 6 && g->loops) {
        /* Mesa 22.3, the outside witness, runs the outer of two switches again. executed_test.c has that case. */
        text_puts(g->out, g->switches < 2 ? "continue;\n" : "break;\n");
    } else if (!g->in_main) {
        text_puts(g->out, "return ");
        put_storable(g, INT, 1);
        text_puts(g->out, ";\n");
    } else if (g->stage == IVY_STAGE_FRAGMENT && choice == 7) {
        text_puts(g->out, "if ((vi.x & 3) == 1) discard;\n");
    } else if (choice == 6 && !g->barrier_follows) {
        text_puts(g->out, "{ finish(); return; }\n");
    } else {
        put_assignment(g);
    }
}

static void
put_branch(struct generator *g, unsigned depth)
{
    put_statements(g, depth, 3);
    if (!pick(g, 4)) {
        text_printf(g->out, "%c%c", SPAN_BEGIN, SPAN_STATEMENT);
        put_jump(g);
        text_printf(g->out, "%c", SPAN_END);
    }
}

static void
put_if(struct generator *g, unsigned depth)
{
    put_condition(g, "if (", pick(g, 8) ? ") {\n" : PICK(g, " && (++i1 & 1) == 0) {\n", " || (u1 += 3u) > uu.y) {\n"));
    put_branch(g, depth + 1);
    if (pick(g, 2)) {
        text_puts(g->out, "} else {\n");
        put_branch(g, depth + 1);
    }
    text_puts(g->out, "}\n");
}

/* Both sides apply one operation to a variable, which the phi pass should apply once. */
static void
put_like_branches(struct generator *g)
{
    const char *operation = PICK(g, " + ui.x", " * i0", " & 0xff0", " - vi.y", " >> 2");
    const char *function = PICK(g, "", "abs", "-", "~");
    unsigned variable = pick(g, SCALARS);

    for (unsigned side = 0; side < 2; side++) {
        if (!side)
            put_condition(g, "if (", ") {\n");
        put_statements(g, DEEPEST_NESTING - 1, 2);
        text_printf(g->out, "i%u = %s(", variable, function);
        put_expression(g, INT, 1, 1);
        text_printf(g->out, "%s);\n}%s\n", operation, side ? "" : " else {");
    }
}

/* Only its loop writes a counter, and before any continue. */
static void
put_loop(struct generator *g, unsigned depth)
{
    unsigned n = g->loops, form = pick(g, 6), outer_switches = g->switches;

    if (form < 2) {
        text_printf(g->out, "for (n%u = 0; n%u < %u; n%u++) {\n", n, n, pick(g, 5), n);
    } else if (form == 2) {
        text_printf(g->out, "for (n%u = ", n);
        put_expression(g, INT, 1, 1);
        text_printf(g->out, " & 3; n%u > 0; n%u--) {\n", n, n);
    } else if (form == 3) {
        text_printf(g->out, "n%u = 0;\nwhile (n%u++ < 3 && ", n, n);
        put_condition(g, "", ") {\n");
    } else {
        text_printf(g->out, "n%u = 0;\ndo {\nn%u += 2;\n", n, n);
    }
    g->loops++;
    g->switches = 0;
    put_statements(g, depth + 1, 4);
    g->switches = outer_switches;
    g->loops--;
    if (form < 4)
        text_puts(g->out, "}\n");
    else
        text_printf(g->out, form == 4 ? "} while (n%u < (vi.z & 7));\n" : "} while (n%u < 0);\n", n);
}

static void
put_switch(struct generator *g, unsigned depth)
{
    unsigned cases = 1 + pick(g, 4), default_at = pick(g, cases + 1);

    text_puts(g->out, "switch (");
    put_expression(g, INT, 1, 1);
    text_puts(g->out, " & 3) {\n");
    g->switches++;
    for (unsigned i = 0; i < cases; i++) {
        text_printf(g->out, i == default_at ? "default:\n" : "case %u:\n", i);
        put_branch(g, depth + 1);
        text_puts(g->out, pick(g, 4) || i + 1 == cases ? "break;\n" : "");
    }
    g->switches--;
    text_puts(g->out, "}\n");
}

static void
put_call(struct generator *g)
{
    text_printf(g->out, "{\nvec2 pair = fv0.zy;\nint got = function%u(", pick(g, g->functions));
    put_storable(g, INT, 1);
    text_printf(g->out, ", pair);\nfv1.xw = pair;\ni%u += got;\n}\n", pick(g, SCALARS));
}

/* Matrices, whole structures, and results through arguments. */
static void
put_aggregate_statement(struct generator *g)
{
    static const char *const statements[] = {
        "fv0 = clamp(trunc(matrix * fv1), -16.0, 16.0);",
        "fv1 = clamp(trunc(fv1 * bm), -16.0, 16.0);",
        "fv1.zx = clamp(trunc(fv0.xyz * mat2x3(matrix)), -16.0, 16.0);",
        "fv0.yzw = outerProduct(sign(fv0.xyz), fv1.xy)[i0 & 1];",
        "matrix = transpose(matrix);",
        "matrix = matrixCompMult(matrix, mat4(mat3x2(sign(fv0), sign(fv1.xy))));",
        "f1 = clamp(trunc(determinant(mat2(fv0))), -16.0, 16.0);",
        "fv1 = modf(fv0.wzyx, floats[1]);",
        "i0 = b0 ? i1++ : (i2 += 3, i2 * 2);",
        "{ int pair[2] = int[](i0, i1); pair[i2 & 1]++; b2 = pair != int[2](i0, i1 + 1); i1 = pair[1]; }",
        "{ Record copy = record; copy.ints[i0 & 1] = iv0; b1 = copy == record; if (b0) record = copy; }",
    };

    text_printf(g->out, "%s\n", statements[pick(g, ARRAY_SIZE(statements))]);
}

static void
put_statements(struct generator *g, unsigned depth, unsigned most)
{
    for (unsigned count = depth ? pick(g, most + 1) : most; count && g->statements_left; count--) {
        unsigned choice = pick(g, depth < DEEPEST_NESTING ? 24 : 13);

        g->statements_left--;
        text_printf(g->out, "%c%c", SPAN_BEGIN, SPAN_STATEMENT);
        if (choice < 6 && g->uses_memory)
            put_memory_statement(g);
        else if (choice == 12)
            put_aggregate_statement(g);
        else if (choice >= 13 && choice < 18)
            put_if(g, depth);
        else if (choice == 18)
            put_like_branches(g);
        else if (choice >= 19 && choice < 22 && g->loops < LOOP_COUNTERS)
            put_loop(g, depth);
        else if (choice == 22)
            put_switch(g, depth);
        else if ((choice == 23 || choice == 11) && g->functions)
            put_call(g);
        else
            put_assignment(g);
        text_printf(g->out, "%c", SPAN_END);
    }
}

void
put_body(struct generator *g, unsigned statements)
{
    memset(g->remembered, 0, sizeof g->remembered);
    g->statements_left = statements;
    text_puts(g->out, "int n0 = 0, n1 = 1, n2 = 2;\n");
    put_statements(g, 0, statements);
}
