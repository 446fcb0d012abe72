/* Builds the table of modelled files and resolves paths in it. */
#include "model/kernel/files.h"

#include <fcntl.h>
#include <stdarg.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "model/kernel/kernel.h"

#define SLOT "0000:00:02.0"
#define DEVICE "/sys/devices/pci0000:00/" SLOT

enum { VENDOR_INTEL = 0x8086, CLASS_VGA = 0x030000 };

/* Paths that start like this never reach the real file system. */
static const char *const claimed[] = {
    "/dev/dri", "/sys/dev/char/226:", "/sys/bus/pci/devices", "/sys/bus/pci/drivers/i915", "/sys/class/drm", DEVICE,
};

static struct model_file files[MAX_FOLDER_ENTRIES];
static unsigned file_count;

static PRINTF_LIKE(4, 5) struct model_file *add(mode_t mode, const char *folder, const char *name, const char *format,
                                                ...)
{
    struct model_file *file = &files[file_count++];
    va_list args;

    assert(file_count <= ARRAY_SIZE(files));
    file->mode = mode | (S_ISDIR(mode) ? 0555 : 0444);
    snprintf(file->path, sizeof file->path, "%s/%s", folder, name);
    va_start(args, format);
    file->size = vsnprintf(file->data, sizeof file->data, format, args);
    va_end(args);
    return file;
}

static void
add_folder(const char *parent, const char *name)
{
    add(S_IFDIR, parent, name, "%s", "");
}

static void
add_node(const char *name, unsigned minor)
{
    char folder[80], number[16];

    snprintf(folder, sizeof folder, DEVICE "/drm/%s", name);
    snprintf(number, sizeof number, "%u:%u", DRM_DEVICE_MAJOR, minor);
    add(S_IFCHR, "/dev/dri", name, "%s", "")->minor = minor;
    add_folder(DEVICE "/drm", name);
    add(S_IFLNK, "/sys/dev/char", number, "%s", folder);
    add(S_IFLNK, "/sys/class/drm", name, "%s", folder);
    add(S_IFLNK, folder, "device", DEVICE);
    add(S_IFREG, folder, "dev", "%s\n", number);
    add(S_IFREG, folder, "uevent", "MAJOR=%u\nMINOR=%u\nDEVNAME=dri/%s\nDEVTYPE=drm_minor\n", DRM_DEVICE_MAJOR, minor,
        name);
}

static void
add_pci_device(unsigned id, bool bound)
{
    const uint32_t config[16] = {
        [0] = id << 16 | VENDOR_INTEL,
        [2] = CLASS_VGA << 8 | MODEL_REVISION,
        [11] = id << 16 | VENDOR_INTEL,
    };
    struct model_file *file = add(S_IFREG, DEVICE, "config", "%s", "");

    file->size = sizeof config;
    memcpy(file->data, config, sizeof config);
    add_folder("/sys/devices/pci0000:00", SLOT);
    add(S_IFLNK, "/sys/bus/pci/devices", SLOT, DEVICE);
    add(S_IFLNK, DEVICE, "subsystem", "/sys/bus/pci");
    add(S_IFREG, DEVICE, "vendor", "0x%04x\n", VENDOR_INTEL);
    add(S_IFREG, DEVICE, "device", "0x%04x\n", id);
    add(S_IFREG, DEVICE, "subsystem_vendor", "0x%04x\n", VENDOR_INTEL);
    add(S_IFREG, DEVICE, "subsystem_device", "0x%04x\n", id);
    add(S_IFREG, DEVICE, "class", "0x%06x\n", CLASS_VGA);
    add(S_IFREG, DEVICE, "revision", "0x%02x\n", MODEL_REVISION);
    add(S_IFREG, DEVICE, "boot_vga", "1\n");
    add(S_IFREG, DEVICE, "uevent", "%sPCI_CLASS=%X\nPCI_ID=%04X:%04X\nPCI_SLOT_NAME=" SLOT "\n",
        bound ? "DRIVER=i915\n" : "", CLASS_VGA, VENDOR_INTEL, id);
}

static void
build_table(void)
{
    enum pci_case pci = model_options()->pci;

    add_folder("/sys/bus/pci", "devices");
    add_folder("/sys/class", "drm");
    if (pci == PCI_CASE_NONE)
        return;
    add_pci_device(model_pci_id(), pci != PCI_CASE_UNBOUND);
    if (pci == PCI_CASE_UNBOUND)
        return;
    add_folder("/sys/bus/pci/drivers", "i915");
    add(S_IFLNK, DEVICE, "driver", "/sys/bus/pci/drivers/i915");
    add_folder("/dev", "dri");
    add_folder(DEVICE, "drm");
    add_node("card0", MINOR_CARD);
    add_node("renderD128", MINOR_RENDER);
}

static const struct model_file *
find_exact(const char *path)
{
    for (unsigned i = 0; i < file_count; i++) {
        if (!strcmp(files[i].path, path))
            return &files[i];
    }
    return NULL;
}

/* Every link's target is absolute and free of links, so one pass over the components is enough. */
static const struct model_file *
resolve(const char *path, bool follow_last_link)
{
    char resolved[256] = "";

    while (*(path += strspn(path, "/"))) {
        size_t length = strcspn(path, "/"), used = strlen(resolved);

        if (used + length + 2 > sizeof resolved)
            return NULL;
        if (length == 2 && !memcmp(path, "..", 2) && used)
            *strrchr(resolved, '/') = '\0';
        else if (length != 1 || *path != '.')
            snprintf(resolved + used, sizeof resolved - used, "/%.*s", (int)length, path);
        path += length;

        const struct model_file *file = find_exact(resolved);
        if (file && S_ISLNK(file->mode) && (*path || follow_last_link))
            memcpy(resolved, file->data, file->size + 1);
    }
    return find_exact(resolved);
}

bool
files_find(const char *path, bool follow_last_link, const struct model_file **file)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    for (size_t i = 0; path && i < ARRAY_SIZE(claimed); i++) {
        size_t length = strlen(claimed[i]);

        if (strncmp(path, claimed[i], length) || (claimed[i][length - 1] != ':' && path[length] && path[length] != '/'))
            continue;
        pthread_once(&once, build_table);
        *file = resolve(path, follow_last_link);
        if (!*file)
            errno = ENOENT;
        return true;
    }
    return false;
}

const struct model_file *
files_next_entry(const struct model_file *folder, const struct model_file *previous)
{
    size_t length = strlen(folder->path);

    for (const struct model_file *file = previous ? previous + 1 : files; file < files + file_count; file++) {
        if (!strncmp(file->path, folder->path, length) && strrchr(file->path, '/') == file->path + length)
            return file;
    }
    return NULL;
}

void
files_stat_device(unsigned minor, struct stat *out)
{
    *out = (struct stat){
        .st_mode = S_IFCHR | (model_options()->pci == PCI_CASE_DENIED ? 0660 : 0666),
        .st_rdev = makedev(DRM_DEVICE_MAJOR, minor),
        .st_ino = ARRAY_SIZE(files) + 1 + minor,
        .st_nlink = 1,
    };
}

void
files_stat(const struct model_file *file, struct stat *out)
{
    *out = (struct stat){ .st_mode = file->mode, .st_size = file->size, .st_ino = file - files + 1, .st_nlink = 1 };
    if (S_ISCHR(file->mode))
        files_stat_device(file->minor, out);
}

int
files_access(const struct model_file *file, int mode)
{
    bool denied = S_ISCHR(file->mode) ? mode != F_OK && model_options()->pci == PCI_CASE_DENIED : mode & W_OK;

    if (denied)
        errno = EACCES;
    return denied ? -1 : 0;
}

int
files_open(const struct model_file *file, int flags)
{
    if (files_access(file, (flags & O_ACCMODE) == O_RDONLY ? R_OK : W_OK))
        return -1;
    if (S_ISCHR(file->mode))
        return client_open(file->minor, flags & O_CLOEXEC);
    if (S_ISDIR(file->mode)) {
        errno = EACCES;
        return -1;
    }

    int fd = memfd_create("ivy-model-sysfs", flags & O_CLOEXEC ? MFD_CLOEXEC : 0);
    if (fd >= 0 && pwrite(fd, file->data, file->size, 0) < 0) {
        close(fd);
        return -1;
    }
    return fd;
}
