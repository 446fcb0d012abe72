/* The C library functions that the model replaces when it is preloaded.
 *
 * Each answers for the model's own paths and descriptors and passes the rest on. Each is defined
 * under a private name and exported by alias, which also serves its large-file form.
 */
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "model/kernel/files.h"
#include "model/kernel/kernel.h"

#define REPLACE(symbol, function) \
    EXPORT extern __typeof__(function) replaced_##symbol __asm__(#symbol) __attribute__((alias(#function)))

/* On a 32-bit host the plain names take smaller structures. Drivers and libdrm use only the large-file ones. */
#if UINTPTR_MAX > UINT32_MAX
#define REPLACE_LARGE(symbol, function) \
    REPLACE(symbol, function);          \
    REPLACE(symbol##64, function)
#else
#define REPLACE_LARGE(symbol, function) REPLACE(symbol##64, function)
#endif

/* The definition that this library hides. */
#define NEXT(symbol) NEXT_NAMED(symbol, #symbol)
#define NEXT_LARGE(symbol) NEXT_NAMED(symbol, #symbol "64")
#define NEXT_NAMED(symbol, name)           \
    ({                                     \
        static void *_Atomic next;         \
        if (!next)                         \
            next = dlsym(RTLD_NEXT, name); \
        (__typeof__(&symbol))(void *)next; \
    })

int
host_fstat(int fd, struct stat *out)
{
    return NEXT_LARGE(fstat)(fd, out);
}

void *
host_mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
    return NEXT_LARGE(mmap)(address, size, protection, flags, fd, offset);
}

int
host_munmap(void *address, size_t size)
{
    return NEXT(munmap)(address, size);
}

static int
open_at(int folder, const char *path, int flags, mode_t mode)
{
    const struct model_file *file;

    if (!files_find(path, true, &file))
        return NEXT_LARGE(openat)(folder, path, flags, mode);
    return file ? files_open(file, flags) : -1;
}

#define CREATION_MODE(flags)                                                                          \
    ({                                                                                                \
        va_list args;                                                                                 \
        va_start(args, flags);                                                                        \
        mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(args, mode_t) : 0; \
        va_end(args);                                                                                 \
        mode;                                                                                         \
    })

static int
model_open(const char *path, int flags, ...)
{
    return open_at(AT_FDCWD, path, flags, CREATION_MODE(flags));
}
REPLACE(open, model_open);
REPLACE(open64, model_open);

static int
model_openat(int folder, const char *path, int flags, ...)
{
    return open_at(folder, path, flags, CREATION_MODE(flags));
}
REPLACE(openat, model_openat);
REPLACE(openat64, model_openat);

static int
model_open_fortified(const char *path, int flags)
{
    return open_at(AT_FDCWD, path, flags, 0);
}
REPLACE(__open_2, model_open_fortified);
REPLACE(__open64_2, model_open_fortified);

static FILE *
model_fopen(const char *path, const char *mode)
{
    const struct model_file *file;

    if (!files_find(path, true, &file))
        return NEXT_LARGE(fopen)(path, mode);
    int fd = file ? files_open(file, O_CLOEXEC | (strpbrk(mode, "wa+") ? O_RDWR : O_RDONLY)) : -1;
    return fd < 0 ? NULL : fdopen(fd, mode);
}
REPLACE(fopen, model_fopen);
REPLACE(fopen64, model_fopen);

static int
model_fstat(int fd, struct stat *out)
{
    int result = host_fstat(fd, out);
    enum token token = result ? TOKEN_NONE : token_from_stat(out);

    if (token == TOKEN_CARD || token == TOKEN_RENDER)
        files_stat_device(token == TOKEN_CARD ? MINOR_CARD : MINOR_RENDER, out);
    return result;
}
REPLACE_LARGE(fstat, model_fstat);

static bool
names_descriptor(int folder, const char *path, int flags)
{
    return flags & AT_EMPTY_PATH && folder >= 0 && (!path || !*path);
}

static int
model_fstatat(int folder, const char *path, struct stat *out, int flags)
{
    const struct model_file *file;

    if (names_descriptor(folder, path, flags))
        return model_fstat(folder, out);
    if (!files_find(path, !(flags & AT_SYMLINK_NOFOLLOW), &file))
        return NEXT_LARGE(fstatat)(folder, path, out, flags);
    if (file)
        files_stat(file, out);
    return file ? 0 : -1;
}
REPLACE_LARGE(fstatat, model_fstatat);

static int
model_stat(const char *path, struct stat *out)
{
    return model_fstatat(AT_FDCWD, path, out, 0);
}
REPLACE_LARGE(stat, model_stat);

static int
model_lstat(const char *path, struct stat *out)
{
    return model_fstatat(AT_FDCWD, path, out, AT_SYMLINK_NOFOLLOW);
}
REPLACE_LARGE(lstat, model_lstat);

static int
model_statx(int folder, const char *path, int flags, unsigned mask, struct statx *out)
{
    const struct model_file *file;
    struct stat info;
    enum token token = names_descriptor(folder, path, flags) ? token_from_fd(folder, &info) : TOKEN_NONE;

    if (token != TOKEN_CARD && token != TOKEN_RENDER && !files_find(path, !(flags & AT_SYMLINK_NOFOLLOW), &file))
        return NEXT(statx)(folder, path, flags, mask, out);
    if (model_fstatat(folder, path, &info, flags))
        return -1;
    *out = (struct statx){
        .stx_mask = STATX_BASIC_STATS,
        .stx_mode = info.st_mode,
        .stx_nlink = info.st_nlink,
        .stx_ino = info.st_ino,
        .stx_size = info.st_size,
        .stx_rdev_major = major(info.st_rdev),
        .stx_rdev_minor = minor(info.st_rdev),
    };
    return 0;
}
REPLACE(statx, model_statx);

static int
model_faccessat(int folder, const char *path, int mode, int flags)
{
    const struct model_file *file;

    if (!files_find(path, true, &file))
        return NEXT(faccessat)(folder, path, mode, flags);
    return file ? files_access(file, mode) : -1;
}
REPLACE(faccessat, model_faccessat);

static int
model_access(const char *path, int mode)
{
    const struct model_file *file;

    if (!files_find(path, true, &file))
        return NEXT(access)(path, mode);
    return file ? files_access(file, mode) : -1;
}
REPLACE(access, model_access);

static ssize_t
model_readlink(const char *path, char *out, size_t size)
{
    const struct model_file *file;

    if (!files_find(path, false, &file))
        return NEXT(readlink)(path, out, size);
    if (!file || !S_ISLNK(file->mode)) {
        errno = file ? EINVAL : ENOENT;
        return -1;
    }
    size = MIN(size, file->size);
    memcpy(out, file->data, size);
    return size;
}
REPLACE(readlink, model_readlink);
REPLACE(__readlink_chk, model_readlink);

static char *
model_realpath(const char *path, char *out)
{
    const struct model_file *file;

    if (!files_find(path, true, &file))
        return NEXT(realpath)(path, out);
    if (!file)
        return NULL;
    return out ? memcpy(out, file->path, strlen(file->path) + 1) : strdup(file->path);
}
REPLACE(realpath, model_realpath);
REPLACE(__realpath_chk, model_realpath);

/* A modelled folder that is being read. It borrows a real stream, which keeps dirfd() working. */
static struct listing {
    DIR *_Atomic stream;
    const struct model_file *folder, *last;
    struct dirent entry;
} listings[32];

static struct listing *
find_listing(DIR *stream)
{
    for (size_t i = 0; stream && i < ARRAY_SIZE(listings); i++) {
        if (listings[i].stream == stream)
            return &listings[i];
    }
    return NULL;
}

static void
describe_entry(const struct model_file *file, struct dirent *entry)
{
    *entry = (struct dirent){ .d_ino = 1, .d_reclen = sizeof *entry, .d_type = IFTODT(file->mode) };
    snprintf(entry->d_name, sizeof entry->d_name, "%s", strrchr(file->path, '/') + 1);
}

static DIR *
model_opendir(const char *path)
{
    const struct model_file *folder;

    if (!files_find(path, true, &folder))
        return NEXT(opendir)(path);

    DIR *stream = folder ? NEXT(opendir)("/") : NULL;
    if (!stream)
        return NULL;
    for (struct listing *listing = listings; listing < listings + ARRAY_SIZE(listings); listing++) {
        DIR *unused = NULL;
        if (atomic_compare_exchange_strong(&listing->stream, &unused, stream)) {
            listing->folder = folder;
            listing->last = NULL;
            return stream;
        }
    }
    NEXT(closedir)(stream);
    errno = EMFILE;
    return NULL;
}
REPLACE(opendir, model_opendir);

static struct dirent *
model_readdir(DIR *stream)
{
    struct listing *listing = find_listing(stream);

    if (!listing)
        return NEXT_LARGE(readdir)(stream);
    const struct model_file *file = files_next_entry(listing->folder, listing->last);
    if (!file)
        return NULL;
    listing->last = file;
    describe_entry(file, &listing->entry);
    return &listing->entry;
}
REPLACE_LARGE(readdir, model_readdir);

static int
model_closedir(DIR *stream)
{
    struct listing *listing = find_listing(stream);

    if (listing)
        listing->stream = NULL;
    return NEXT(closedir)(stream);
}
REPLACE(closedir, model_closedir);

static int
model_scandir(const char *path, struct dirent ***out, int (*keep)(const struct dirent *),
              int (*compare)(const struct dirent **, const struct dirent **))
{
    const struct model_file *folder;
    int count = 0;

    if (!files_find(path, true, &folder))
        return NEXT_LARGE(scandir)(path, out, keep, compare);
    if (!folder || !(*out = calloc(MAX_FOLDER_ENTRIES, sizeof **out)))
        return -1;
    for (const struct model_file *file = NULL; (file = files_next_entry(folder, file));) {
        struct dirent entry;

        describe_entry(file, &entry);
        if ((!keep || keep(&entry)) && ((*out)[count] = malloc(sizeof entry)))
            *(*out)[count++] = entry;
    }
    if (compare)
        qsort(*out, count, sizeof **out, (int (*)(const void *, const void *))compare);
    return count;
}
REPLACE_LARGE(scandir, model_scandir);

static int
model_ioctl(int fd, unsigned long request, ...)
{
    va_list args;
    int result;

    va_start(args, request);
    void *argument = va_arg(args, void *);
    va_end(args);
    if (!kernel_ioctl(fd, request, argument, &result))
        return NEXT(ioctl)(fd, request, argument);
    if (result < 0)
        errno = -result;
    return result < 0 ? -1 : result;
}
REPLACE(ioctl, model_ioctl);

static int
model_epoll_ctl(int epoll, int operation, int fd, struct epoll_event *event)
{
    return sync_file_valid(fd) ? sync_file_epoll(NEXT(epoll_ctl), epoll, operation, fd, event)
                               : NEXT(epoll_ctl)(epoll, operation, fd, event);
}
REPLACE(epoll_ctl, model_epoll_ctl);

static void *
model_mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
    struct stat info;
    enum token token = flags & MAP_ANONYMOUS ? TOKEN_NONE : token_from_fd(fd, &info);

    if (token != TOKEN_CARD && token != TOKEN_RENDER)
        return host_mmap(address, size, protection, flags, fd, offset);
    return mapping_from_offset(&info, address, size, protection, flags, offset);
}
REPLACE_LARGE(mmap, model_mmap);

static int
model_munmap(void *address, size_t size)
{
    mappings_forget(address, size);
    return host_munmap(address, size);
}
REPLACE(munmap, model_munmap);
