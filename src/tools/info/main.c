/* ivy-info: names the Ivy Bridge in this machine, or says why ivy cannot use what is there, and tends the disk cache.
 */
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>

#include "cache/cache.h"
#include "tools/info/chip.h"

enum { STATUS_OK, STATUS_FAILED, STATUS_USAGE };

static const char usage[] =
    "Usage: ivy-info [OPTION]\n"
    "Names the Ivy Bridge GPU, or says why there is none that ivy can use, and describes the disk cache.\n"
    "\n"
    "  --cache        describe only the disk cache\n"
    "  --clear-cache  remove the disk cache's entries\n"
    "  --help, --version\n"
    "\n"
    "The exit status is 1 if there is no usable GPU or the cache cannot be cleared, and 2 for a wrong option.\n";

static void
describe_cache(void)
{
    if (!cache_default()) {
        puts(IVY_DISK_CACHE
                 ? "Disk cache: off, by IVY_CACHE=0, a setting that dumps shaders, or the lack of a home folder"
                 : "Disk cache: left out of this build");
        return;
    }

    struct cache_usage used = cache_usage(cache_default());
    printf("Disk cache: %s\n", used.folder);
    printf("  entries:         %" PRIu64 "\n", used.entries);
    printf("  size:            %" PRIu64 " KB, of at most %" PRIu64 " KB\n", used.bytes >> 10, used.max_size >> 10);
}

static int
clear_cache(void)
{
    bool cleared = cache_default() && cache_clear(cache_default());

    describe_cache();
    if (!cleared)
        fprintf(stderr, "ivy-info: %s\n",
                cache_default() ? "some entries cannot be removed" : "there is no cache to clear");
    return cleared ? STATUS_OK : STATUS_FAILED;
}

int
main(int argc, char **argv)
{
    static const struct option options[] = {
        { "cache", no_argument, NULL, 'c' },
        { "clear-cache", no_argument, NULL, 'x' },
        { "help", no_argument, NULL, 'h' },
        { "version", no_argument, NULL, 'v' },
        { 0 },
    };
    int option = getopt_long(argc, argv, "h", options, NULL), status = STATUS_OK;

    switch (optind == argc ? option : '?') {
    case 'c': describe_cache(); break;
    case 'x': return clear_cache();
    case 'h': fputs(usage, stdout); break;
    case 'v': puts("ivy-info " IVY_VERSION); break;
    case -1:
        status = describe_chip() ? STATUS_OK : STATUS_FAILED;
        describe_cache();
        break;
    default: fputs(usage, stderr); return STATUS_USAGE;
    }
    return status;
}
