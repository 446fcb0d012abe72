/* What tests of the GL API share: a surfaceless EGL context with a small framebuffer, programs and probes.
 *
 *     const struct CMUnitTest tests[] = { GL_TEST(draws_a_triangle, core), ... };
 */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <epoxy/egl.h>
#include <epoxy/gl.h>

enum test_api { TEST_COMPAT, TEST_CORE, TEST_ES, TEST_ES1 };
enum { TEST_SIZE = 16 };

EGLDisplay test_display(void);

/* `more` is a list of EGL attributes that ends with EGL_NONE, or NULL. The context is not made current. */
EGLContext test_create_context(enum test_api api, EGLContext share, const EGLint *more);

/* Makes a context current, with a cleared RGBA8 and depth-stencil framebuffer of TEST_SIZE squared pixels.
 * A core context also gets a vertex array. */
void test_enter(EGLContext context);

/* Destroys the current context, and gives the GL error that it still held. */
GLenum test_leave(void);

/* Each test gets a fresh context, and fails if it leaves a GL error behind. */
int test_set_up_compat(void **state);
int test_set_up_core(void **state);
int test_set_up_es(void **state);
int test_tear_down(void **state);
#define GL_TEST(function, api) cmocka_unit_test_setup_teardown(function, test_set_up_##api, test_tear_down)

/* Compiles the stages that are not NULL and attaches them to a new program, with `position` at location 0. */
GLuint test_unlinked_program(const char *vertex, const char *geometry, const char *fragment);

/* Links a program and uses it. Fails the test with the info log if it does not link. */
GLuint test_link(GLuint program);
GLuint test_program(const char *vertex, const char *fragment);

/* Draws a square over the viewport, from a buffer, as attribute 0. */
void test_draw_square(void);

GLuint test_buffer(GLenum target, GLsizeiptr size, const void *data);
GLint test_integer(GLenum pname);

#define assert_gl_error(expected) assert_int_equal(glGetError(), expected)

/* Compares a pixel of the read buffer, to within 2 of 255. */
#define assert_pixel(x, y, ...) test_check_pixel(x, y, (const float[4]){ __VA_ARGS__ }, __FILE__, __LINE__)
void test_check_pixel(int x, int y, const float expected[4], const char *file, int line);
