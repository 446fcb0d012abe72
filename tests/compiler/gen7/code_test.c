/* What the back end makes of small shaders: the instructions that it saves, and the kernel's other parts. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "compiler/gen7/kernel.h"
#include "compiler/program.h"
#include "hw/isa.h"

#include <cmocka.h>

static struct {
    struct ivy_program *program;
    struct gen7_kernel *kernel;
    const char *error;
} the;

static int
tear_down(void **state)
{
    ivy_program_release(the.program);
    free(the.kernel);
    memset(&the, 0, sizeof the);
    return 0;
}

static void
report_fault(void *context, uint32_t offset, const char *rule, const char *message)
{
    fail_msg("0x%x breaks %s: %s", offset, rule, message);
}

/* The other stage of a fragment shader passes on `a` and `b`. */
static void
compile(enum ivy_stage stage, const char *body)
{
    struct ivy_shader *shaders[2] = { 0 };
    const char *bodies[2] = { body, "in vec4 p, q; out vec4 a, b; void main() { gl_Position = a = p; b = q; }" };
    unsigned count = stage == IVY_STAGE_FRAGMENT ? 2 : 1;

    tear_down(NULL);
    for (unsigned i = 0; i < count; i++) {
        struct text source = { 0 };
        text_printf(&source, "#version 330\n%s%s", count - i == 2 ? "in vec4 a, b; out vec4 color;" : "", bodies[i]);
        shaders[i] = ivy_shader_compile(source.data, source.length, &(struct ivy_compile_options){ i ? 0 : stage });
        assert_string_equal(ivy_shader_log(shaders[i]), "");
        text_free(&source);
    }
    the.program = ivy_program_link(shaders, count, NULL);
    ivy_shader_release(shaders[0]);
    ivy_shader_release(shaders[1]);
    assert_true(ivy_program_ok(the.program));

    struct gen7_key key = gen7_likely_key(the.program->stages[stage].ir, NULL);
    the.kernel = gen7_compile(the.program->stages[stage].ir, &key, &the.error);
    for (enum gen7_width width = 0; the.kernel && width < GEN7_WIDTHS && the.kernel->entries[width].size; width++)
        isa_check(the.kernel->code + the.kernel->entries[width].offset, the.kernel->entries[width].size, report_fault,
                  NULL);
}

static struct isa_inst
next_instruction(const struct gen7_entry *entry, uint32_t *offset)
{
    struct isa_bits bits;
    struct isa_inst inst;

    *offset += isa_fetch(the.kernel->code + entry->offset + *offset, entry->size - *offset, &bits);
    assert_true(isa_decode(bits, &inst));
    return inst;
}

/* Counts the instructions with an opcode, or with 0 all but the padding. */
static unsigned
count_at(enum gen7_width width, unsigned opcode)
{
    const struct gen7_entry *entry = &the.kernel->entries[width];
    unsigned count = 0;

    for (uint32_t offset = 0; offset < entry->size;) {
        struct isa_inst inst = next_instruction(entry, &offset);
        count += opcode ? inst.opcode == opcode : inst.opcode != ISA_NOP;
    }
    return count;
}

#define count(opcode) count_at(GEN7_SIMD8, opcode)

static void
a_matrix_times_a_vector_is_four_instructions(void **state)
{
    compile(IVY_STAGE_VERTEX, "uniform mat4 m; in vec4 p; void main() { gl_Position = m * p; }");
    assert_int_equal(count(ISA_MUL) + count(ISA_MAD) + count(ISA_DP4), 4);
    assert_int_equal(count(0), 4 + 3); /* the VUE's header, the message's header, the send */
}

static void
a_sample_goes_straight_to_the_target(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "uniform sampler2D s; void main() { color = texture(s, a.xy); }");
    assert_int_equal(count_at(GEN7_SIMD8, 0), 4);
    assert_int_equal(count_at(GEN7_SIMD16, 0), 4);
}

static void
the_cpu_computes_what_depends_on_uniforms(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "uniform float near, far; void main() { color = a * (1.0 / (far - near)) + 0.75; }");
    assert_int_equal(count(ISA_MAD), 4);
    assert_int_equal(count(0), 4 + 4 + 1);

    uint32_t uniforms[8] = { 0 }, block[64], found = 0;
    uniforms[ivy_program_uniform(the.program, "near")] = float_bits(1);
    uniforms[ivy_program_uniform(the.program, "far")] = float_bits(9);
    assert_in_range(the.kernel->constants.words, 8, ARRAY_SIZE(block));
    gen7_fill_constants(&the.kernel->constants, &(struct gen7_words){ uniforms, ARRAY_SIZE(uniforms) }, block);
    for (unsigned i = 0; i < 2; i++)
        found |= (block[i] == float_bits(0.125f)) | (block[i] == float_bits(0.75f)) << 1;
    assert_int_equal(found, 3);
}

static void
a_dot_product_whose_last_bit_shows_stays_on_the_chip(void **state)
{
    compile(IVY_STAGE_VERTEX, "uniform B { vec4 u, v; }; in vec4 p; void main() { gl_Position = p * dot(u, v); }");
    assert_int_equal(count(ISA_DP4), 1);
    compile(IVY_STAGE_FRAGMENT, "uniform B { vec4 u, v; }; void main() { color = a * fract(dot(u, v)); }");
    assert_int_equal(count(ISA_MAD), 3);
    compile(IVY_STAGE_FRAGMENT, "uniform B { vec4 u, v; }; void main() { color = a * dot(u, v); }");
    assert_int_equal(count(ISA_MAD), 0);
}

static void
a_mix_whose_last_bit_shows_stays_on_the_chip(void **state)
{
    compile(IVY_STAGE_VERTEX, "uniform B { vec4 u, v, w; }; void main() { gl_Position = mix(u, v, w); }");
    assert_int_equal(count(ISA_LRP), 1);
    compile(IVY_STAGE_FRAGMENT, "uniform B { vec4 u, v, w; }; void main() { color = a * mix(u, v, w); }");
    assert_int_equal(count(ISA_LRP), 0);
}

static void
the_cpu_flushes_denormals_as_the_chip_does(void **state)
{
    uint32_t uniforms[8] = { 0 }, block[64];

    compile(IVY_STAGE_FRAGMENT, "uniform float x, y; void main() { color = vec4(x * y > 0.0 ? 2.0 : 3.0); }");
    uniforms[ivy_program_uniform(the.program, "x")] = uniforms[ivy_program_uniform(the.program, "y")] =
        float_bits(0x1p-70f);
    gen7_fill_constants(&the.kernel->constants, &(struct gen7_words){ uniforms, ARRAY_SIZE(uniforms) }, block);
    assert_int_equal(block[0], float_bits(3));
    assert_true(bits_float(uniforms[0]) * bits_float(uniforms[0]) > 0);
}

static void
interpolation_saturates_and_a_sign_multiplies_for_free(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "void main() { color = vec4(clamp(a.xyz, 0.0, 1.0), a.w); }");
    assert_int_equal(count(0), 4 + 1);
    compile(IVY_STAGE_FRAGMENT, "void main() { color = sign(a) * b; }");
    assert_int_equal(count(0), 8 + 4 * 3 + 1);
}

static void
gradients_are_sent_in_halves_without_copies(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "uniform sampler2D s; void main() { color = textureGrad(s, a.xy, b.xy, b.zw) * a; }");
    assert_int_equal(count_at(GEN7_SIMD16, ISA_SEND), 2);
    assert_int_equal(count_at(GEN7_SIMD16, ISA_MOV), 0);
}

static void
vec4_code_fills_its_lanes(void **state)
{
    compile(IVY_STAGE_VERTEX, "uniform vec4 u; in vec4 p; void main() { gl_Position = p;"
                              "gl_PointSize = dot(vec3(p.xy, 1), u.xyz) + u.w; }");
    assert_int_equal(count(ISA_DPH), 1);
    assert_int_equal(count(ISA_ADD), 0);
    compile(IVY_STAGE_VERTEX, "in vec4 p; void main() { gl_Position = vec4(floor(p.x) * floor(p.y) - floor(p.z)); }");
    assert_int_equal(count(ISA_RNDD), 1);
}

static void
a_normal_from_a_texture_needs_no_scale(void **state)
{
    compile(IVY_STAGE_FRAGMENT,
            "uniform sampler2D s; void main() { color.xyz = normalize(texture(s, a.xy).xyz * 2.0 - 1.0); }");
    assert_int_equal(count(ISA_MAD), 2);
}

static void
a_uniform_switch_stays_a_branch_or_turns_its_test_off(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "uniform bool fog; void main() { color = a; if (fog) color = mix(a, b, b.w); }");
    assert_int_equal(count(ISA_IF), 1);
    compile(IVY_STAGE_FRAGMENT, "uniform int test; void main() { color = test == 1 && a.w < 0.5 ? a : b; }");
    assert_int_equal(count(ISA_CMP), 1);
}

static void
discards_in_a_row_halt_once(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "uniform sampler2D s; void main() { if (a.x == 0.0) discard; if (a.y == 1.0) discard;"
                                "color = texture(s, b.xy); }");
    assert_int_equal(count(ISA_HALT), 1 + 1); /* E11 */
}

static void
a_negated_register_is_tested_directly(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "void main() { color = gl_FrontFacing ? a : b; if (!gl_FrontFacing) discard; }");
    assert_int_equal(count(ISA_NOT), 0);
}

static void
a_gradient_need_not_follow_the_window(void **state)
{
    compile(IVY_STAGE_FRAGMENT,
            "uniform sampler2D s; void main() { color = textureGrad(s, b.xy, dFdx(a.xy), dFdy(a.xy)); }");
    assert_int_equal(count(ISA_MUL), 0);
}

static void
samples_along_a_row_share_their_payload(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "uniform sampler2D s; void main() {"
                                "color = texture(s, a.xw) + texture(s, a.yw) + texture(s, a.zw); }");
    assert_int_equal(count(ISA_MOV), 0);
}

static void
both_pixel_coordinates_come_from_two_instructions(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "void main() { color = vec4(gl_FragCoord.xy, a.xy); }");
    assert_int_equal(count(0), 2 + 4 + 1);
}

static void
a_choice_overwrites_what_it_does_not_keep(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "void main() { color = a; if (b.x < b.y) color.xy = vec2(a.x * b.x, -a.y); "
                                "color.z += b.x < b.y ? b.y : 0.0; }");
    assert_int_equal(count(ISA_SEL), 0);
}

static void
lighting_multiplies_its_scalars_first(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "uniform float ambient; void main() { color = a * ambient + (a * b.x + b.y) * b.z; }");
    assert_int_equal(count(0), 7 + 2 + 4 + 1);
}

static void
a_pushed_condition_needs_no_comparison(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "uniform int mode; void main() { color = mode == 3 ? a : b; }");
    assert_int_equal(count(ISA_CMP), 0);
}

static void
a_square_with_many_uses_is_made_once(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "void main() { color = a.x * a.x + b; }");
    assert_int_equal(count(ISA_MUL), 1);
    assert_int_equal(count(ISA_MAD), 0);
}

static void
a_chain_of_comparisons_stays_in_a_flag(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "void main() { color = a.x < b.x && a.y < b.y && a.z < b.z ? a : b; }");
    assert_int_equal(count_at(GEN7_SIMD16, ISA_CMP), 3);
    assert_int_equal(count(0), 8 + 3 + 3 + 1); /* a.w is interpolated over b.w */

    /* A disjunction flips the flag once (E34). */
    compile(IVY_STAGE_FRAGMENT, "void main() { color = (a.x < b.x && a.y < b.y) || a.z == b.z ? a : b; }");
    assert_int_equal(count_at(GEN7_SIMD16, ISA_CMP), 3);
    assert_int_equal(count(0), 8 + 3 + 1 + 3 + 1);
}

static void
an_and_that_needs_a_branch_stays_in_a_flag(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "uniform sampler2D s; void main() { color = a;"
                                "if (a.x < b.x && texture(s, a.xy).x < b.y) color = texture(s, a.zw); }");
    assert_int_equal(count(ISA_CMP), 2);
    assert_int_equal(count(ISA_IF), 2);
}

static void
a_result_sets_the_flag_unless_it_saturates_or_wraps(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "void main() { float d = a.x * a.y + a.z; color = d > 0.0 ? vec4(d) : b; }");
    assert_int_equal(count(ISA_CMP), 0);
    compile(IVY_STAGE_FRAGMENT,
            "void main() { float d = clamp(a.x * a.y, 0.0, 1.0); color = d == 0.0 ? b : vec4(d); }");
    assert_int_equal(count(ISA_CMP), 1);
    compile(IVY_STAGE_FRAGMENT, "void main() { int i = int(a.x) + int(a.y); color = i < 0 ? vec4(i) : b; }");
    assert_int_equal(count(ISA_CMP), 1);
}

/* Such a write would wait for the sampler. */
static void
the_unread_part_of_a_response_is_left_alone_until_it_arrives(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "uniform sampler2DShadow s; void main() { for (int i = 0; i < 9; i++)"
                                "color += texture(s, a.xyz + b.xyz * float(i)) * b; }");

    const struct gen7_entry *entry = &the.kernel->entries[GEN7_SIMD16];
    uint32_t sent_at[ISA_GRF_COUNT] = { 0 }, arrived = 0, samples = 0;

    for (uint32_t offset = 0; offset < entry->size;) {
        struct isa_inst inst = next_instruction(entry, &offset);

        struct isa_span written = isa_written(&inst);
        for (unsigned i = 0; i < isa_source_count(&inst); i++) {
            if (isa_read(&inst, i).count)
                arrived = MAX(arrived, sent_at[isa_read(&inst, i).first]);
        }
        for (unsigned reg = written.first; reg < written.first + written.count; reg++) {
            assert_true(sent_at[reg] <= arrived);
            sent_at[reg] = inst.opcode == ISA_SEND ? offset : 0;
        }
        samples += inst.opcode == ISA_SEND;
    }
    assert_int_equal(samples, 9);
}

static void
simd32_is_for_shaders_that_wait_for_the_sampler(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "uniform sampler2D s; void main() { color = texture(s, a.xy) * b;"
                                "if (color.a < 0.5) discard; }");
    assert_int_equal(count_at(GEN7_SIMD32, ISA_SEND), 2);
    assert_int_equal(count_at(GEN7_SIMD32, ISA_SENDC), 2);

    compile(IVY_STAGE_FRAGMENT, "void main() { color = a * b; }");
    assert_int_equal(the.kernel->entries[GEN7_SIMD32].size, 0);
}

static void
check_banks(const char *vertex_shader)
{
    compile(IVY_STAGE_VERTEX, vertex_shader);
    for (uint32_t offset = 0; offset < the.kernel->entries[GEN7_VEC4].size;) {
        struct isa_inst inst = next_instruction(&the.kernel->entries[GEN7_VEC4], &offset);
        assert_true(inst.opcode != ISA_MAD || (inst.src[1].nr ^ inst.src[2].nr) & 0x41);
    }
    assert_int_equal(count(ISA_MAD), 3);
}

static void
a_vector_shares_no_bank_with_any_column_of_its_matrix(void **state)
{
    check_banks("uniform mat4 m; in vec4 p; void main() { gl_Position = m * fract(p); }");
    check_banks("uniform mat4 m; in vec4 p; void main() { gl_Position = m * p; }");
    check_banks("uniform mat4 m; in vec3 p; void main() { gl_Position = m * vec4(p, 1); }");
}

static void
a_loop_keeps_its_variables_in_place(void **state)
{
    compile(IVY_STAGE_FRAGMENT,
            "void main() { float x = a.x; do x = x * x + a.y; while (x < a.z); color = vec4(x, b.yzw); }");
    assert_int_equal(count(ISA_MOV), 0);
    assert_int_equal(count(ISA_IF) + count(ISA_BREAK), 0);
    assert_int_equal(the.kernel->entries[GEN7_SIMD8].statistics.loops, 1);
}

static void
a_small_indexed_array_needs_no_scratch(void **state)
{
    compile(IVY_STAGE_FRAGMENT,
            "uniform sampler2D s; void main() { float x[48];"
            "for (int i = 0; i < 48; i++) x[i] = texture(s, a.xy * i).x; color = a * x[int(b.x)]; }");
    assert_int_equal(the.kernel->scratch_size, 0);
}

static void
a_constant_table_needs_no_scratch(void **state)
{
    struct text source = { 0 };

    text_puts(&source, "const float table[] = float[](0.5");
    for (unsigned i = 1; i < 100; i++)
        text_printf(&source, ", %u.25", i * i);
    text_puts(&source, "); void main() { color = vec4(table[int(a.x)]); }");
    compile(IVY_STAGE_FRAGMENT, source.data);
    text_free(&source);
    assert_int_equal(the.kernel->scratch_size, 0);
    assert_int_not_equal(the.kernel->bindings.constants, GEN7_NONE);
}

/* A loop keeps them all alive, in any order of instructions. */
static void
compile_with_live_values(unsigned count)
{
    struct text source = { 0 };

    text_puts(&source, "uniform int n; void main() {");
    for (unsigned i = 0; i < count; i++)
        text_printf(&source, "float v%u = a.x + %u.0;", i, i);
    text_puts(&source, "for (int i = 0; i < n; i++) {");
    for (unsigned i = 0; i < count; i++)
        text_printf(&source, "v%u *= v%u;", i, (i + 1) % count);
    text_puts(&source, "} color = vec4(v0); }");
    compile(IVY_STAGE_FRAGMENT, source.data);
    text_free(&source);
}

static void
a_deep_nest_needs_no_register_for_each_level(void **state)
{
    struct text body = { 0 };

    text_puts(&body, "uniform sampler2D s; void main() { vec4 x = a;");
    for (unsigned i = 0; i < 200; i++)
        text_puts(&body, i < 100 ? "if (x.x > b.x) { x = textureLod(s, x.zw, 0.0);" : "x *= b; }");
    text_puts(&body, "color = x; }");
    compile(IVY_STAGE_FRAGMENT, body.data);
    assert_int_equal(the.kernel->scratch_size, 0);
    text_free(&body);
}

static void
pressure_costs_simd16_first_and_then_spills(void **state)
{
    compile_with_live_values(55);
    assert_int_equal(the.kernel->entries[GEN7_SIMD16].statistics.instructions, count_at(GEN7_SIMD16, 0));
    assert_int_not_equal(the.kernel->entries[GEN7_SIMD16].size, 0);
    compile_with_live_values(115);
    assert_int_equal(the.kernel->entries[GEN7_SIMD16].size, 0);
    assert_int_equal(the.kernel->scratch_size, 0);
    compile_with_live_values(400);
    assert_int_not_equal(the.kernel->entries[GEN7_SIMD8].statistics.spills, 0);
    assert_in_range(the.kernel->scratch_size, (400 - 128) * ISA_GRF_SIZE, 16384);
    assert_int_equal(the.kernel->entries[GEN7_SIMD8].statistics.instructions, count(0));
}

static void
compile_repeating(const char *start, const char *first, const char *middle, const char *second, const char *end)
{
    struct text source = { 0 };

    text_puts(&source, start);
    for (unsigned i = 0; i < 2 * 90; i++) {
        text_puts(&source, i == 90 ? middle : "");
        for (const char *c = i < 90 ? first : second; *c; c++)
            *c == '@' ? text_printf(&source, "%u", i % 90) : text_append(&source, c, 1);
    }
    text_puts(&source, end);
    compile(IVY_STAGE_FRAGMENT, source.data);
    text_free(&source);
}

static void
a_better_order_saves_simd16(void **state)
{
    compile_repeating("uniform sampler2D s; void main() { float x = 1.0;", "float v@ = texture(s, a.xy * @.5).x;", "",
                      "x = sin(x * v@);", "color = vec4(x); }");
    assert_int_not_equal(the.kernel->entries[GEN7_SIMD16].size, 0);
}

static void
recomputing_saves_simd16(void **state)
{
    compile_repeating("void main() { float x = 1.0;", "float v@ = a.x + @.5; x = sin(x * v@);",
                      "while (x < a.y) x *= a.z;", "x = cos(x * v@);", "color = vec4(x); }");
    assert_int_not_equal(the.kernel->entries[GEN7_SIMD16].size, 0);
}

/* The first side makes 32 values from 32 that the second side needs too. */
static void
sharing_between_branches_saves_simd16(void **state)
{
    compile(IVY_STAGE_FRAGMENT,
            "\n#define EIGHT(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7)\n"
            "#define ALL(F) EIGHT(F, 1) EIGHT(F, 2) EIGHT(F, 3) EIGHT(F, 4)\n"
            "#define MAKE(n) float v##n = x = sin(x);\n#define CHANGE(n) v##n = x = sin(x * v##n);\n"
            "#define USE(n) x = cos(x * v##n);\n"
            "void main() { float x = a.x; ALL(MAKE)"
            "    if (a.y < 0.0) { ALL(CHANGE) while (x < a.z) x *= a.w; ALL(USE) } else { x = a.z; ALL(USE) }"
            "    color = vec4(x); }");
    assert_int_not_equal(the.kernel->entries[GEN7_SIMD16].size, 0);
}

static void
a_discard_far_from_the_end_needs_no_jump(void **state)
{
    struct text source = { 0 };

    text_puts(&source, "void main() { if (a.x < 0.0) discard; vec4 x = a;");
    for (unsigned i = 0; i < 4200; i++)
        text_puts(&source, "x = x * b + x.yzwx;");
    text_puts(&source, "color = x; }");
    compile(IVY_STAGE_FRAGMENT, source.data);
    text_free(&source);
    assert_in_range(the.kernel->entries[GEN7_SIMD8].size, 256 << 10, UINT32_MAX);
}

static void
too_much_scratch_is_refused_by_name(void **state)
{
    compile(IVY_STAGE_FRAGMENT, "void main() { vec4 x[4000], y[4000], z[4000]; int i = int(a.x), j = int(a.y);"
                                "x[i] = a; y[i] = b; z[i] = a; color = x[j] + y[j] + z[j]; }");
    assert_null(the.kernel);
    assert_non_null(strstr(the.error, "scratch"));
}

static void
a_kernel_reads_back_and_a_short_one_does_not(void **state)
{
    struct text bytes = { 0 }, again = { 0 };

    compile(IVY_STAGE_FRAGMENT, "uniform vec4 u; void main() { color = a * sqrt(u); }");
    gen7_serialize(the.kernel, &bytes);
    for (size_t length = 0; length < bytes.length; length++)
        assert_null(gen7_deserialize(&(const uint8_t *){ (uint8_t *)bytes.data }, (uint8_t *)bytes.data + length));

    const uint8_t *at = (uint8_t *)bytes.data, *end = at + bytes.length;
    struct gen7_kernel *copy = gen7_deserialize(&at, end);
    assert_ptr_equal(at, end);
    assert_memory_equal(copy->code, the.kernel->code, the.kernel->code_size);
    assert_memory_equal(copy->constants.steps, the.kernel->constants.steps, 4 * sizeof *copy->constants.steps);
    gen7_serialize(copy, &again);
    assert_memory_equal(again.data, bytes.data, bytes.length);
    free(copy);
    text_free(&bytes);
    text_free(&again);
}

static void
emits_outside_control_flow_are_not_counted_at_run_time(void **state)
{
    const char *source = "#version 330\nlayout(points) in; layout(line_strip, max_vertices = 3) out;"
                         "void main() { for (int i = 0; i < 5; i++) { gl_Position = vec4(i); EmitVertex(); } }";
    const char *vertex = "#version 330\nvoid main() {}";
    struct ivy_shader *shaders[] = {
        ivy_shader_compile(source, strlen(source), &(struct ivy_compile_options){ IVY_STAGE_GEOMETRY }),
        ivy_shader_compile(vertex, strlen(vertex), &(struct ivy_compile_options){ IVY_STAGE_VERTEX }),
    };

    the.program = ivy_program_link(shaders, 2, NULL);
    ivy_shader_release(shaders[0]);
    ivy_shader_release(shaders[1]);
    the.kernel = gen7_compile(the.program->stages[IVY_STAGE_GEOMETRY].ir, &(struct gen7_key){ 0 }, NULL);
    assert_int_equal(count(ISA_IF) + count(ISA_CMP), 0);
    assert_int_equal(count(ISA_SEND), 3 + 1);
}

static void
a_back_colour_follows_its_front_colour(void **state)
{
    struct gen7_vue_map vue = gen7_map_vue(BIT(IR_SLOT_POINT_SIZE) | BIT(IR_SLOT_CLIP_DISTANCE0) | BIT(IR_SLOT_COLOR0) |
                                           BIT(IR_SLOT_COLOR1) | BIT(IR_SLOT_BACK_COLOR0));

    assert_int_equal(vue.position[IR_SLOT_POINT_SIZE], 0);
    assert_int_equal(vue.position[IR_SLOT_CLIP_DISTANCE0], 2);
    assert_int_equal(vue.position[IR_SLOT_COLOR0], 4);
    assert_int_equal(vue.position[IR_SLOT_BACK_COLOR0], 5);
    assert_int_equal(vue.length, 7);
}

int
main(void)
{
#define TEST(function) cmocka_unit_test_teardown(function, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(a_matrix_times_a_vector_is_four_instructions),
        TEST(a_sample_goes_straight_to_the_target),
        TEST(the_cpu_computes_what_depends_on_uniforms),
        TEST(a_dot_product_whose_last_bit_shows_stays_on_the_chip),
        TEST(a_mix_whose_last_bit_shows_stays_on_the_chip),
        TEST(the_cpu_flushes_denormals_as_the_chip_does),
        TEST(interpolation_saturates_and_a_sign_multiplies_for_free),
        TEST(gradients_are_sent_in_halves_without_copies),
        TEST(vec4_code_fills_its_lanes),
        TEST(a_normal_from_a_texture_needs_no_scale),
        TEST(a_uniform_switch_stays_a_branch_or_turns_its_test_off),
        TEST(discards_in_a_row_halt_once),
        TEST(a_negated_register_is_tested_directly),
        TEST(a_gradient_need_not_follow_the_window),
        TEST(samples_along_a_row_share_their_payload),
        TEST(both_pixel_coordinates_come_from_two_instructions),
        TEST(a_choice_overwrites_what_it_does_not_keep),
        TEST(lighting_multiplies_its_scalars_first),
        TEST(a_pushed_condition_needs_no_comparison),
        TEST(a_square_with_many_uses_is_made_once),
        TEST(a_chain_of_comparisons_stays_in_a_flag),
        TEST(an_and_that_needs_a_branch_stays_in_a_flag),
        TEST(a_result_sets_the_flag_unless_it_saturates_or_wraps),
        TEST(the_unread_part_of_a_response_is_left_alone_until_it_arrives),
        TEST(simd32_is_for_shaders_that_wait_for_the_sampler),
        TEST(a_vector_shares_no_bank_with_any_column_of_its_matrix),
        TEST(a_loop_keeps_its_variables_in_place),
        TEST(a_small_indexed_array_needs_no_scratch),
        TEST(a_constant_table_needs_no_scratch),
        TEST(a_deep_nest_needs_no_register_for_each_level),
        TEST(pressure_costs_simd16_first_and_then_spills),
        TEST(a_better_order_saves_simd16),
        TEST(recomputing_saves_simd16),
        TEST(sharing_between_branches_saves_simd16),
        TEST(a_discard_far_from_the_end_needs_no_jump),
        TEST(too_much_scratch_is_refused_by_name),
        TEST(a_kernel_reads_back_and_a_short_one_does_not),
        TEST(emits_outside_control_flow_are_not_counted_at_run_time),
        TEST(a_back_colour_follows_its_front_colour),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
