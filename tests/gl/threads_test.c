/* Two contexts of one share group on two threads. It is also the program that runs under ThreadSanitizer. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "shaders.h"

#define TEXTURED_FRAGMENT \
    "#version 100\nuniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0.5)); }"

enum { ROUNDS = 12 };

static GLuint shared_program, shared_texture, shared_buffer;

struct worker {
    pthread_t thread;
    EGLContext context;
    GLubyte shade;
    int wrong; /* cmocka cannot fail a test from another thread */
};

static GLuint
create_texture(const GLubyte color[4])
{
    GLuint texture;

    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, color);
    return texture;
}

static bool
draws(GLuint program, GLuint texture, const GLubyte expected[4])
{
    GLubyte pixel[4] = { 0 };

    glUseProgram(program);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindBuffer(GL_ARRAY_BUFFER, shared_buffer);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glReadPixels(8, 8, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    return !memcmp(pixel, expected, 4);
}

static const GLubyte green[4] = { 0, 255, 0, 255 };

static void *
work(void *argument)
{
    struct worker *worker = argument;

    test_enter(worker->context);
    for (int round = 0; round < ROUNDS; round++) {
        const GLubyte color[4] = { worker->shade, round, 0, 255 };
        GLuint texture = create_texture(color), program = test_unlinked_program(PLAIN_VERTEX, NULL, TEXTURED_FRAGMENT);

        glMaxShaderCompilerThreadsKHR(round % 3);
        glLinkProgram(program);
        worker->wrong += !draws(shared_program, texture, color);
        worker->wrong += !draws(program, shared_texture, green);

        /* Both threads want a new variant of the shared program. */
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_B, worker->shade ? GL_RED + round % 3 : GL_BLUE);
        worker->wrong +=
            !draws(shared_program, texture, (GLubyte[]){ color[0], color[1], color[round % 3] * !!worker->shade, 255 });

        GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        worker->wrong += glClientWaitSync(sync, 0, GL_TIMEOUT_IGNORED) == GL_WAIT_FAILED;
        glDeleteSync(sync);
        glDeleteProgram(program);
        glDeleteTextures(1, &texture);
    }
    worker->wrong += test_leave() != GL_NO_ERROR;
    eglReleaseThread();
    return NULL;
}

static void
create_shared_objects(void)
{
    shared_program = test_program(PLAIN_VERTEX, TEXTURED_FRAGMENT);
    shared_texture = create_texture(green);
    shared_buffer = test_buffer(GL_ARRAY_BUFFER, 6 * sizeof(float), (float[]){ -1, -1, 3, -1, -1, 3 });
    glFinish();
}

static void
contexts_draw_with_shared_objects_at_once(void **state)
{
    struct worker workers[2] = { { .shade = 50 }, { .shade = 200 } };

    create_shared_objects();

    /* libepoxy resolves each function at its first call, without a lock. */
    struct worker first = { .context = test_create_context(TEST_ES, eglGetCurrentContext(), NULL) };
    assert_int_equal(pthread_create(&first.thread, NULL, work, &first), 0);
    pthread_join(first.thread, NULL);

    for (int i = 0; i < 2; i++)
        workers[i].context = test_create_context(TEST_ES, eglGetCurrentContext(), NULL);
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    for (int i = 0; i < 2; i++)
        pthread_join(workers[i].thread, NULL);
    assert_int_equal(first.wrong + workers[0].wrong + workers[1].wrong, 0);
}

static void
count_compiles(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length, const GLchar *text,
               const void *count)
{
    *(int *)count += strstr(text, " shader: ") || strstr(text, "compil");
}

static void *
create_in_background(void *context)
{
    test_enter(context);
    create_shared_objects();
    test_leave();
    eglReleaseThread();
    return NULL;
}

static void
background_link_is_not_compiled_again(void **state)
{
    EGLContext background = test_create_context(TEST_ES, eglGetCurrentContext(), NULL);
    pthread_t thread;
    int compiles = 0;

    assert_int_equal(pthread_create(&thread, NULL, create_in_background, background), 0);
    pthread_join(thread, NULL);
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageCallback(count_compiles, &compiles);
    assert_true(draws(shared_program, shared_texture, green));
    assert_int_equal(compiles, 0);

    /* The chip has no swizzle, so this one does take a variant, and shows that a compile is counted. */
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_GREEN);
    assert_true(draws(shared_program, shared_texture, (GLubyte[]){ 255, 255, 0, 255 }));
    assert_int_equal(compiles, 1);
    glDebugMessageCallback(NULL, NULL);
}

static void *
draw_with_other_state(void *context)
{
    test_enter(context);
    glUseProgram(shared_program);
    glDepthRange(0, 0.25);
    glFogf(GL_FOG_DENSITY, 0.25f);
    test_draw_square();
    test_leave();
    return NULL;
}

static void
built_in_uniforms_are_each_contexts_own(void **state)
{
    pthread_t thread;

    shared_program = test_program("attribute vec4 position; void main() { gl_Position = position; }",
                                  "void main() { gl_FragColor = vec4(gl_DepthRange.far, gl_Fog.density, 0, 1); }");
    test_draw_square();
    pthread_create(&thread, NULL, draw_with_other_state,
                   test_create_context(TEST_COMPAT, eglGetCurrentContext(), NULL));
    pthread_join(thread, NULL);
    glClear(GL_COLOR_BUFFER_BIT);
    test_draw_square();
    assert_pixel(0, 0, 1, 1, 0, 1);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(contexts_draw_with_shared_objects_at_once, es),
        GL_TEST(background_link_is_not_compiled_again, es),
        GL_TEST(built_in_uniforms_are_each_contexts_own, compat),
    };
    /* A variant from an earlier run's disk cache would not count as a compile. */
    setenv("IVY_CACHE", "0", true);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
