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

int
main(void)
{
    const struct CMUnitTest tests[] = {
        GL_TEST(syncs_are_found_among_many, core),
        GL_TEST(idle_threads_end_and_start_again, core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
