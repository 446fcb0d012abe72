/* Named strings, and shaders that include them. */
#include <string.h>

#include "harness.h"

#define INCLUDING "#version 330\n#extension GL_ARB_shading_language_include : require\n"

static char info_log[512];

static void
name_string(const char *name, const char *string)
{
    glNamedStringARB(GL_SHADER_INCLUDE_ARB, -1, name, -1, string);
}

static bool
compiles(const char *source, const char *folder)
{
    GLuint shader = glCreateShader(GL_FRAGMENT_SHADER);
    GLint status;

    glShaderSource(shader, 1, &source, NULL);
    glCompileShaderIncludeARB(shader, folder != NULL, &folder, NULL);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &status);
    glGetShaderInfoLog(shader, sizeof info_log, NULL, info_log);
    return status;
}

static void
a_new_string_changes_the_next_compile(void **state)
{
    for (int green = 0; green < 2; green++) {
        name_string("/lib/./old/../colour",
                    green ? "\xef\xbb\xbf#define C \\\r\n 0, 1, 0, 1" : "#define C 1, 0, 0, 1\n");
        name_string("/lib/main", "#include \"colour\" // beside\r\nout vec4 c; void main() { c = vec4(C); }");
        test_program("#version 330\nin vec4 position; void main() { gl_Position = position; }",
                     INCLUDING "#if 0\n#include </none>\n#endif\n#include </lib/main>");
        test_draw_square();
        assert_pixel(0, 0, !green, green, 0, 1);
    }
}

static void
relative_names_need_a_folder(void **state)
{
    name_string("/a/b", "void main() {}");
    assert_true(compiles(INCLUDING "#include <b>\n", "/a"));
    assert_false(compiles(INCLUDING "#include <b>\n", NULL));
    assert_non_null(strstr(info_log, "`b` is no named string"));
}

static void
errors_keep_their_lines(void **state)
{
    name_string("/three", "\n\n\n");
    name_string("/bad", "\n?");
    assert_false(compiles(INCLUDING "#include \"/three\"\n\n?", NULL));
    assert_memory_equal(info_log, "0:5:", 4);
    assert_false(compiles(INCLUDING "#include \"/bad\"\n", NULL));
    assert_memory_equal(info_log, "0:2:", 4);
}

static void
endless_inclusion_is_refused(void **state)
{
    name_string("/self", "#include \"self\"\n#include \"self\"\n");
    assert_false(compiles(INCLUDING "#include \"/self\"\n", NULL));
    assert_non_null(strstr(info_log, "64 levels"));
}

static void
strings_can_be_read_and_deleted(void **state)
{
    char string[8];

    name_string("no/root", "");
    assert_gl_error(GL_INVALID_VALUE);
    name_string("/a", "text");
    glGetNamedStringARB(2, "/ab", sizeof string, NULL, string);
    assert_string_equal(string, "text");
    glDeleteNamedStringARB(-1, "/a");
    assert_false(glIsNamedStringARB(-1, "/a"));
    glDeleteNamedStringARB(-1, "/a");
    assert_gl_error(GL_INVALID_OPERATION);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(a_new_string_changes_the_next_compile, core),
        GL_TEST(relative_names_need_a_folder, core),
        GL_TEST(errors_keep_their_lines, core),
        GL_TEST(endless_inclusion_is_refused, core),
        GL_TEST(strings_can_be_read_and_deleted, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
