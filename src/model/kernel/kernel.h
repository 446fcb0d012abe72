/* The objects of the modelled i915, and the calls that its files make to each other.
 *
 * One lock guards all of them. An ioctl handler runs under it and returns 0 or a negated errno.
 */
#pragma once

#include <errno.h>
#include <i915_drm.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <sys/stat.h>

#include "model/gpu/device.h"
#include "model/kernel/options.h"
#include "model/kernel/parser.h"

enum { MODEL_REVISION = 9, MEGABYTE = 1 << 20 };

/* Objects by small non-zero number. */
struct id_table {
    void **objects;
    uint32_t capacity, lowest_free;
};

/* A buffer's pages are a range of a memfd: the process's pool, or its own once it is shared. */
struct buffer {
    LIST_ENTRY(buffer) shared_link;
    unsigned references;
    uint8_t *data;
    uint64_t size, file_offset;
    int fd;      /* -1 for user memory */
    ino_t inode; /* non-zero once shared */
    uint32_t tiling, stride, caching;
    bool purgeable, purged;
    bool foreign, foreign_fence; /* another device's memory; that device has yet to finish with it */
    unsigned fenced_mappings;    /* through the GTT, while tiled */
    uint32_t address;            /* valid while `placement` is the kernel's */
    uint64_t placement, listed_in;
    uint32_t list_index;           /* in the execbuffer call numbered `listed_in` */
    uint64_t last_use, last_write; /* request numbers */
};

struct context {
    unsigned references;
    struct client *client; /* NULL once that is closed */
    struct gpu_context *hardware;
    bool recoverable, banned;
    uint32_t guilty_count;
    double hang_times[2]; /* the last two, newest first */
};

/* Signalled when request `number` has run; 0 is signalled from the start. */
struct fence {
    bool present;
    uint64_t number;
};

/* An open device file. Duplicated descriptors share it. */
struct client {
    LIST_ENTRY(client) link;
    ino_t inode;
    bool render_node;
    struct id_table buffers, contexts, syncobjs;
    struct context *default_context;
    unsigned ban_score;
    double last_hang;
};

/* A batch that has been accepted, with all that it needs to run later. */
struct request {
    STAILQ_ENTRY(request) link;
    uint64_t number;
    struct context *context;
    struct gpu_batch batch;
    struct buffer **buffers; /* parallel to the batch's bindings */
    struct patch {
        uint32_t *place, value;
    } * patches;
    size_t patch_count;
    uint32_t *copy;
    char forbidden[PARSER_MESSAGE_SIZE];
};

/* libc.c: the functions that the model hides */
int host_fstat(int fd, struct stat *out);
void *host_mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset);
int host_munmap(void *address, size_t size);

/* client.c */
extern pthread_mutex_t kernel_lock;
const struct model_options *model_options(void);
unsigned model_pci_id(void);

/* A descriptor that stands for a kernel object is an empty memfd whose size says what kind it is.
 * So it survives dup(), exec() and a trip through a socket with no bookkeeping. */
enum token { TOKEN_NONE, TOKEN_CARD, TOKEN_RENDER, TOKEN_FENCE, TOKEN_FAILED_FENCE, TOKEN_SYNCOBJ, TOKEN_KINDS };
int token_create(enum token token, bool close_on_exec);
enum token token_from_stat(const struct stat *info);
enum token token_from_fd(int fd, struct stat *info);

int client_open(unsigned minor, bool close_on_exec);
struct client *client_find(const struct stat *info);

uint32_t id_add(struct id_table *table, void *object); /* 0 if memory ran out */
void *id_find(const struct id_table *table, uint32_t id);
void *id_remove(struct id_table *table, uint32_t id);

/* ioctl.c: false if the descriptor is not the model's */
bool kernel_ioctl(int fd, uint32_t request, void *argument, int *result);

/* buffer.c */
struct buffer *buffer_wrap(int fd, uint64_t file_offset, uint64_t size);
void buffer_release(struct buffer *buffer);
void buffer_drop_pages(struct buffer *buffer);
int buffer_publish(struct client *client, struct buffer *buffer, uint32_t *handle);
int gem_create(struct client *client, void *argument);
int gem_userptr(struct client *client, void *argument);
int gem_close(struct client *client, void *argument);
int gem_pread(struct client *client, void *argument);
int gem_pwrite(struct client *client, void *argument);
int gem_set_tiling(struct client *client, void *argument);
void gem_report_tiling(struct client *client, void *argument);
int gem_get_tiling(struct client *client, void *argument);
int gem_set_caching(struct client *client, void *argument);
int gem_get_caching(struct client *client, void *argument);
int gem_set_domain(struct client *client, void *argument);
int gem_sw_finish(struct client *client, void *argument);
int gem_madvise(struct client *client, void *argument);
int gem_busy(struct client *client, void *argument);
int gem_wait(struct client *client, void *argument);

/* mapping.c; the first two take the lock themselves */
void *mapping_from_offset(const struct stat *device, void *address, size_t size, int protection, int flags,
                          uint64_t offset);
void mappings_forget(void *address, size_t size);
void mappings_reconcile(struct buffer *buffer);
void mappings_follow(struct buffer *buffer);
int gem_mmap(struct client *client, void *argument);
int gem_mmap_offset(struct client *client, void *argument);

/* prime.c */
void prime_store_tiling(const struct buffer *buffer);
void prime_load_tiling(struct buffer *buffer);
int prime_export(struct client *client, void *argument);
int prime_import(struct client *client, void *argument);
bool prime_is_buffer(int fd);
int dma_buf_ioctl(uint32_t request, void *argument);

/* context.c */
struct context *context_new(struct client *client);
struct context *context_find(struct client *client, uint32_t id);
void context_release(struct context *context);
void context_blame(struct context *context);
int context_create(struct client *client, void *argument);
int context_destroy(struct client *client, void *argument);
int context_getparam(struct client *client, void *argument);
int context_setparam(struct client *client, void *argument);
int context_reset_stats(struct client *client, void *argument);

/* fence.c */
struct syncobj;
struct fence *syncobj_fence(struct client *client, uint32_t handle);
void syncobj_release(struct syncobj *syncobj);
void syncobjs_changed(void);
int sync_file_create(uint64_t request_number);
bool sync_file_valid(int fd);
int sync_file_ioctl(enum token token, uint32_t request, void *argument);
int syncobj_create(struct client *client, void *argument);
int syncobj_destroy(struct client *client, void *argument);
int syncobj_export(struct client *client, void *argument);
int syncobj_import(struct client *client, void *argument);
int syncobj_wait(struct client *client, void *argument);
int syncobj_reset(struct client *client, void *argument);
int syncobj_signal(struct client *client, void *argument);

/* epoll.c */
struct epoll_event;
typedef int epoll_control(int epoll, int operation, int fd, struct epoll_event *event);
int sync_file_epoll(epoll_control *host, int epoll, int operation, int fd, struct epoll_event *event);

/* execbuffer.c */
uint64_t aperture_size(void);
int gem_execbuffer(struct client *client, void *argument);

/* request.c */
struct gpu *kernel_gpu(void); /* NULL if memory ran out */
bool gpu_is_wedged(void);
void request_free(struct request *request);
uint64_t request_submit(struct request *request, bool run_now);
void requests_wait(uint64_t number);
bool requests_poll(uint64_t number); /* whether it has run; asking lets the GPU advance */
bool request_hung(uint64_t number);
