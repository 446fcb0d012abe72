/* A preloaded library that fails ivy's own allocations and ioctls, and notes what ivy never gives back.
 *
 * FAIL_FROM and FAIL_TO number the first and last call to fail, from 1. Calls from other libraries pass untouched.
 * At exit it prints "injector: N calls, N leaks", after a line for each failure and leak.
 */
#include <dlfcn.h>
#include <errno.h>
#include <i915_drm.h>
#include <link.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <xf86drm.h>

#include "util/macros.h"

#define CALLER __builtin_return_address(0)
#define NEXT(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

/* The C library's own allocator, which dlsym() cannot be asked for since it allocates. */
void *real_malloc(size_t) __asm__("__libc_malloc");
void *real_calloc(size_t, size_t) __asm__("__libc_calloc");
void *real_realloc(void *, size_t) __asm__("__libc_realloc");
void *real_memalign(size_t, size_t) __asm__("__libc_memalign");
void real_free(void *) __asm__("__libc_free");

enum kind { MEMORY, MAPPING, BUFFER, CONTEXT, SYNC };

static struct holding {
    enum kind kind;
    uintptr_t id, site;
} held[1 << 16];
static unsigned held_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_ulong calls;

/* The caller's offset in ivy's library, for addr2line; 0 if it is another's. */
static uintptr_t
site_of(void *caller)
{
    struct dl_find_object found;

    if (_dl_find_object(caller, &found))
        return 0;

    const char *name = basename(found.dlfo_link_map->l_name);
    return !strcmp(name, "ivy_dri.so") || !strcmp(name, "libivy-gl.so") || !strcmp(name, "swrast_dri.so")
               ? (uintptr_t)caller - found.dlfo_link_map->l_addr
               : 0;
}

static unsigned long
setting(const char *name)
{
    const char *value = getenv(name);

    return value ? strtoul(value, NULL, 10) : 0;
}

static bool
fails(uintptr_t site, const char *what)
{
    unsigned long call = site ? ++calls : 0;

    if (!call || call < setting("FAIL_FROM") || call > setting("FAIL_TO"))
        return false;
    fprintf(stderr, "injector: %s fails at %#tx\n", what, site);
    errno = ENOMEM;
    return true;
}

static void
take(enum kind kind, uintptr_t id, uintptr_t site)
{
    if (!site || !id)
        return;
    pthread_mutex_lock(&lock);
    if (held_count == ARRAY_SIZE(held))
        abort();
    held[held_count++] = (struct holding){ kind, id, site };
    pthread_mutex_unlock(&lock);
}

static void
give_back(enum kind kind, uintptr_t id)
{
    pthread_mutex_lock(&lock);
    for (unsigned i = held_count; i--;) {
        if (held[i].kind == kind && held[i].id == id) {
            held[i] = held[--held_count];
            break;
        }
    }
    pthread_mutex_unlock(&lock);
}

static void *
take_memory(void *memory, uintptr_t site)
{
    take(MEMORY, (uintptr_t)memory, site);
    return memory;
}

EXPORT void *
malloc(size_t size)
{
    uintptr_t site = site_of(CALLER);

    return fails(site, "malloc") ? NULL : take_memory(real_malloc(size), site);
}

EXPORT void *
calloc(size_t count, size_t size)
{
    uintptr_t site = site_of(CALLER);

    return fails(site, "calloc") ? NULL : take_memory(real_calloc(count, size), site);
}

EXPORT void *
aligned_alloc(size_t alignment, size_t size)
{
    uintptr_t site = site_of(CALLER);

    return fails(site, "aligned_alloc") ? NULL : take_memory(real_memalign(alignment, size), site);
}

static void *
resize(void *memory, size_t size, uintptr_t site)
{
    if (fails(site, "realloc"))
        return NULL;
    give_back(MEMORY, (uintptr_t)memory);
    return take_memory(real_realloc(memory, size), site);
}

EXPORT void *
realloc(void *memory, size_t size)
{
    return resize(memory, size, site_of(CALLER));
}

EXPORT void *
reallocarray(void *memory, size_t count, size_t size)
{
    return __builtin_mul_overflow(count, size, &size) ? NULL : resize(memory, size, site_of(CALLER));
}

static char *
copy_text(const char *text, size_t length, uintptr_t site)
{
    char *copy = fails(site, "strdup") ? NULL : take_memory(real_calloc(1, length + 1), site);

    return copy ? memcpy(copy, text, length) : NULL;
}

EXPORT char *
strdup(const char *text)
{
    return copy_text(text, strlen(text), site_of(CALLER));
}

EXPORT char *
strndup(const char *text, size_t most)
{
    return copy_text(text, strnlen(text, most), site_of(CALLER));
}

EXPORT void
free(void *memory)
{
    give_back(MEMORY, (uintptr_t)memory);
    real_free(memory);
}

EXPORT void *
mmap64(void *address, size_t size, int protection, int flags, int fd, off64_t offset)
{
    uintptr_t site = site_of(CALLER);
    void *map = fails(site, "mmap") ? MAP_FAILED : NEXT(mmap64)(address, size, protection, flags, fd, offset);

    take(MAPPING, map == MAP_FAILED ? 0 : (uintptr_t)map, site);
    return map;
}

EXPORT int
munmap(void *address, size_t size)
{
    give_back(MAPPING, (uintptr_t)address);
    return NEXT(munmap)(address, size);
}

EXPORT int
pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument)
{
    return fails(site_of(CALLER), "pthread_create") ? EAGAIN
                                                    : NEXT(pthread_create)(thread, attributes, start, argument);
}

EXPORT int
ioctl(int fd, unsigned long request, ...)
{
    va_list list;

    va_start(list, request);
    void *argument = va_arg(list, void *);
    va_end(list);
    return fails(site_of(CALLER), "ioctl") ? -1 : NEXT(ioctl)(fd, request, argument);
}

/* Asking the kernel to destroy something counts as giving it back, whatever the answer. */
EXPORT int
drmIoctl(int fd, unsigned long request, void *argument)
{
    static const struct {
        unsigned long create, destroy;
        size_t id_offset; /* in the first's argument; the second's starts with the id */
    } objects[] = {
        [BUFFER] = { DRM_IOCTL_I915_GEM_CREATE, DRM_IOCTL_GEM_CLOSE, offsetof(struct drm_i915_gem_create, handle) },
        [CONTEXT] = { DRM_IOCTL_I915_GEM_CONTEXT_CREATE, DRM_IOCTL_I915_GEM_CONTEXT_DESTROY },
        [SYNC] = { DRM_IOCTL_SYNCOBJ_CREATE, DRM_IOCTL_SYNCOBJ_DESTROY },
    };
    uintptr_t site = site_of(CALLER);
    /* libglvnd keeps a vendor's libraries out of RTLD_NEXT's reach. */
    __typeof__(&drmIoctl) real = dlsym(dlopen("libdrm.so.2", RTLD_LAZY | RTLD_NOLOAD), "drmIoctl");
    int result = fails(site, "ioctl") ? -1 : real(fd, request, argument);

    for (enum kind kind = BUFFER; site && kind < ARRAY_SIZE(objects); kind++) {
        if (request == objects[kind].create && !result)
            take(kind, *(uint32_t *)((char *)argument + objects[kind].id_offset), site);
        else if (request == objects[kind].destroy)
            give_back(kind, *(uint32_t *)argument);
    }
    return result;
}

/* Registered before the program starts, so it runs after every destructor. */
static void
report(int status, void *unused)
{
    static const char *const names[] = { "memory", "mapping", "buffer", "context", "sync object" };

    for (unsigned i = 0; i < held_count; i++)
        fprintf(stderr, "injector: the %s from %#tx leaked\n", names[held[i].kind], held[i].site);
    fprintf(stderr, "injector: %lu calls, %u leaks\n", (unsigned long)calls, held_count);
}

__attribute__((constructor)) static void
start(void)
{
    on_exit(report, NULL);
}
