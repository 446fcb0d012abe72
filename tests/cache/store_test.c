/* The store of blobs under damage, full and read-only disks, its size cap, and writers that are killed. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cache/entry.h"

enum { BLOB_LIMIT = 3000, BLOCK = 4096, NOBODY = 65534 };
#define LARGE BIT64(30)

static char root[32], folder[64];

static struct cache_key
key_of(unsigned n)
{
    return (struct cache_key){ { n, 1 } };
}

/* Blob n is the same in every process, and compresses a little. */
static size_t
make_blob(unsigned n, uint8_t blob[BLOB_LIMIT])
{
    size_t size = 500 + rand_r(&n) % (BLOB_LIMIT - 500);

    for (size_t i = 0; i < size; i++)
        blob[i] = rand_r(&n) % 64;
    return size;
}

static void
store(uint64_t max_size, unsigned first, unsigned count)
{
    struct cache *cache = cache_open(folder, max_size);
    uint8_t blob[BLOB_LIMIT];

    for (unsigned n = first; n < first + count; n++)
        cache_put(cache, key_of(n), blob, make_blob(n, blob));
    cache_close(cache);
}

enum outcome { MISS, HIT, WRONG };

static enum outcome
look_up(unsigned n)
{
    struct cache *cache = cache_open(folder, LARGE);
    uint8_t blob[BLOB_LIMIT];
    size_t size = 0, expected = make_blob(n, blob);
    void *data = cache_get(cache, key_of(n), &size);
    enum outcome outcome = !data ? MISS : size == expected && !memcmp(data, blob, size) ? HIT : WRONG;

    free(data);
    cache_close(cache);
    return outcome;
}

static struct cache_usage
usage(void)
{
    struct cache *cache = cache_open(folder, LARGE);
    struct cache_usage result = cache_usage(cache);

    cache_close(cache);
    return result;
}

static const char *
path_of(unsigned n)
{
    static char paths[2][128];
    struct cache_key id = cache_entry_id(key_of(n));

    snprintf(paths[n % 2], sizeof paths[0], "%s/%016" PRIx64 "%016" PRIx64 ".ivy", folder, id.words[0], id.words[1]);
    return paths[n % 2];
}

static void
overwrite(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "w");

    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    fclose(file);
}

static void
assert_child_succeeds(pid_t child)
{
    int status = -1;

    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

static void
blobs_come_back_compressed_and_clear_spares_other_files(void **state)
{
    struct stat status;
    uint8_t blob[BLOB_LIMIT];
    char other[128];

    assert_int_equal(look_up(1), MISS);
    store(LARGE, 1, 3);
    assert_int_equal(look_up(1), HIT);
    assert_int_equal(usage().entries, 3);
    assert_int_equal(stat(path_of(1), &status), 0);
    assert_true((size_t)status.st_size < make_blob(1, blob));

    snprintf(other, sizeof other, "%s/0123456789abcdef0123456789abcdef.txt", folder);
    overwrite(other, "mine", 4);
    struct cache *cache = cache_open(folder, LARGE);
    assert_true(cache_clear(cache));
    cache_close(cache);
    assert_int_equal(look_up(1), MISS);
    assert_int_equal(access(other, F_OK), 0);
}

static void
damage_is_a_miss_and_is_replaced(void **state)
{
    uint8_t blob[BLOB_LIMIT];
    unsigned seed = 1;

    store(LARGE, 0, 1);
    for (unsigned round = 0; round < 1000; round++) {
        struct text entry = { 0 };
        assert_true(cache_seal(key_of(round), blob, make_blob(round, blob), &entry));

        size_t at = rand_r(&seed) % (round % 2 ? sizeof(struct cache_header) : entry.length);
        if (round % 3 == 0)
            entry.data[at] ^= BIT(rand_r(&seed) % 8);
        else if (round % 3 == 1)
            entry.length = at;
        else
            text_append(&entry, blob, at + 1 < 400 ? at + 1 : 400);
        overwrite(path_of(round), entry.data, entry.length);
        text_free(&entry);
        assert_int_equal(look_up(round), MISS);
    }
    store(LARGE, 0, 10);
    assert_int_equal(look_up(7), HIT);
}

static void
foreign_files_are_misses(void **state)
{
    store(LARGE, 1, 1);
    assert_int_equal(rename(path_of(1), path_of(2)), 0);
    assert_int_equal(look_up(2), MISS);
    assert_int_equal(mkfifo(path_of(3), 0600), 0);
    assert_int_equal(look_up(3), MISS);
    store(LARGE, 2, 2);
    assert_int_equal(look_up(2), HIT);
    assert_int_equal(look_up(3), HIT);
}

static void
cap_evicts_the_least_recently_used(void **state)
{
    store(10 * BLOCK, 0, 10);
    for (unsigned n = 0; n < 10; n++)
        assert_int_equal(utimensat(AT_FDCWD, path_of(n), (struct timespec[]){ { 1000 + n }, { 1000 + n } }, 0), 0);
    assert_int_equal(look_up(0), HIT);
    store(10 * BLOCK, 10, 1);
    assert_int_equal(look_up(1), MISS);
    assert_int_equal(look_up(0), HIT);
    assert_int_equal(look_up(9), HIT);
    assert_int_equal(look_up(10), HIT);
    store(10 * BLOCK, 11, 50);
    assert_in_range(usage().bytes, 5 * BLOCK, 10 * BLOCK);
}

static void
read_only_folder_serves_hits(void **state)
{
    store(LARGE, 1, 1);
    assert_int_equal(chmod(path_of(1), 0444) | chmod(folder, 0555) | chmod(root, 0755), 0);

    pid_t child = fork();
    if (!child) {
        if (getuid() == 0 && setuid(NOBODY))
            _exit(2);
        store(LARGE, 2, 1);
        _exit(look_up(1) != HIT || look_up(2) != MISS);
    }
    assert_child_succeeds(child);
    chmod(folder, 0700);
}

static void
failed_write_leaves_nothing(void **state)
{
    pid_t child = fork();

    if (!child) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 100, 100 });
        store(LARGE, 1, 5);
        _exit(0);
    }
    assert_child_succeeds(child);
    assert_int_equal(usage().entries, 0);
}

enum { SHARED_KEYS = 60, SHARED_CAP = 40 * BLOCK };

static pid_t
start_user(unsigned seed)
{
    pid_t child = fork();

    assert_true(child >= 0);
    for (int round = 0; !child; round++) {
        unsigned n = rand_r(&seed) % SHARED_KEYS;
        enum outcome outcome = look_up(n);

        if (outcome == WRONG || round > 100000)
            _exit(outcome == WRONG);
        if (outcome == MISS)
            store(SHARED_CAP, n, 1);
    }
    return child;
}

static void
kill_user(pid_t child)
{
    int status = 0;

    kill(child, SIGKILL);
    waitpid(child, &status, 0);
    assert_true(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
}

static void
killed_writers_leave_nothing_wrong(void **state)
{
    pid_t children[8];
    unsigned seed = 1, hits = 0;

    for (unsigned i = 0; i < 8; i++)
        children[i] = start_user(i);
    for (unsigned round = 0; round < 200; round++) {
        unsigned i = rand_r(&seed) % 8;
        usleep(rand_r(&seed) % 2000);
        kill_user(children[i]);
        children[i] = start_user(8 + round);
    }
    for (unsigned i = 0; i < 8; i++)
        kill_user(children[i]);

    /* A file under an entry's name is always whole. */
    for (unsigned n = 0; n < SHARED_KEYS; n++) {
        assert_int_equal(look_up(n), access(path_of(n), F_OK) == 0 ? HIT : MISS);
        hits += look_up(n) == HIT;
    }
    assert_true(hits > 0);
    assert_true(usage().bytes <= 2 * SHARED_CAP);
}

static int
set_up(void **state)
{
    snprintf(root, sizeof root, "/tmp/ivy-cache-XXXXXX");
    snprintf(folder, sizeof folder, "%s/a b%%s", mkdtemp(root));
    return 0;
}

static int
remove_file(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

static int
tear_down(void **state)
{
    return nftw(root, remove_file, 4, FTW_DEPTH | FTW_PHYS);
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int
main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(blobs_come_back_compressed_and_clear_spares_other_files),
        TEST(damage_is_a_miss_and_is_replaced),
        TEST(foreign_files_are_misses),
        TEST(cap_evicts_the_least_recently_used),
        TEST(read_only_folder_serves_hits),
        TEST(failed_write_leaves_nothing),
        TEST(killed_writers_leave_nothing_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
