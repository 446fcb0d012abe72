/* The shaders around random statements. Each folds its variables into what it outputs. */
#include "generator.h"
#include "ivy/compiler.h"

static void
put_declarations(struct generator *g)
{
    text_printf(
        g->out,
        "#version %u%s\n%s"
        "uniform ivec4 ui;\nuniform uvec4 uu;\nuniform vec4 uf, ua[4];\nuniform sampler2D image, images[2];\n"
        "layout(std140) uniform Block { ivec4 bi[4]; layout(row_major) mat4 bm; };\n"
        "const ivec4 table[4] = ivec4[4](ivec4(3, 1, 4, 1), ivec4(-5), ivec4(9, 2, 6, 5), ivec4(0));\n"
        "struct Record { ivec4 ints[%u]; } record;\nvec4 floats[%u];\nmat4 matrix;\n"
        "float f0, f1, f2;\nint i0, i1, i2;\nuint u0, u1, u2;\nbool b0, b1, b2;\n"
        "vec4 vf, fv0, fv1;\nivec4 vi, iv0, iv1;\nuvec4 uv0, uv1;\nbvec4 bv0, bv1;\n",
        g->version,
        g->version == 300
            ? " es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;"
            : "\n#extension GL_AMD_shader_trinary_minmax : require\n#extension GL_ARB_shader_image_load_store : enable",
        g->patch_vertices ? "#extension GL_ARB_tessellation_shader : enable\n"
        : g->uses_memory
            ? "#extension GL_ARB_shader_storage_buffer_object : enable\n#extension GL_ARB_compute_shader : enable\n"
            : "",
        g->array_length, g->array_length);
    if (g->version >= 400)
        text_printf(g->out, "dvec4 dv, doubles[%u];\n", g->array_length);
    if (g->uses_memory)
        put_memory_declarations(g);
}

static void
put_initial_values(struct generator *g)
{
    text_printf(
        g->out,
        "f0 = vf.x; f1 = uf.y; f2 = 0.5; i0 = vi.x; i1 = ui.y; i2 = 2; u0 = uint(vi.y); u1 = uu.x; u2 = 7u;\n"
        "b0 = vi.x > vi.y; b1 = ui.z > 1; b2 = false; fv0 = vf; fv1 = uf.wzyx; iv0 = vi; iv1 = ivec4(1, 2, 3, 4);\n"
        "uv0 = uvec4(vi.wzyx); uv1 = uu; bv0 = lessThan(vf, uf); bv1 = bvec4(true);\n"
        "matrix = mat4(ua[0], vf, vec4(0, 0, 1, 0), uf);\n"
        "for (int k = 0; k < %u; k++) { floats[k] = uf; record.ints[k] = vi + k; }\n",
        g->array_length);
    if (g->version >= 400)
        text_printf(g->out, "dv = vf.yzwx;\nfor (int k = 0; k < %u; k++) doubles[k] = uf;\n", g->array_length);
}

/* Some variables are left out, so that there is dead code too. */
static void
put_digest(struct generator *g)
{
    static const char *const terms[] = {
        "ivec4(i0, i1, i2, u0)",
        "ivec4(4.0 * vec3(f0, f1, f2), u1)",
        "ivec4(b0, b1, b2, u2)",
        "iv0",
        "iv1",
        "ivec4(uv0)",
        "ivec4(uv1)",
        "ivec4(4.0 * fv0)",
        "ivec4(4.0 * fv1)",
        "ivec4(bv0)",
        "ivec4(bv1)",
        "record.ints[1]",
        "ivec4(4.0 * floats[0])",
        "ivec4(4.0 * matrix[2])",
    };

    text_puts(g->out, "ivec4 digest() {\nivec4 sum = vi;\n");
    for (unsigned i = 0; i < ARRAY_SIZE(terms); i++) {
        if (pick(g, 3))
            text_printf(g->out, "%c%csum = sum * 5 + %s;\n%c", SPAN_BEGIN, SPAN_STATEMENT, terms[i], SPAN_END);
    }
    if (g->version >= 400 && pick(g, 3))
        text_puts(g->out, "sum = sum * 5 + ivec4(4.0lf * (dv - doubles[1]));\n");
    text_puts(g->out, g->uses_memory ? "sum += imageLoad(texels, my_texel);\n" : "");
    text_puts(g->out, "return sum;\n}\n");
}

static void
put_varyings(struct generator *g, const char *direction, char prefix, const char *brackets)
{
    bool block = g->has_block && prefix == 'p';

    if (block)
        text_printf(g->out, "%s Varyings {\n", direction);
    text_printf(g->out, "flat %s ivec4 %ci%s;\n", direction, prefix, brackets);
    for (unsigned width = 1; width <= 3; width++) {
        text_printf(g->out, "%s %s %s %c%u%s;\n", width == 2 ? g->interpolation : "", direction,
                    type_names[FLOAT][width - 1], prefix, width, brackets);
    }
    text_puts(g->out, block ? "};\n" : "");
    if (g->invariant && !block && !*brackets && prefix == 'p' && (g->version != 300 || !strcmp(direction, "out")))
        text_printf(g->out, "invariant %c3;\n", prefix);
}

/* Varyings are named after the stage that reads them. */
static char
output_prefix(const struct generator *g)
{
    if (g->stage == IVY_STAGE_TESS_CONTROL)
        return 'e';
    if (g->stage == IVY_STAGE_VERTEX && g->patch_vertices)
        return 'c';
    return g->has_geometry && g->stage != IVY_STAGE_GEOMETRY ? 'g' : 'p';
}

/* A varying may be anything from a constant to a copy of another. */
static void
put_vertex_outputs(struct generator *g)
{
    bool is_control = g->stage == IVY_STAGE_TESS_CONTROL;
    const char *own = is_control ? "[gl_InvocationID]" : "";
    char prefix = output_prefix(g);

    put_varyings(g, "out", prefix, is_control ? "[]" : "");
    memset(g->remembered, 0, sizeof g->remembered);
    text_printf(g->out, "void finish() {\nint n0 = 0, n1 = 1, n2 = 2;\n%ci%s = digest();\n", prefix, own);
    for (unsigned width = 1; width <= 3; width++) {
        text_printf(g->out, "%c%u%s = ", prefix, width, own);
        put_storable(g, FLOAT, width);
        text_puts(g->out, ";\n");
    }
    if (g->clips && prefix == 'p')
        text_puts(g->out, "gl_ClipDistance[0] = float(pi.x & 7) - 0.5;\n");
    if (is_control) {
        text_puts(g->out, "gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position;\n"
                          "gl_TessLevelOuter[0] = 1.0;\ngl_TessLevelOuter[1] = 1.0;\n}\n");
        return;
    }
    text_printf(g->out, "gl_PointSize = %d.0;\n", POINT_SIZE);
    if (g->stage == IVY_STAGE_VERTEX)
        text_puts(g->out, "// Depth is not tested. It keeps every input active, as piglit's shader_runner needs.\n"
                          "int all_ints = ai.x + ui.x + int(uu.x) + bi[0].x + textureSize(images[1], 0).x;\n"
                          "float depth = clamp(af.x + uf.x + ua[3].x + float(all_ints), 0.0, 0.5);\n"
                          "gl_Position = vec4(float(gl_VertexID + gl_InstanceID) - 0.5, 0.0, depth, 1.0);\n}\n");
    else
        text_printf(g->out, "gl_Position = gl_in[0].gl_Position;\n%s}\n",
                    g->stage == IVY_STAGE_GEOMETRY ? "EmitVertex();\n" : "");
}

static void
put_interface(struct generator *g)
{
    if (g->stage == IVY_STAGE_VERTEX) {
        text_puts(g->out, "layout(location = 0) in vec4 af;\nlayout(location = 1) in ivec4 ai;\n");
        put_vertex_outputs(g);
    } else if (g->stage == IVY_STAGE_TESS_CONTROL) {
        text_printf(g->out, "layout(vertices = %u) out;\npatch out ivec4 whole[4];\nout vec4 early[];\n",
                    g->patch_vertices);
        put_varyings(g, "in", 'c', "[]");
        put_vertex_outputs(g);
    } else if (g->stage == IVY_STAGE_TESS_EVALUATION) {
        text_puts(g->out, "// Both ends of the line give the same point.\n"
                          "layout(isolines, point_mode) in;\npatch in ivec4 whole[4];\n");
        put_varyings(g, "in", 'e', "[]");
        put_vertex_outputs(g);
    } else if (g->stage == IVY_STAGE_GEOMETRY) {
        text_puts(g->out, "layout(points) in;\nlayout(points, max_vertices = 2) out;\n");
        put_varyings(g, "in", 'g', "[]");
        put_vertex_outputs(g);
    } else if (g->stage == IVY_STAGE_COMPUTE) {
        text_puts(g->out, "void finish() {\ncells[me] = cells[me] * 3 + posted[local] + digest();\n}\n");
    } else {
        put_varyings(g, "in", 'p', "");

        text_puts(g->out, g->version >= 400 && pick(g, 2) ? "layout(early_fragment_tests) in;\n" : "");
        text_puts(g->out, "out vec4 colour;\nvoid finish() {\nuvec4 sum = uvec4(digest());\nsum ^= sum >> 16;\n"
                          "colour = vec4((sum + (sum >> 8) * 3u) & 255u) / 255.0;\n}\n");
    }
}

static void
put_patch_vertex(struct generator *g, const char *name)
{
    text_printf(g->out, "int %s = int(uint(%s) %% %uu);\n", name,
                PICK(g, "0", "3", "ui.x", "gl_PrimitiveID + 1",
                     g->stage == IVY_STAGE_TESS_CONTROL ? "gl_InvocationID + 1" : "ei[0].y"),
                g->patch_vertices);
}

static void
put_patch_inputs(struct generator *g)
{
    put_patch_vertex(g, "one");
    put_patch_vertex(g, "other");
    if (g->stage == IVY_STAGE_TESS_CONTROL)
        text_puts(g->out, "whole[gl_InvocationID] = ci[0] + gl_InvocationID;\n"
                          "early[gl_InvocationID] = gl_InvocationID == 1 ? uf : vec4(c3[0].zx, c2[0].y, c1[0]);\n"
                          "barrier();\nvf = early[one];\nvi = whole[other] + gl_InvocationID;\n");
    else
        text_puts(g->out, "vf = vec4(e3[one].zx, e2[other].y, e1[0]);\nvi = ei[one] + whole[other];\n");
}

static void
put_inputs(struct generator *g)
{
    if (g->stage == IVY_STAGE_VERTEX) {
        text_puts(g->out, "vf = af;\nvi = ai;\n");
    } else if (BIT(g->stage) & (TCS | TES)) {
        put_patch_inputs(g);
    } else if (g->stage == IVY_STAGE_GEOMETRY) {
        text_puts(g->out, "vf = vec4(g3[0].zx, g2[0].y, g1[0]);\nvi = gi[0];\n");
    } else if (g->stage == IVY_STAGE_FRAGMENT) {
        text_printf(g->out,
                    "ivec2 at = ivec2(gl_FragCoord.xy);\nvi = ivec4(at.x + 2 * at.y, at.y, 3 - at.x, 0) + (pi & %s);\n"
                    "vf = vec4(roundEven(4.0 * %s) / 4.0, float(at.x - at.y) * dFdx(gl_FragCoord.x) / 2.0);\n",
                    PICK(g, "-1", "ivec4(0, 0, -1, -1)"),
                    PICK(g, "p3", "vec3(p1, p2)", "vec3(p3.zx, p2.y)", "vec3(p1, p3.yy)"));
    }
    if (g->uses_memory)
        put_memory_inputs(g);
}

/* Stretches of statements that each end in an exchange. Some are in a loop, which all invocations go round alike. */
static void
put_phases(struct generator *g)
{
    g->barrier_follows = true;
    for (unsigned phases = pick(g, 4); phases; phases--) {
        text_puts(g->out, PICK(g, "{\n", "{\n", "for (int trip = 0; trip < 2; trip++) {\n",
                               "for (int trip = ui.x & 3; trip > 0; trip--) {\n", "if (ui.y > 1) {\n"));
        put_body(g, 1 + pick(g, 6));
        put_exchange(g);
        text_puts(g->out, "}\n");
    }
    g->barrier_follows = false;
}

static void
put_shader(struct generator *g)
{
    unsigned functions = pick(g, 3);

    g->array_length = pick(g, 16) ? 2 << pick(g, 2) : 64;
    g->in_main = false;
    text_printf(g->out, "[%s shader]\n", stage_names[g->stage]);
    put_declarations(g);
    put_digest(g);
    put_interface(g);
    for (g->functions = 0; g->functions < functions; g->functions++) {
        text_printf(g->out,
                    "int function%u(int given, inout vec2 both) {\ni2 += given;\nf2 = both.x;\nboth = fv0.xy;\n",
                    g->functions);
        put_body(g, 1 + pick(g, 6));
        text_puts(g->out, "both.y = f1;\nreturn i1;\n}\n");
    }
    g->in_main = true;
    text_puts(g->out, "void main() {\n");
    put_inputs(g);
    put_initial_values(g);
    if (g->stage == IVY_STAGE_COMPUTE)
        put_phases(g);
    put_body(g, 1 + pick(g, pick(g, 8) ? 14 : 40));
    if (g->stage == IVY_STAGE_GEOMETRY)
        text_puts(g->out, PICK(g, "", "if (b0) { finish(); EndPrimitive(); i0++; }\n"));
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
            inputs->block.bi[j][i] = (int32_t)interesting_integer(g);
            inputs->block.bm[j][i] = (float)((int)pick(g, 33) - 16) / 4;
            inputs->vertices[j % SCENE_POINTS].af[i] = (float)((int)pick(g, 33) - 16) / 4;
            inputs->vertices[j % SCENE_POINTS].ai[i] = (int32_t)interesting_integer(g);
        }
    }
}

static void
put_memory_program(struct generator *g)
{
    g->version = 420;
    pick_group_size(g);
    g->stage = pick(g, 2) ? IVY_STAGE_COMPUTE : IVY_STAGE_VERTEX;
    if (g->stage == IVY_STAGE_VERTEX) {
        put_shader(g);
        g->stage = IVY_STAGE_FRAGMENT;
    }
    g->uses_memory = true;
    put_shader(g);
}

void
generate_program(uint64_t seed, bool uses_memory, struct text *marked, struct inputs *inputs)
{
    struct generator g = { seed * UINT64_C(0x9e3779b97f4a7c15), marked };
    static const unsigned versions[] = { 300, 330, 330, 400 };

    g.version = versions[pick(&g, ARRAY_SIZE(versions))];
    g.interpolation = PICK(&g, "flat", g.version == 300 ? "smooth" : "noperspective", "centroid", "");
    g.invariant = !pick(&g, 6);
    if (g.version != 300 && !uses_memory) {
        g.has_geometry = !pick(&g, 5);
        g.patch_vertices = pick(&g, 5) ? 0 : 1 + pick(&g, 4);
        g.has_block = !pick(&g, 3);
        g.clips = !pick(&g, 6);
    }
    pick_inputs(&g, inputs);
    if (uses_memory) {
        put_memory_program(&g);
        return;
    }
    foreach_stage_in_order (stage) {
        g.stage = stage;
        if (BIT(stage) & (VS | FS | (g.has_geometry ? GS : 0) | (g.patch_vertices ? TCS | TES : 0)))
            put_shader(&g);
    }
}
