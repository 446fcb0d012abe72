/* ivy-info: names the Ivy Bridge in this machine, or says why ivy cannot use what is there. */
#include <getopt.h>
#include <stdio.h>

#include "tools/info/chip.h"

static const char usage[] = "Usage: ivy-info [OPTION]\n"
                            "Names the Ivy Bridge GPU, or says why there is none that ivy can use.\n"
                            "The exit status is 0 if there is one, 1 if not, and 2 for a wrong option.\n"
                            "\n"
                            "  --help, --version\n";

int
main(int argc, char **argv)
{
    static const struct option options[] = { { "help", no_argument, NULL, 'h' }, { "version", no_argument, NULL, 'v' }, { 0 } };

    switch (getopt_long(argc, argv, "", options, NULL)) {
    case 'h': fputs(usage, stdout); return 0;
    case 'v': puts("ivy-info " IVY_VERSION); return 0;
    case -1:
        if (optind == argc)
            return describe_chip() ? 0 : 1;
        FALLTHROUGH;
    default: fputs(usage, stderr); return 2;
    }
}
