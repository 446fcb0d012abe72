/* What links, and what a linked program says of itself. */
#include "compiler/ir/ir.h"
#include "support.h"

/* clang-format off */
static const struct row within_a_stage[] = {
    { "no main", { FRAG(V120 "void f() {}") } },
    { "never defined", { FRAG(V120 "void f();" MAIN("f();")) } },
    { LINKS, { FRAG(V120 "int a[]; void f();" MAIN("f(); a[1];")), FRAG(V120 "int a[3]; void f() { a[2] = 1; }") } },
    { "indexed past", { FRAG(V120 "int a[];" MAIN("a[3];")), FRAG(V120 "int a[3];") } },
    { "defined in two", { FRAG(V120 "void f() {}" MAIN("")), FRAG(V120 "void f() {}") } },
    { "recursive", { FRAG(V120 "void g(); void f() { g(); }" MAIN("")), FRAG(V120 "void f(); void g() { f(); }") } },
    { "declared as int and as float", { FRAG(V120 "int a;" MAIN("")), FRAG(V120 "float a;") } },
    { "does not write gl_Position", { VERT(V120 MAIN("")) } },
    { "overlaps", { FRAG(V330 "layout(location = 0) out vec4 a[2]; layout(location = 1) out vec4 b;" MAIN("")) } },
    { "each needs a location", { FRAG(ES300 "out vec4 a, b;" MAIN("")) } },
    { "does not fit", { VERT(V330 "layout(location = 14) in mat3 a;" MAIN("a;")) } },
    { "must declare", { VERT(V150 MAIN("")), GEOM(V150 "layout(points) in;" MAIN("")) } },
    END_OF_ROWS,
};

#define SSO V330 "#extension GL_ARB_separate_shader_objects : require\n"
#define SUBROUTINES V330 "#extension GL_ARB_shader_subroutine : require\nsubroutine void T(); subroutine uniform T u;"

static const struct row dead_code[] = {
    { LINKS, { FRAG(V330 "struct S { vec4 a[99999], b[99999]; }; S g; void f(S s) { S t = s; }" MAIN("")) } },
    { LINKS, { VERT(V330 "in mat4 a[4], b; vec4 f() { return b[0]; }" MAIN("gl_Position = a[3][3];")) } },
    { "does not fit", { VERT(V330 "in mat4 a[4], b;" MAIN("gl_Position = a[3][3] + b[0];")) } },
    { LINKS, { FRAG(V330 "out vec4 a[8], b;" MAIN("b = vec4(1);")) } },
    { LINKS, { VERT(V330 "uniform vec4 a[5000];" MAIN("vec4 dead = a[4999];")) } },
    { "16384 components", { VERT(V330 "uniform vec4 a[5000];" MAIN("gl_Position = a[4999];")) } },
    { LINKS, { VERT(V120 "uniform sampler1D a[16], b;" MAIN("texture1D(b, 0.); gl_Position = texture1D(a[int(gl_FogCoord)], 0.);")) } },
    { "16 samplers",
      { VERT(V120 "uniform sampler1D a[16], b;" MAIN("gl_Position = texture1D(b, 0.) + texture1D(a[int(gl_FogCoord)], 0.);")) } },
    END_OF_ROWS,
};

#define LAYOUTS SSO "#extension GL_ARB_enhanced_layouts : require\n"

static const struct row enhanced_layouts[] = {
    { LINKS, { VERT(LAYOUTS "layout(location = 1 + 1) out vec3 a; layout(location = 2, component = 3) out float b;" MAIN("")) } },
    { "differ in type",
      { VERT(LAYOUTS "layout(location = 2) out vec3 a; layout(location = 2, component = 3) out int b;" MAIN("")) } },
    { "multiple of 16", { VERT(LAYOUTS "layout(std140) uniform B { layout(offset = 8) vec4 a; };") } },
    { "different offsets", { VERT(LAYOUTS "layout(std140) uniform B { float a, b; };" MAIN("")),
                             FRAG(LAYOUTS "layout(std140, align = 8) uniform B { float a, b; };" MAIN("")) } },
    { "overlaps", { VERT(LAYOUTS "layout(xfb_offset = 0) out vec2 a; layout(xfb_offset = 4) out vec2 b;" MAIN("")) } },
    { "xfb_stride", { VERT(LAYOUTS "layout(xfb_stride = 8) out; layout(xfb_offset = 4) out vec2 a;" MAIN("")) } },
    END_OF_ROWS,
};

static const struct row subroutines[] = {
    { "no subroutine has the type", { VERT(SUBROUTINES MAIN("u();")) } },
    { "recursive", { VERT(SUBROUTINES "subroutine(T) void f() { u(); }" MAIN("u();")) } },
    { "has not the parameters", { VERT(SUBROUTINES "subroutine(T) void f(int a) {}") } },
    { LINKS, { VERT(SUBROUTINES MAIN("u();")), VERT(SUBROUTINES "subroutine(T) void f() {}") } },
    END_OF_ROWS,
};

static const struct row between_stages[] = {
    { "written as vec3 but read as vec4",
      { VERT(SSO "layout(location = 2) out vec3 a;" MAIN("")), FRAG(SSO "layout(location = 2) in vec4 b;" MAIN("")) } },
    { "overlaps other outputs", { VERT(SSO "layout(location = 1) out mat2 a; layout(location = 2) out vec4 b;" MAIN("")) } },
    { "no output of the vertex", { VERT(V150 MAIN("")), FRAG(V150 "in vec4 a;" MAIN("gl_FragColor = a;")) } },
    { LINKS, { VERT(V150 MAIN("")), FRAG(V150 "in vec4 a;" MAIN("vec4 dead = a; if (false) gl_FragColor = a;")) } },
    { LINKS, { VERT(V150 MAIN("")), FRAG(V150 "in vec4 a;" MAIN("for (int i = 0; i < 0; i++) gl_FragColor += a;")) } },
    { LINKS, { VERT(V150 MAIN("")), FRAG(V150 "in vec4 a;" MAIN("gl_FragColor = a * 0.0;")) } },
    { "written as vec3 but read as vec4", { VERT(V150 "out vec3 a;" MAIN("")), FRAG(V150 "in vec4 a;" MAIN("")) } },
    { "interpolated differently", { VERT(ES300 "flat out vec4 a;" MAIN("")), FRAG(ES300 "in vec4 a;" MAIN("")) } },
    { LINKS, { VERT(ES300 "smooth centroid out vec4 a;" MAIN("")), FRAG(ES300 "in vec4 a;" MAIN("")) } },
    { "invariant in only one",
      { VERT(ES100 "invariant varying vec4 a;" MAIN("")), FRAG(ES100 "varying vec4 a;" MAIN("")) } },
    { "comes from is not", { VERT(ES100 MAIN("")), FRAG(ES100 "invariant gl_FragCoord;" MAIN("")) } },
    { LINKS, { VERT(ES100 "#pragma STDGL invariant(all)" MAIN("")), FRAG(ES100 "invariant gl_FragCoord;" MAIN("")) } },
    { "its own version", { VERT(ES100 MAIN("")), FRAG(ES300 MAIN("")) } },
    { "different precisions", { VERT(ES300 "uniform int a;" MAIN("")), FRAG(ES300 "uniform int a;" MAIN("")) } },
    { LINKS, { VERT(ES100 "uniform int a;" MAIN("a;")), FRAG(ES100 "uniform int a;" MAIN("")) } },
    { "different precisions",
      { VERT(ES300 "uniform struct S { int a; } s;" MAIN("")),
        FRAG(ES300 "uniform struct S { int a; } s;" MAIN("")) } },
    { "initializers that differ",
      { VERT(V150 "uniform int a = 1;" MAIN("")), FRAG(V150 "uniform int a = 2;" MAIN("")) } },
    { "different members",
      { VERT(V150 "uniform B { int a; };" MAIN("")), FRAG(V150 "uniform B { int b; };" MAIN("")) } },
    { LINKS, { VERT(V150 "out B { vec4 a; } b;" MAIN("b.a = vec4(1);")), FRAG(V150 "in B { vec4 a; };" MAIN("a;")) } },
    { LINKS, { VERT(V150 "out float a[128];" MAIN("")), FRAG(V150 "in float a[128];" MAIN("a;")) } },
    { "limited to 128 components",
      { VERT(V150 "out float a[129];" MAIN("")), FRAG(V150 "in float a[129];" MAIN("a;")) } },
    { LINKS,
      { VERT(V150 "out float a[129];" MAIN("")), FRAG(V150 "in float a[129]; void f() { a; }" MAIN("")) } },
    END_OF_ROWS,
};
/* clang-format on */

static const struct program_resource *
find_uniform(const struct ivy_program *program, const char *name)
{
    for (uint32_t i = 0; i < program->resources[RESOURCE_UNIFORM].count; i++) {
        if (!strcmp(program->resources[RESOURCE_UNIFORM].items[i].name, name))
            return &program->resources[RESOURCE_UNIFORM].items[i];
    }
    fail_msg("no uniform %s", name);
    return NULL;
}

/* The example in ARB_uniform_buffer_object, and a structure whose layout depends on the order of its matrix. */
static void
blocks_are_laid_out_as_std140(void **state)
{
    static const struct {
        const char *name;
        uint32_t offset, array_stride;
    } expected[] = {
        { "a", 0 },
        { "b", 8 },
        { "c", 16 },
        { "f.d", 32 },
        { "f.e", 40 },
        { "g", 48 },
        { "h", 64, 16 },
        { "i", 96 },
        { "o[0].j", 128 },
        { "o[0].k", 144 },
        { "o[0].l", 160, 16 },
        { "o[0].m", 192 },
        { "o[0].n", 208, 48 },
        { "o[1].j", 304 },
        { "o[1].n", 384, 48 },
        { "r.after", 544 },
        { "s.after", 592 },
    };
    struct ivy_program *program = must_link(
        VERT(V330 "struct F { int d; bvec2 e; }; struct O { uvec3 j; vec2 k; float l[2]; vec2 m; mat3 n[2]; };"
                  "struct R { mat2x4 m; float after; };"
                  "layout(std140) uniform B { float a; vec2 b; vec3 c; F f; float g; float h[2]; mat2x3 i; O o[2];"
                  "layout(row_major) R r; R s; };" MAIN("")),
        NULL, NULL);

    for (unsigned i = 0; i < ARRAY_SIZE(expected); i++) {
        assert_int_equal(find_uniform(program, expected[i].name)->offset, expected[i].offset);
        assert_int_equal(find_uniform(program, expected[i].name)->array_stride, expected[i].array_stride);
    }
    assert_int_equal(program->resources[RESOURCE_UNIFORM_BLOCK].items[0].size, 608);
    ivy_program_release(program);
}

static void
uniforms_are_listed_with_their_defaults(void **state)
{
    struct ivy_program *program =
        must_link(VERT(V120 "uniform float unused; uniform vec2 a[2] = vec2[](vec2(1), vec2(2, 3));" MAIN(
                      "gl_Position = a[1].xyxy + gl_LightSource[1].diffuse;")),
                  NULL, NULL);

    assert_int_equal(program->resources[RESOURCE_UNIFORM].count, 2);
    assert_true(find_uniform(program, "gl_LightSource[1].diffuse")->builtin);
    assert_int_equal(ivy_program_uniform(program, "a[2]"), -1);
    assert_int_equal(program->uniform_defaults[ivy_program_uniform(program, "a[1]") + 1], float_bits(3));
    ivy_program_release(program);
}

static void
uniforms_are_active_up_to_their_last_use(void **state)
{
    struct ivy_program *program = must_link(
        VERT(V150 "uniform vec4 a[50], b[50], c[50]; "
                  "vec4 f(vec4 x[50]) { return x[9]; }" MAIN("gl_Position = a[4] + b[1] + f(b) + c[gl_VertexID];")),
        FRAG(V150 "uniform vec4 a[50]; uniform int unread = 2;" MAIN("gl_FragColor = a[24];")), NULL);

    assert_int_equal(find_uniform(program, "a")->array_size, 25);
    assert_int_equal(find_uniform(program, "b")->array_size, 50);
    assert_int_equal(find_uniform(program, "c")->array_size, 50);
    assert_int_equal(program->uniform_defaults[find_uniform(program, "unread")->offset], 2);
    ivy_program_release(program);
}

static void
locations_come_from_the_source_then_the_application(void **state)
{
    const struct ivy_location bound[] = { { "a", 9 }, { "b", 1 } };
    struct ivy_program *program =
        must_link(VERT(V330 "layout(location = 3) in vec4 a; in vec4 b, c, unused; in mat2x4 m;" MAIN(
                      "gl_Position = a + b + c + m[1];")),
                  NULL, &(struct ivy_link_options){ bound, .attribute_count = 2 });

    assert_int_equal(ivy_program_attribute(program, "a"), 3);
    assert_int_equal(ivy_program_attribute(program, "b"), 1);
    assert_int_equal(ivy_program_attribute(program, "m"), 4);
    assert_int_equal(ivy_program_attribute(program, "c"), 0);
    assert_int_equal(ivy_program_attribute(program, "unused"), -1);
    ivy_program_release(program);
}

static void
only_live_samplers_have_numbers(void **state)
{
    struct ivy_program *program = must_link(VERT(V150 "uniform samplerCube dead; uniform sampler2D live;" MAIN(
                                                "vec4 t = texture(dead, vec3(1)); for (int i = 0; i < 1; i++) t = "
                                                "texture(live, vec2(0)); gl_Position = t;")),
                                            NULL, NULL);
    const struct program_stage *stage = &program->stages[IVY_STAGE_VERTEX];

    assert_int_equal(stage->sampler_count, 1);
    assert_int_equal(stage->samplers[0].unit_offset, ivy_program_uniform(program, "live"));
    assert_int_equal(stage->ir->info.samplers_used, 1);
    ivy_program_release(program);
}

static void
reached_outputs_get_the_first_locations(void **state)
{
    struct ivy_program *program =
        must_link(FRAG(V150 "out vec4 dead, live; void f() { dead = vec4(1); }" MAIN("live = vec4(1);")), NULL, NULL);

    assert_int_equal(program_find_resource(program, RESOURCE_OUTPUT, "live", NULL)->location, 0);
    assert_int_equal(program->stages[IVY_STAGE_FRAGMENT].ir->info.outputs_written, 1);
    ivy_program_release(program);
}

static void
captured_varyings_lie_end_to_end(void **state)
{
    const char *const names[] = { "a[1]", "B.c", "gl_Position" };
    struct ivy_program *program =
        must_link(VERT(V150 "out vec3 a[2]; out B { mat2 c; } b;" MAIN("gl_Position = vec4(1);")), NULL,
                  &(struct ivy_link_options){ .captured = names, .captured_count = 3 });

    assert_int_equal(program->capture.strides[0], 11);
    assert_int_equal(program->capture.output_count, 4);
    assert_int_equal(program->capture.outputs[2].offset, 5);
    ivy_program_release(program);
}

static void
a_source_lays_out_its_own_capture(void **state)
{
    struct ivy_program *program =
        must_link(VERT(LAYOUTS "layout(xfb_buffer = 1, xfb_offset = 8) out B { float a; vec2 b; } b[2];"
                               "layout(xfb_stride = 32, xfb_offset = 4) out float c; out float ignored;" MAIN("")),
                  NULL, &(struct ivy_link_options){ .captured = (const char *[]){ "ignored" }, .captured_count = 1 });

    assert_memory_equal(program->capture.strides, ((uint32_t[]){ 8, 5, 5, 0 }), sizeof program->capture.strides);
    assert_int_equal(program->resources[RESOURCE_CAPTURED_VARYING].count, 5);
    assert_int_equal(program_find_resource(program, RESOURCE_CAPTURED_VARYING, "B[1].b", NULL)->offset, 12);
    ivy_program_release(program);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        ROWS(within_a_stage),
        ROWS(dead_code),
        ROWS(enhanced_layouts),
        ROWS(subroutines),
        ROWS(between_stages),
        cmocka_unit_test(blocks_are_laid_out_as_std140),
        cmocka_unit_test(uniforms_are_listed_with_their_defaults),
        cmocka_unit_test(uniforms_are_active_up_to_their_last_use),
        cmocka_unit_test(locations_come_from_the_source_then_the_application),
        cmocka_unit_test(only_live_samplers_have_numbers),
        cmocka_unit_test(reached_outputs_get_the_first_locations),
        cmocka_unit_test(a_source_lays_out_its_own_capture),
        cmocka_unit_test(captured_varyings_lie_end_to_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
