/* Sync objects and sync files. A sync file may leave the process, so its batch runs before it is made. */
#include <linux/sync_file.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "model/kernel/kernel.h"

struct syncobj {
    unsigned references;
    struct fence fence;
};

/* Sync objects that were turned into descriptors; these work within one process. */
static struct exported {
    struct exported *next;
    struct syncobj *syncobj;
    ino_t inode;
} * exports;

static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

void
syncobjs_changed(void)
{
    pthread_cond_broadcast(&changed);
}

int
sync_file_create(uint64_t request_number)
{
    requests_wait(request_number);
    return token_create(request_hung(request_number) ? TOKEN_FAILED_FENCE : TOKEN_FENCE, true);
}

bool
sync_file_valid(int fd)
{
    struct stat info;
    enum token token = token_from_fd(fd, &info);

    return token == TOKEN_FENCE || token == TOKEN_FAILED_FENCE;
}

static int
merge_sync_files(enum token token, struct sync_merge_data *merge)
{
    struct stat info;

    if (!sync_file_valid(merge->fd2))
        return -ENOENT;
    merge->fence = token_create(token == TOKEN_FENCE ? token_from_fd(merge->fd2, &info) : token, true);
    return merge->fence < 0 ? -errno : 0;
}

static int
describe_sync_file(enum token token, struct sync_file_info *info)
{
    info->status = token == TOKEN_FENCE ? 1 : -EIO;
    snprintf(info->name, sizeof info->name, "i915");
    if (info->num_fences && info->sync_fence_info) {
        *(struct sync_fence_info *)(uintptr_t)info->sync_fence_info =
            (struct sync_fence_info){ .obj_name = "signaled", .driver_name = "i915", .status = info->status };
    }
    info->num_fences = 1;
    return 0;
}

int
sync_file_ioctl(enum token token, uint32_t request, void *argument)
{
    if (request == SYNC_IOC_MERGE)
        return merge_sync_files(token, argument);
    return request == SYNC_IOC_FILE_INFO ? describe_sync_file(token, argument) : -ENOTTY;
}

struct fence *
syncobj_fence(struct client *client, uint32_t handle)
{
    struct syncobj *syncobj = id_find(&client->syncobjs, handle);
    return syncobj ? &syncobj->fence : NULL;
}

void
syncobj_release(struct syncobj *syncobj)
{
    if (syncobj && !--syncobj->references)
        free(syncobj);
}

int
syncobj_create(struct client *client, void *argument)
{
    struct drm_syncobj_create *create = argument;

    if (create->flags & ~DRM_SYNCOBJ_CREATE_SIGNALED)
        return -EINVAL;

    struct syncobj *syncobj = malloc(sizeof *syncobj);
    if (!syncobj || !(create->handle = id_add(&client->syncobjs, syncobj))) {
        free(syncobj);
        return -ENOMEM;
    }
    *syncobj = (struct syncobj){ .references = 1, .fence.present = create->flags };
    return 0;
}

int
syncobj_destroy(struct client *client, void *argument)
{
    struct syncobj *syncobj = id_remove(&client->syncobjs, ((struct drm_syncobj_destroy *)argument)->handle);

    syncobj_release(syncobj);
    return syncobj ? 0 : -EINVAL;
}

int
syncobj_export(struct client *client, void *argument)
{
    struct drm_syncobj_handle *export = argument;
    struct syncobj *syncobj = id_find(&client->syncobjs, export->handle);
    struct stat info;

    if (!syncobj)
        return -ENOENT;
    if (export->flags & DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE) {
        if (!syncobj->fence.present)
            return -EINVAL;
        export->fd = sync_file_create(syncobj->fence.number);
        return export->fd < 0 ? -errno : 0;
    }

    struct exported *record = malloc(sizeof *record);
    if (!record || !token_from_fd(export->fd = token_create(TOKEN_SYNCOBJ, true), &info)) {
        free(record);
        return -ENOMEM;
    }
    *record = (struct exported){ exports, syncobj, info.st_ino };
    exports = record;
    syncobj->references++;
    return 0;
}

int
syncobj_import(struct client *client, void *argument)
{
    struct drm_syncobj_handle *import = argument;
    struct exported *record = exports;
    struct stat info;

    if (import->flags & DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE) {
        struct fence *fence = syncobj_fence(client, import->handle);

        if (!sync_file_valid(import->fd))
            return -EINVAL;
        if (!fence)
            return -ENOENT;
        *fence = (struct fence){ .present = true };
        syncobjs_changed();
        return 0;
    }

    if (token_from_fd(import->fd, &info) != TOKEN_SYNCOBJ)
        return -EINVAL;
    while (record && record->inode != info.st_ino)
        record = record->next;
    if (!record)
        return -EINVAL;
    if (!(import->handle = id_add(&client->syncobjs, record->syncobj)))
        return -ENOMEM;
    record->syncobj->references++;
    return 0;
}

/* 0 if the wait is over, -ETIME if it is not. */
static int
check_wait(struct client *client, struct drm_syncobj_wait *wait, bool may_block)
{
    const uint32_t *handles = (void *)(uintptr_t)wait->handles;
    uint32_t signalled = 0;

    for (uint32_t i = wait->count_handles; i--;) {
        const struct fence *fence = syncobj_fence(client, handles[i]);

        if (!fence)
            return -ENOENT;
        if (!fence->present && !(wait->flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT))
            return -EINVAL;
        if (fence->present && may_block)
            requests_wait(fence->number);
        if (fence->present && requests_poll(fence->number)) {
            wait->first_signaled = i;
            signalled++;
        }
    }
    return signalled >= (wait->flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL ? wait->count_handles : 1) ? 0 : -ETIME;
}

int
syncobj_wait(struct client *client, void *argument)
{
    struct drm_syncobj_wait *wait = argument;
    const struct timespec deadline = { wait->timeout_nsec / 1000000000, wait->timeout_nsec % 1000000000 };
    int result;

    if (!wait->count_handles ||
        wait->flags & ~(DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL | DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT))
        return -EINVAL;
    do
        result = check_wait(client, wait, wait->timeout_nsec > 0);
    while (result == -ETIME && wait->timeout_nsec > 0 &&
           !pthread_cond_clockwait(&changed, &kernel_lock, CLOCK_MONOTONIC, &deadline));
    return result;
}

static int
set_fences(struct client *client, const struct drm_syncobj_array *array, bool present)
{
    const uint32_t *handles = (void *)(uintptr_t)array->handles;

    if (!array->count_handles || array->pad)
        return -EINVAL;
    for (uint32_t i = 0; i < array->count_handles; i++) {
        if (!syncobj_fence(client, handles[i]))
            return -ENOENT;
    }
    for (uint32_t i = 0; i < array->count_handles; i++)
        *syncobj_fence(client, handles[i]) = (struct fence){ .present = present };
    syncobjs_changed();
    return 0;
}

int
syncobj_reset(struct client *client, void *argument)
{
    return set_fences(client, argument, false);
}

int
syncobj_signal(struct client *client, void *argument)
{
    return set_fences(client, argument, true);
}
