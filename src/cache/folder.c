/* The cache's folder: a file for each entry, and one that tallies their size.
 *
 * Readers take no lock: a file appears under its name by a rename, and its contents are checked anyway. Writers
 * lock the tally and add to it before they write, so a writer that is killed leaves it too high, never too low.
 * When it passes the cap, the folder itself is measured and the tally corrected.
 */
#include "cache/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cache/entry.h"

#define TALLY_NAME "ivy-tally"
#define ENTRY_SUFFIX ".ivy"

enum {
    ID_DIGITS = 32,
    NAME_SIZE = 64,
    BLOCK_BYTES = 4096,       /* what a file is taken to be rounded up to */
    TOUCH_AFTER_SECONDS = 60, /* so that most hits write nothing */
    SAFE_OPEN = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
};

struct listed_file {
    char name[NAME_SIZE];
    struct timespec used;
    uint64_t bytes;
};

static bool
entry_path(char path[PATH_MAX], const struct cache_folder *folder, struct cache_key id, const char *suffix)
{
    return snprintf(path, PATH_MAX, "%s/%016" PRIx64 "%016" PRIx64 ENTRY_SUFFIX "%s", folder->path, id.words[0],
                    id.words[1], suffix) < PATH_MAX;
}

void *
folder_read(const struct cache_folder *folder, struct cache_key id, size_t *size)
{
    char path[PATH_MAX];
    struct stat status;
    void *data = NULL;
    int fd = entry_path(path, folder, id, "") ? open(path, O_RDONLY | SAFE_OPEN) : -1;

    if (fd < 0)
        return NULL;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= 2 * CACHE_BLOB_LIMIT) {
        *size = status.st_size;
        data = malloc(*size + 1);
        if (data && read(fd, data, *size) != status.st_size) {
            free(data);
            data = NULL;
        }
        if (labs(time(NULL) - status.st_mtime) > TOUCH_AFTER_SECONDS)
            futimens(fd, NULL);
    }
    close(fd);
    return data;
}

/* Entries, and the temporary files of writers. The folder may hold other things, which are never touched. */
static bool
is_ours(const char *name)
{
    return strspn(name, "0123456789abcdef") == ID_DIGITS && strlen(name) < NAME_SIZE &&
           !strncmp(name + ID_DIGITS, ENTRY_SUFFIX, strlen(ENTRY_SUFFIX));
}

/* Gives their size; `files` gets a struct listed_file for each. */
static uint64_t
list_files(DIR *dir, struct text *files)
{
    uint64_t total = 0;
    struct stat status;

    for (const struct dirent *found; (found = readdir(dir));) {
        if (!is_ours(found->d_name) || fstatat(dirfd(dir), found->d_name, &status, AT_SYMLINK_NOFOLLOW))
            continue;

        struct listed_file file = { .used = status.st_mtim, .bytes = ALIGN_UP(status.st_size, BLOCK_BYTES) };
        memcpy(file.name, found->d_name, strlen(found->d_name) + 1);
        text_append(files, &file, sizeof file);
        total += file.bytes;
    }
    return total;
}

static int
compare_use(const void *a, const void *b)
{
    struct timespec x = ((const struct listed_file *)a)->used, y = ((const struct listed_file *)b)->used;
    return x.tv_sec != y.tv_sec ? (x.tv_sec > y.tv_sec ? 1 : -1) : (int)(x.tv_nsec - y.tv_nsec);
}

/* Removes the least recently used files until `limit` holds; with a limit of 0, all. Gives what remains. */
static struct cache_usage
shrink(const struct cache_folder *folder, uint64_t limit)
{
    struct cache_usage usage = { folder->path, .max_size = folder->max_size };
    struct text list = { 0 };
    DIR *dir = opendir(folder->path);

    if (!dir)
        return usage;
    usage.bytes = list_files(dir, &list);

    struct listed_file *files = (struct listed_file *)list.data;
    size_t count = usage.entries = list.length / sizeof *files;
    if (count && usage.bytes > limit)
        qsort(files, count, sizeof *files, compare_use);
    for (size_t i = 0; i < count && (usage.bytes > limit || !limit); i++) {
        if (unlinkat(dirfd(dir), files[i].name, 0) == 0 || errno == ENOENT) {
            usage.bytes -= files[i].bytes;
            usage.entries--;
        }
    }
    text_free(&list);
    closedir(dir);
    return usage;
}

struct cache_usage
folder_usage(const struct cache_folder *folder)
{
    return shrink(folder, UINT64_MAX);
}

bool
folder_clear(const struct cache_folder *folder)
{
    return shrink(folder, 0).entries == 0;
}

static int
open_tally(const struct cache_folder *folder)
{
    char path[PATH_MAX];

    if (snprintf(path, sizeof path, "%s/" TALLY_NAME, folder->path) >= PATH_MAX)
        return -1;

    int fd = open(path, O_RDWR | O_CREAT | SAFE_OPEN, 0600);
    if (fd >= 0 || errno != ENOENT)
        return fd;
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(path, 0700);
    }
    return open(path, O_RDWR | O_CREAT | SAFE_OPEN, 0600);
}

/* A process may be stopped while it holds the lock, and this one must still be able to exit. */
static bool
lock_tally(int fd)
{
    for (int tries = 0; tries < 200; tries++) {
        if (lockf(fd, F_TLOCK, 0) == 0)
            return true;
        if (errno != EAGAIN && errno != EACCES)
            return false;
        usleep(500);
    }
    return false;
}

/* Shrinking goes a fifth further than it must, so that the folder is seldom listed. */
static bool
make_room(const struct cache_folder *folder, uint64_t bytes)
{
    int fd = bytes <= folder->max_size ? open_tally(folder) : -1;
    uint64_t tally[2]; /* the size, and its complement as a check */
    bool counted = false;

    if (fd < 0)
        return false;
    if (lock_tally(fd)) {
        uint64_t room = folder->max_size - bytes;
        if (pread(fd, tally, sizeof tally, 0) != sizeof tally || tally[0] != ~tally[1] || tally[0] > room)
            tally[0] = shrink(folder, room - room / 5).bytes;
        tally[0] += bytes;
        tally[1] = ~tally[0];
        counted = pwrite(fd, tally, sizeof tally, 0) == sizeof tally;
    }
    close(fd);
    return counted;
}

bool
folder_write(const struct cache_folder *folder, struct cache_key id, const void *data, size_t size)
{
    char path[PATH_MAX], temporary[PATH_MAX];

    if (!entry_path(path, folder, id, "") || !entry_path(temporary, folder, id, ".XXXXXX") ||
        !make_room(folder, ALIGN_UP(size, BLOCK_BYTES)))
        return false;

    int fd = mkostemp(temporary, O_CLOEXEC);
    if (fd < 0)
        return false;

    bool written = write(fd, data, size) == (ssize_t)size;
    if (close(fd) == 0 && written && rename(temporary, path) == 0)
        return true;
    unlink(temporary);
    return false;
}
