/* Program pipelines, subroutines, and the table of resources as the API shows it. */
#include "harness.h"

#define HEAD                                                  \
    "#version 330\n"                                          \
    "#extension GL_ARB_separate_shader_objects : require\n"   \
    "#extension GL_ARB_explicit_uniform_location : require\n" \
    "#extension GL_ARB_arrays_of_arrays : require\n"          \
    "#extension GL_ARB_shader_subroutine : require\n"
#define VERTEX(globals, body) \
    HEAD "layout(location = 0) in vec4 position;" globals "void main() { gl_Position = position; " body " }"
#define FRAGMENT(globals, colour) HEAD "out vec4 result;" globals "void main() { result = " colour "; }"

static GLuint
separable(GLenum type, const char *source)
{
    GLuint program = glCreateShaderProgramv(type, 1, &source);
    char log[256];

    glGetProgramInfoLog(program, sizeof log, NULL, log);
    assert_string_equal(log, "");
    return program;
}

static GLuint
bind_pipeline(GLuint vertex, GLuint fragment)
{
    GLuint pipeline;

    glGenProgramPipelines(1, &pipeline);
    glBindProgramPipeline(pipeline);
    glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, vertex);
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, fragment);
    return pipeline;
}

static void
programs_keep_their_own_uniforms(void **state)
{
    GLuint vertex = separable(GL_VERTEX_SHADER, VERTEX("uniform float u; out float a, b;", "a = 1.0; b = u;"));
    GLuint fragment = separable(GL_FRAGMENT_SHADER, FRAGMENT("uniform vec2 u; in float b;", "vec4(b, u, 1)"));
    GLuint pipeline = bind_pipeline(vertex, fragment);

    glProgramUniform1f(vertex, glGetUniformLocation(vertex, "u"), 0.25f);
    glActiveShaderProgram(pipeline, fragment);
    glUniform2f(glGetUniformLocation(fragment, "u"), 0.5f, 0.75f);
    test_draw_square();
    assert_pixel(8, 8, 0.25f, 0.5f, 0.75f, 1);

    glProgramUniform1f(vertex, glGetUniformLocation(vertex, "u"), 1);
    test_draw_square();
    assert_pixel(8, 8, 1, 0.5f, 0.75f, 1);
}

static void
stages_mix_and_match_by_location(void **state)
{
    GLuint vertex =
        separable(GL_VERTEX_SHADER, VERTEX("layout(location = 3) out vec4 a; layout(location = 1) out vec4 b;",
                                           "a = vec4(1, 0, 0, 1); b = vec4(0, 1, 0, 1);"));
    GLuint first = separable(GL_FRAGMENT_SHADER, FRAGMENT("layout(location = 1) in vec4 a;", "a"));
    GLuint second = separable(
        GL_FRAGMENT_SHADER, FRAGMENT("layout(location = 3) in vec2 x; layout(location = 7) in vec2 y;", "vec4(x, y)"));
    GLuint pipeline = bind_pipeline(vertex, first);

    glDeleteProgram(vertex);
    for (unsigned i = 0; i < 2; i++) {
        glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, first);
        test_draw_square();
        assert_pixel(8, 8, 0, 1, 0, 1);
        glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, second);
        test_draw_square();
        assert_pixel(8, 8, 1, 0, 0, 0);
    }
    assert_true(glIsProgram(vertex));
    glDeleteProgramPipelines(1, &pipeline);
    assert_false(glIsProgram(vertex));
}

static void
half_a_program_does_not_draw(void **state)
{
    GLuint both = test_unlinked_program(VERTEX("", ""), NULL, FRAGMENT("", "vec4(1)"));

    glProgramParameteri(both, GL_PROGRAM_SEPARABLE, GL_TRUE);
    glLinkProgram(both);
    GLuint pipeline = bind_pipeline(both, separable(GL_FRAGMENT_SHADER, FRAGMENT("", "vec4(0.5)")));
    test_draw_square();
    assert_gl_error(GL_INVALID_OPERATION);
    glUseProgramStages(pipeline, GL_ALL_SHADER_BITS, both);
    test_draw_square();
    assert_pixel(8, 8, 1, 1, 1, 1);
}

static void
fixed_function_completes_a_pipeline(void **state)
{
    GLuint fragment = separable(GL_FRAGMENT_SHADER, "uniform float u; void main() { gl_FragColor = gl_Color * u; }");

    bind_pipeline(0, fragment);
    glProgramUniform1f(fragment, glGetUniformLocation(fragment, "u"), 0.5f);
    glColor4f(1, 0.5f, 0, 1);
    glRectf(-1, -1, 1, 1);
    assert_pixel(8, 8, 0.5f, 0.25f, 0, 0.5f);
}

static void
use_in_es(GLuint pipeline, GLenum type, GLbitfield bit, const char *source)
{
    glUseProgramStagesEXT(pipeline, bit, glCreateShaderProgramvEXT(type, 1, &source));
}

static void
es_wants_an_exact_match(void **state)
{
    GLuint pipeline;

    glGenProgramPipelinesEXT(1, &pipeline);
    glBindProgramPipelineEXT(pipeline);
    use_in_es(pipeline, GL_VERTEX_SHADER, GL_VERTEX_SHADER_BIT,
              "attribute vec4 p; varying vec4 a; void main() { gl_Position = a = p; }");
    use_in_es(pipeline, GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT,
              "varying highp vec4 b; void main() { gl_FragColor = b; }");
    test_draw_square();
    assert_gl_error(GL_INVALID_OPERATION);
    use_in_es(pipeline, GL_FRAGMENT_SHADER, GL_FRAGMENT_SHADER_BIT,
              "varying highp vec4 a; void main() { gl_FragColor = a.wwzw; }");
    test_draw_square();
    assert_pixel(8, 8, 1, 1, 0, 1);
}

static void
given_locations_stay_taken(void **state)
{
    GLuint program =
        test_program(VERTEX("", ""), FRAGMENT("layout(location = 0) uniform float dead; uniform vec2 pair[2];"
                                              "layout(location = 2) uniform float a[2][2];",
                                              "vec4(a[1][0], pair[1], 1)"));

    assert_int_equal(glGetUniformLocation(program, "dead"), -1);
    assert_int_equal(glGetUniformLocation(program, "a[1]"), 4);
    assert_int_equal(glGetUniformLocation(program, "pair"), 6);
    glUniform1f(0, 1);
    glUniform1f(4, 0.5f);
    test_draw_square();
    assert_pixel(8, 8, 0.5f, 0, 0, 1);
    glUniform1f(1, 1);
    assert_gl_error(GL_INVALID_OPERATION);
}

static void
old_and_new_queries_agree(void **state)
{
    static const GLenum properties[] = { GL_OFFSET, GL_ARRAY_SIZE, GL_ARRAY_STRIDE, GL_REFERENCED_BY_VERTEX_SHADER };
    GLuint program =
        test_program(VERTEX("", ""), FRAGMENT("uniform B { float f; vec2 a[2][3]; } b[2][2];", "b[1][0].a[1][2].xyxy"));
    GLuint index = glGetProgramResourceIndex(program, GL_UNIFORM, "B.a[1]");
    GLint values[4], old;

    glGetProgramResourceiv(program, GL_UNIFORM, index, 4, properties, 4, NULL, values);
    assert_memory_equal(values, ((GLint[]){ 64, 3, 16, 0 }), sizeof values);
    glGetActiveUniformsiv(program, 1, &index, GL_UNIFORM_OFFSET, &old);
    assert_int_equal(old, 64);
    assert_int_equal(glGetUniformBlockIndex(program, "B[1][0]"), 2);
    glGetActiveUniformBlockiv(program, 2, GL_UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER, &old);
    assert_true(old);
    assert_int_equal(glGetProgramResourceLocation(program, GL_PROGRAM_OUTPUT, "result"), 0);
    glGetProgramResourceiv(program, GL_UNIFORM_BLOCK, 0, 1, properties, 4, NULL, values);
    assert_gl_error(GL_INVALID_OPERATION);
}

static void
subroutines_are_chosen_until_the_program_is_used_again(void **state)
{
    GLuint program = test_program(
        VERTEX("", ""), FRAGMENT("subroutine float T(inout float x); subroutine uniform T u[2];"
                                 "subroutine(T) float add(inout float x) { return x += 0.25; }"
                                 "layout(index = 7) subroutine(T) float zero(inout float x) { x = 0.0; return 1.0; }"
                                 "float x = 0.25;",
                                 "vec4(u[0](x), u[1](x), x, 1)"));

    assert_int_equal(glGetSubroutineIndex(program, GL_FRAGMENT_SHADER, "zero"), 7);
    glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 2, (GLuint[]){ 7, 0 });
    test_draw_square();
    assert_pixel(8, 8, 1, 0.25f, 0.25f, 1);
    glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 2, (GLuint[]){ 1, 0 });
    assert_gl_error(GL_INVALID_VALUE);
    glUseProgram(program);
    test_draw_square();
    assert_pixel(8, 8, 0.5f, 0.75f, 0.75f, 1);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(programs_keep_their_own_uniforms, core),
        GL_TEST(stages_mix_and_match_by_location, core),
        GL_TEST(half_a_program_does_not_draw, core),
        GL_TEST(fixed_function_completes_a_pipeline, compat),
        GL_TEST(es_wants_an_exact_match, es),
        GL_TEST(given_locations_stay_taken, core),
        GL_TEST(old_and_new_queries_agree, core),
        GL_TEST(subroutines_are_chosen_until_the_program_is_used_again, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
