/* Random statements, and the shaders around them. Each shader folds its variables into what it outputs. */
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
        text_puts(g->out, "continue;\n");
    } else if (!g->in_main) {
        text_puts(g->out, "return ");
        put_storable(g, INT, 1);
        text_puts(g->out, ";\n");
    } else if (g->stage == IVY_STAGE_FRAGMENT && choice == 7) {
        text_puts(g->out, "if ((vi.x & 3) == 1) discard;\n");
    } else if (choice == 6) {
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
    put_condition(g, "if (", ") {\n");
    put_branch(g, depth + 1);
    if (pick(g, 2)) {
        text_puts(g->out, "} else {\n");
        put_branch(g, depth + 1);
    }
    text_puts(g->out, "}\n");
}

/* Both sides apply one operation to a variable, which the phi pass should apply once. */
static void
put_twin_branches(struct generator *g)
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
    unsigned n = g->loops, form = pick(g, 6);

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
    put_statements(g, depth + 1, 4);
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

static void
put_statements(struct generator *g, unsigned depth, unsigned most)
{
    for (unsigned count = depth ? pick(g, most + 1) : most; count && g->statements_left; count--) {
        unsigned choice = pick(g, depth < DEEPEST_NESTING ? 24 : 13);

        g->statements_left--;
        text_printf(g->out, "%c%c", SPAN_BEGIN, SPAN_STATEMENT);
        if (choice == 12)
            text_printf(g->out, "fv%u = clamp(trunc(matrix * fv%u), -16.0, 16.0);\n", pick(g, VECTORS), pick(g, VECTORS));
        else if (choice >= 13 && choice < 18)
            put_if(g, depth);
        else if (choice == 18)
            put_twin_branches(g);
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

static void
put_body(struct generator *g, unsigned statements)
{
    memset(g->remembered, 0, sizeof g->remembered);
    g->statements_left = statements;
    text_puts(g->out, "int n0 = 0, n1 = 1, n2 = 2;\n");
    put_statements(g, 0, statements);
}

static void
put_declarations(struct generator *g)
{
    text_printf(g->out,
                "#version %u\n"
                "uniform ivec4 ui;\nuniform uvec4 uu;\nuniform vec4 uf, ua[4];\nuniform sampler2D image;\n"
                "layout(std140) uniform Block { ivec4 bi[4]; };\n"
                "const ivec4 table[4] = ivec4[4](ivec4(3, 1, 4, 1), ivec4(-5), ivec4(9, 2, 6, 5), ivec4(0));\n"
                "struct Record { ivec4 ints[%u]; } record;\nvec4 floats[%u];\nmat4 matrix;\n"
                "float f0, f1, f2;\nint i0, i1, i2;\nuint u0, u1, u2;\nbool b0, b1, b2;\n"
                "vec4 vf, fv0, fv1;\nivec4 vi, iv0, iv1;\nuvec4 uv0, uv1;\nbvec4 bv0, bv1;\n",
                g->version, g->array_length, g->array_length);
}

static void
put_initial_values(struct generator *g)
{
    text_printf(g->out,
                "f0 = vf.x; f1 = uf.y; f2 = 0.5; i0 = vi.x; i1 = ui.y; i2 = 2; u0 = uint(vi.y); u1 = uu.x; u2 = 7u;\n"
                "b0 = vi.x > vi.y; b1 = ui.z > 1; b2 = false; fv0 = vf; fv1 = uf.wzyx; iv0 = vi; iv1 = ivec4(1, 2, 3, 4);\n"
                "uv0 = uvec4(vi.wzyx); uv1 = uu; bv0 = lessThan(vf, uf); bv1 = bvec4(true);\n"
                "matrix = mat4(ua[0], vf, vec4(0, 0, 1, 0), uf);\n"
                "for (int k = 0; k < %u; k++) { floats[k] = uf; record.ints[k] = vi + k; }\n",
                g->array_length);
}

/* Some variables are left out, so that there is dead code too. */
static void
put_digest(struct generator *g)
{
    static const char *const terms[] = {
        "ivec4(i0, i1, i2, u0)", "ivec4(4.0 * vec3(f0, f1, f2), u1)", "ivec4(b0, b1, b2, u2)", "iv0", "iv1", "ivec4(uv0)",
        "ivec4(uv1)", "ivec4(4.0 * fv0)", "ivec4(4.0 * fv1)", "ivec4(bv0)", "ivec4(bv1)", "record.ints[1]",
        "ivec4(4.0 * floats[0])", "ivec4(4.0 * matrix[2])",
    };

    text_puts(g->out, "ivec4 digest() {\nivec4 sum = vi;\n");
    for (unsigned i = 0; i < ARRAY_SIZE(terms); i++) {
        if (pick(g, 3))
            text_printf(g->out, "%c%csum = sum * 5 + %s;\n%c", SPAN_BEGIN, SPAN_STATEMENT, terms[i], SPAN_END);
    }
    text_puts(g->out, "return sum;\n}\n");
}

static void
put_varyings(struct generator *g, const char *direction, char prefix, const char *brackets, const char *interpolation)
{
    text_printf(g->out, "flat %s ivec4 %ci%s;\n", direction, prefix, brackets);
    for (unsigned width = 1; width <= 3; width++) {
        text_printf(g->out, "%s %s %s %c%u%s;\n", width == 2 ? interpolation : "", direction, type_names[FLOAT][width - 1],
                    prefix, width, brackets);
    }
}

/* A varying may be anything from a constant to a copy of another. */
static void
put_vertex_outputs(struct generator *g, char prefix)
{
    memset(g->remembered, 0, sizeof g->remembered);
    text_printf(g->out, "void finish() {\nint n0 = 0, n1 = 1, n2 = 2;\n%ci = digest();\n", prefix);
    for (unsigned width = 1; width <= 3; width++) {
        text_printf(g->out, "%c%u = ", prefix, width);
        put_storable(g, FLOAT, width);
        text_puts(g->out, ";\n");
    }
    text_printf(g->out, "gl_PointSize = %d.0;\n", POINT_SIZE);
    if (g->stage == IVY_STAGE_VERTEX)
        text_puts(g->out, "gl_Position = vec4(float(gl_VertexID) - 0.5, 0.0, 0.0, 1.0);\n}\n");
    else
        text_puts(g->out, "gl_Position = gl_in[0].gl_Position;\nEmitVertex();\n}\n");
}

static void
put_interface(struct generator *g, bool geometry, const char *interpolation)
{
    if (g->stage == IVY_STAGE_VERTEX) {
        text_puts(g->out, "layout(location = 0) in vec4 af;\nlayout(location = 1) in ivec4 ai;\n");
        put_varyings(g, "out", geometry ? 'g' : 'p', "", interpolation);
        put_vertex_outputs(g, geometry ? 'g' : 'p');
    } else if (g->stage == IVY_STAGE_GEOMETRY) {
        text_puts(g->out, "layout(points) in;\nlayout(points, max_vertices = 1) out;\n");
        put_varyings(g, "in", 'g', "[]", interpolation);
        put_varyings(g, "out", 'p', "", interpolation);
        put_vertex_outputs(g, 'p');
    } else {
        put_varyings(g, "in", 'p', "", interpolation);
        text_puts(g->out, "out vec4 colour;\nvoid finish() {\nuvec4 sum = uvec4(digest());\nsum ^= sum >> 16;\n"
                          "colour = vec4((sum + (sum >> 8) * 3u) & 255u) / 255.0;\n}\n");
    }
}

static void
put_inputs(struct generator *g)
{
    if (g->stage == IVY_STAGE_VERTEX) {
        text_puts(g->out, "vf = af;\nvi = ai;\n");
    } else if (g->stage == IVY_STAGE_GEOMETRY) {
        text_puts(g->out, "vf = vec4(g3[0].zx, g2[0].y, g1[0]);\nvi = gi[0];\n");
    } else {
        text_printf(g->out,
                    "ivec2 at = ivec2(gl_FragCoord.xy);\nvi = ivec4(at.x + 2 * at.y, at.y, 3 - at.x, 0) + (pi & %s);\n"
                    "vf = vec4(roundEven(4.0 * %s) / 4.0, float(at.x - at.y) * dFdx(gl_FragCoord.x) / 2.0);\n",
                    PICK(g, "-1", "ivec4(0, 0, -1, -1)"), PICK(g, "p3", "vec3(p1, p2)", "vec3(p3.zx, p2.y)", "vec3(p1, p3.yy)"));
    }
}

static void
put_shader(struct generator *g, bool geometry, const char *interpolation)
{
    static const char *const headings[IVY_STAGES] = { "vertex", "geometry", "fragment" };
    unsigned functions = pick(g, 3);

    g->array_length = pick(g, 8) ? 2 << pick(g, 2) : 64;
    g->in_main = false;
    text_printf(g->out, "[%s shader]\n", headings[g->stage]);
    put_declarations(g);
    put_digest(g);
    put_interface(g, geometry, interpolation);
    for (g->functions = 0; g->functions < functions; g->functions++) {
        text_printf(g->out, "int function%u(int given, inout vec2 both) {\ni2 += given;\nf2 = both.x;\nboth = fv0.xy;\n", g->functions);
        put_body(g, 1 + pick(g, 6));
        text_puts(g->out, "both.y = f1;\nreturn i1;\n}\n");
    }
    g->in_main = true;
    text_puts(g->out, "void main() {\n");
    put_inputs(g);
    put_initial_values(g);
    put_body(g, 1 + pick(g, pick(g, 8) ? 14 : 40));
    text_puts(g->out, "finish();\n}\n\n");
}

static void
pick_inputs(struct generator *g, struct inputs *inputs)
{
    for (unsigned i = 0; i < 4; i++) {
        inputs->ui[i] = (int32_t)interesting_integer(g);
        inputs->uu[i] = interesting_integer(g);
        inputs->uf[i] = (float)((int)pick(g, 33) - 16) / 4;
        for (unsigned j = 0; j < TABLE_LENGTH; j++) {
            inputs->ua[j][i] = (float)((int)pick(g, 33) - 16) / 4;
            inputs->bi[j][i] = (int32_t)interesting_integer(g);
            inputs->vertices[j % SCENE_POINTS].af[i] = (float)((int)pick(g, 33) - 16) / 4;
            inputs->vertices[j % SCENE_POINTS].ai[i] = (int32_t)interesting_integer(g);
        }
    }
}

void
generate_program(uint64_t seed, struct text *marked, struct inputs *inputs)
{
    struct generator g = { seed * UINT64_C(0x9e3779b97f4a7c15), marked };
    bool geometry = !pick(&g, 6);
    const char *interpolation = PICK(&g, "flat", "noperspective", "centroid", "");

    g.version = pick(&g, 4) ? 330 : 400;
    pick_inputs(&g, inputs);
    for (g.stage = 0; g.stage < IVY_STAGES; g.stage++) {
        if (g.stage != IVY_STAGE_GEOMETRY || geometry)
            put_shader(&g, geometry, interpolation);
    }
}
