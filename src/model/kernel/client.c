/* The machine's configuration, the descriptors that the model hands out, and open device files. */
#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include "model/kernel/files.h"
#include "model/kernel/kernel.h"

enum { PCI_ID_GT1 = 0x0156, PCI_ID_GT2 = 0x0166, PCI_ID_HASWELL = 0x0416 };

/* Sparse, and too odd for a real unlinked file. */
#define TOKEN_BASE_SIZE INT64_C(0x1915019150)

pthread_mutex_t kernel_lock = PTHREAD_MUTEX_INITIALIZER;

static struct model_options options;
static LIST_HEAD(, client) clients;

static void
read_options(void)
{
    const char *text = getenv("IVY_MODEL");
    const char *bad = model_options_parse(&options, text ? text : "");

    if (bad) {
        fprintf(stderr, "ivy-model: cannot use \"%.*s\" in IVY_MODEL; the options are:\n", (int)strcspn(bad, ","), bad);
        model_options_print_help(stderr);
        _exit(2);
    }
}

const struct model_options *
model_options(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, read_options);
    return &options;
}

unsigned
model_pci_id(void)
{
    if (model_options()->pci == PCI_CASE_HASWELL)
        return PCI_ID_HASWELL;
    return model_options()->gt2 ? PCI_ID_GT2 : PCI_ID_GT1;
}

int
token_create(enum token token, bool close_on_exec)
{
    int fd = memfd_create("ivy-model", close_on_exec ? MFD_CLOEXEC : 0);

    if (fd >= 0 && ftruncate(fd, TOKEN_BASE_SIZE + token)) {
        close(fd);
        return -1;
    }
    return fd;
}

enum token
token_from_stat(const struct stat *info)
{
    uint64_t token = info->st_size - TOKEN_BASE_SIZE;
    return S_ISREG(info->st_mode) && !info->st_nlink && token < TOKEN_KINDS ? token : TOKEN_NONE;
}

enum token
token_from_fd(int fd, struct stat *info)
{
    return host_fstat(fd, info) ? TOKEN_NONE : token_from_stat(info);
}

uint32_t
id_add(struct id_table *table, void *object)
{
    uint32_t index = table->lowest_free;

    while (index < table->capacity && table->objects[index])
        index++;
    if (index == table->capacity) {
        uint32_t capacity = MAX(2 * table->capacity, 64);
        void **objects = reallocarray(table->objects, capacity, sizeof *objects);

        if (!objects)
            return 0;
        memset(objects + index, 0, (capacity - index) * sizeof *objects);
        table->objects = objects;
        table->capacity = capacity;
    }
    table->objects[index] = object;
    table->lowest_free = index + 1;
    return index + 1;
}

void *
id_find(const struct id_table *table, uint32_t id)
{
    return id - 1 < table->capacity ? table->objects[id - 1] : NULL;
}

void *
id_remove(struct id_table *table, uint32_t id)
{
    void *object = id_find(table, id);

    if (object) {
        table->objects[id - 1] = NULL;
        table->lowest_free = MIN(table->lowest_free, id - 1);
    }
    return object;
}

static void
close_context(struct context *context)
{
    if (context) {
        context->client = NULL;
        context_release(context);
    }
}

static void
client_free(struct client *client)
{
    for (uint32_t i = 0; i < client->buffers.capacity; i++)
        buffer_release(client->buffers.objects[i]);
    for (uint32_t i = 0; i < client->contexts.capacity; i++)
        close_context(client->contexts.objects[i]);
    for (uint32_t i = 0; i < client->syncobjs.capacity; i++)
        syncobj_release(client->syncobjs.objects[i]);
    close_context(client->default_context);
    free(client->buffers.objects);
    free(client->contexts.objects);
    free(client->syncobjs.objects);
    LIST_REMOVE(client, link);
    free(client);
}

static bool
is_still_open(const struct client *client)
{
    DIR *descriptors = opendir("/proc/self/fd");
    bool found = !descriptors;
    struct stat info;

    for (struct dirent *entry; !found && (entry = readdir(descriptors));)
        found = token_from_fd(strtol(entry->d_name, NULL, 10), &info) && info.st_ino == client->inode;
    if (descriptors)
        closedir(descriptors);
    return found;
}

/* close() is not replaced, so closed files are collected when the next one is opened. */
int
client_open(unsigned minor, bool close_on_exec)
{
    pthread_mutex_lock(&kernel_lock);
    for (struct client *client = LIST_FIRST(&clients), *next; client; client = next) {
        next = LIST_NEXT(client, link);
        if (!is_still_open(client))
            client_free(client);
    }
    pthread_mutex_unlock(&kernel_lock);
    return token_create(minor == MINOR_CARD ? TOKEN_CARD : TOKEN_RENDER, close_on_exec);
}

struct client *
client_find(const struct stat *info)
{
    struct client *client;

    for (client = LIST_FIRST(&clients); client; client = LIST_NEXT(client, link)) {
        if (client->inode == info->st_ino)
            return client;
    }
    client = calloc(1, sizeof *client);
    if (client) {
        client->inode = info->st_ino;
        client->render_node = token_from_stat(info) == TOKEN_RENDER;
        LIST_INSERT_HEAD(&clients, client, link);
    }
    return client;
}
