/* Many objects at once, and threads that outlive their use. */
#include <dirent.h>
#include <unistd.h>

#include "harness.h"
#include "shaders.h"

static void
syncs_are_found_among_many(void **state)
{
    enum { SYNCS = 500 };
    GLsync syncs[SYNCS];

    for (unsigned i = 0; i < SYNCS; i++)
        syncs[i] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    for (unsigned i = 0; i < SYNCS; i += 2)
        glDeleteSync(syncs[i]);
    for (unsigned i = 0; i < SYNCS; i++)
        assert_int_equal(glIsSync(syncs[i]), i % 2);
}

static int
count_threads(void)
{
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;

    for (const struct dirent *entry; (entry = readdir(tasks));)
        count += entry->d_name[0] != '.';
    closedir(tasks);
    return count;
}

/* A process whose main thread leaves by pthread_exit() lives as long as any other thread does. */
static void
idle_threads_end_and_start_again(void **state)
{
    for (unsigned round = 0; round < 2; round++) {
        glMaxShaderCompilerThreadsKHR(2);

        GLuint program = test_program(round ? PLAIN_VERTEX : COLOR_VERTEX, TINT_FRAGMENT);
        glUniform4f(glGetUniformLocation(program, "tint"), 0, round, 1, 1);
        test_draw_square();
        assert_pixel(1, 1, 0, round, 1, 1);
        for (unsigned tries = 0; tries < 1000 && count_threads() > 1; tries++)
            usleep(10000);
        assert_int_equal(count_threads(), 1);
    }
}

/* The test runs with less memory than these take together. */
static void
deleting_frees_what_was_bound(void **state)
{
    enum { SIDE = 1448, BYTES = 4 * SIDE * SIDE };
    static uint8_t bytes[BYTES];

    for (unsigned round = 0; round < 16; round++) {
        GLuint texture, buffer;

        glGenTextures(1, &texture);
        glGenBuffers(1, &buffer);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
        glBindBuffer(GL_COPY_READ_BUFFER, buffer);
        glBufferData(GL_COPY_READ_BUFFER, BYTES, bytes, GL_STATIC_DRAW);
        glBindTexture(GL_TEXTURE_2D, 0);
        glBindBuffer(GL_COPY_READ_BUFFER, 0);
        glDeleteTextures(1, &texture);
        glDeleteBuffers(1, &buffer);
        assert_int_equal(glGetError(), GL_NO_ERROR);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(syncs_are_found_among_many, core),
        GL_TEST(deleting_frees_what_was_bound, core),
        GL_TEST(idle_threads_end_and_start_again, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
