/* The model's part of the file system: /dev/dri, and the DRM and PCI entries of sysfs. */
#pragma once

#include <limits.h>
#include <sys/stat.h>

#include "util/macros.h"

enum { DRM_DEVICE_MAJOR = 226, MINOR_CARD = 0, MINOR_RENDER = 128, MAX_FOLDER_ENTRIES = 48 };

struct model_file {
    char path[96];
    mode_t mode;
    unsigned minor; /* of a device node */
    size_t size;
    char data[256]; /* a file's contents or a link's target */
};

/* Whether the model answers for this path. If so, `*file` is what it names, or NULL for nothing. */
bool files_find(const char *path, bool follow_last_link, const struct model_file **file);

/* A folder's entry after `previous`, or its first for NULL. */
const struct model_file *files_next_entry(const struct model_file *folder, const struct model_file *previous);

void files_stat(const struct model_file *file, struct stat *out);
void files_stat_device(unsigned minor, struct stat *out);

/* As open() and access(). */
int files_open(const struct model_file *file, int flags);
int files_access(const struct model_file *file, int mode);
