/* Entry points by API, errors, names, the conversions of glGet, and the debug output. */
#include <stdio.h>
#include <string.h>

#include "harness.h"
#include "shaders.h"

static char messages[4096];

static void
keep_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const GLchar *text,
             const void *user)
{
    size_t used = strlen(messages);

    assert_int_equal(length, strlen(text));
    snprintf(messages + used, sizeof messages - used, "%s\n", text);
}

static void
listen(void)
{
    messages[0] = 0;
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(keep_message, NULL);
}

static void
missing_function_names_itself(void **state)
{
    listen();
    ((PFNGLDISPATCHCOMPUTEPROC)eglGetProcAddress("glDispatchCompute"))(1, 1, 1);
    assert_gl_error(GL_INVALID_OPERATION);
    assert_non_null(strstr(messages, "glDispatchCompute"));
}

static void
core_lacks_legacy(void **state)
{
    glShadeModel(GL_FLAT);
    assert_gl_error(GL_INVALID_OPERATION);
    glEnable(GL_ALPHA_TEST);
    assert_gl_error(GL_INVALID_ENUM);
    assert_null(glGetString(GL_EXTENSIONS));
    assert_gl_error(GL_INVALID_ENUM);
    glBindBuffer(GL_ARRAY_BUFFER, 77);
    assert_gl_error(GL_INVALID_OPERATION);
}

static void
first_error_stays_and_names_its_cause(void **state)
{
    listen();
    glDepthFunc(GL_TEXTURE_2D);
    glLineWidth(-1);
    assert_gl_error(GL_INVALID_ENUM);
    assert_gl_error(GL_NO_ERROR);
    assert_non_null(strstr(messages, "GL_INVALID_ENUM in glDepthFunc: function GL_TEXTURE_2D"));
    assert_int_equal(test_integer(GL_DEPTH_FUNC), GL_LESS);
}

static void
begin_forbids_other_calls(void **state)
{
    glBegin(GL_POINTS);
    glDepthFunc(GL_GREATER);
    glEnd();
    assert_gl_error(GL_INVALID_OPERATION);
    assert_int_equal(test_integer(GL_DEPTH_FUNC), GL_LESS);
}

static void
values_convert(void **state)
{
    GLint color[4];
    GLboolean on = GL_FALSE;
    GLfloat func = 0;
    GLint64 wide = 0;

    glLineWidth(2.6f);
    assert_int_equal(test_integer(GL_LINE_WIDTH), 3);
    glBlendColor(1, 0, 0.5f, 1);
    glGetIntegerv(GL_BLEND_COLOR, color);
    assert_int_equal(color[0], INT32_MAX);
    assert_int_equal(color[1], 0);
    assert_in_range(color[2], INT32_MAX / 2 - 1, INT32_MAX / 2 + 1);
    glGetBooleanv(GL_LINE_WIDTH, &on);
    assert_int_equal(on, GL_TRUE);
    glGetFloatv(GL_DEPTH_FUNC, &func);
    assert_true(func == GL_LESS);
    glGetInteger64v(GL_MAX_ELEMENT_INDEX, &wide);
    assert_true(wide == UINT32_MAX);
    assert_int_equal(test_integer(GL_MAX_ELEMENT_INDEX), INT32_MAX);
}

static void
stencil_state_reads_back_in_range(void **state)
{
    GLint64 mask = 0;

    glStencilFunc(GL_ALWAYS, 300, UINT32_MAX);
    assert_int_equal(test_integer(GL_STENCIL_REF), 255);
    assert_int_equal(test_integer(GL_STENCIL_VALUE_MASK), -1);
    glGetInteger64v(GL_STENCIL_VALUE_MASK, &mask);
    assert_true(mask == UINT32_MAX);
}

/* A row whose count or member were wrong would write past the sixteen values that any name has at most. */
static void
every_name_is_answered_or_refused(void **state)
{
    int answered = 0;

    for (GLenum pname = 0; pname < 0xa000; pname++) {
        GLint values[65];
        memset(values, 0x5a, sizeof values);
        glGetIntegerv(pname, values);

        GLenum error = glGetError();
        answered += error == GL_NO_ERROR;
        if (error != GL_NO_ERROR)
            assert_int_equal(values[0], 0x5a5a5a5a);
        assert_int_equal(values[pname == GL_COMPRESSED_TEXTURE_FORMATS ? 64 : 16], 0x5a5a5a5a);
    }
    assert_in_range(answered, 400, 1000);
}

static void
extension_lists_agree(void **state)
{
    const char *list = (const char *)glGetString(GL_EXTENSIONS);

    for (GLint i = 0; i < test_integer(GL_NUM_EXTENSIONS); i++) {
        const char *name = (const char *)glGetStringi(GL_EXTENSIONS, i);
        assert_memory_equal(list, name, strlen(name));
        list += strlen(name) + 1;
    }
    assert_string_equal(list, "");
}

static void
any_name_can_be_bound(void **state)
{
    static const GLuint names[] = { 1, 511, 512, 70000, 0x7fffffff, 0xffffffff };
    GLuint generated = 0;

    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        assert_false(glIsBuffer(names[i]));
        glBindBuffer(GL_ARRAY_BUFFER, names[i]);
        assert_true(glIsBuffer(names[i]));
    }
    glGenBuffers(1, &generated);
    assert_int_equal(generated, 2);
    assert_false(glIsBuffer(generated));
    glDeleteBuffers(sizeof names / sizeof *names, names);
    assert_false(glIsBuffer(70000));
    assert_int_equal(test_integer(GL_ARRAY_BUFFER_BINDING), 0);
}

static void
names_are_used_again_but_never_twice_at_once(void **state)
{
    GLuint kept, name, highest = 0;

    glGenBuffers(1, &kept);
    for (int i = 0; i < 20000; i++) {
        glGenBuffers(1, &name);
        assert_int_not_equal(name, kept);
        highest = name > highest ? name : highest;
        glDeleteBuffers(1, &name);
    }
    assert_in_range(highest, 2, 10000);
}

static void
insert(GLuint id, const char *text)
{
    glDebugMessageInsert(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, id, GL_DEBUG_SEVERITY_HIGH, -1, text);
}

static void
groups_scope_the_filters(void **state)
{
    listen();
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 1, 2, "inside");
    glDebugMessageControl(GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_TYPE_OTHER, GL_DONT_CARE, 1, &(GLuint){ 7 }, GL_FALSE);
    insert(7, "hidden");
    insert(8, "other");
    glPopDebugGroup();
    insert(7, "shown");
    assert_string_equal(messages, "in\nother\nin\nshown\n");
    glPopDebugGroup();
    assert_gl_error(GL_STACK_UNDERFLOW);
}

static void
link_reports_statistics(void **state)
{
    listen();
    glLinkProgram(test_unlinked_program(PLAIN_VERTEX, NULL, TINT_FRAGMENT));
    assert_non_null(strstr(messages, "VS vec4 shader: "));
    assert_non_null(strstr(messages, "FS SIMD8 shader: "));
    assert_non_null(strstr(messages, "FS SIMD16 shader: "));
}

static void
a_version_that_never_existed_is_refused(void **state)
{
    static const EGLint versions[][2] = { { 1, 6 }, { 2, 2 }, { 3, 4 }, { 4, 7 } };

    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++) {
        const EGLint attributes[] = { EGL_CONTEXT_MAJOR_VERSION, versions[i][0], EGL_CONTEXT_MINOR_VERSION,
                                      versions[i][1], EGL_NONE };

        assert_null(eglCreateContext(test_display(), EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes));
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(missing_function_names_itself, core),
        GL_TEST(core_lacks_legacy, core),
        GL_TEST(first_error_stays_and_names_its_cause, es),
        GL_TEST(begin_forbids_other_calls, compat),
        GL_TEST(values_convert, core),
        GL_TEST(stencil_state_reads_back_in_range, es),
        GL_TEST(every_name_is_answered_or_refused, compat),
        GL_TEST(extension_lists_agree, compat),
        GL_TEST(extension_lists_agree, es),
        GL_TEST(any_name_can_be_bound, compat),
        GL_TEST(names_are_used_again_but_never_twice_at_once, core),
        GL_TEST(groups_scope_the_filters, core),
        GL_TEST(link_reports_statistics, es),
        GL_TEST(a_version_that_never_existed_is_refused, compat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
