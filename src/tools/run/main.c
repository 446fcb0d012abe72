/* ivy-run: sets the environment in which a program and its children draw with ivy, then becomes the program. */
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

#include "model/kernel/counters.h"
#include "model/kernel/options.h"
#include "tools/run/run.h"
#include "tools/run/system.h"

struct choices {
    const char *device, *driver, *loader, *counters, *forms;
    const char *model; /* words for IVY_MODEL, each after a comma */
    bool opts_in;
};

static const char usage[] =
    "Usage: ivy-run [OPTION]... COMMAND [ARGUMENT]...\n"
    "Runs a GL program, and its children, on ivy. By default it never falls back to a software driver.\n"
    "\n"
    "  --device auto|hardware|model  auto takes a real Ivy Bridge, else the model\n"
    "  --driver ivy|crocus           crocus is Mesa's driver for the same chip\n"
    "  --loader auto|dri|egl         Mesa's loader, or ivy's own EGL, GLX and GBM; auto takes the first if\n"
    "                                the installed Mesa can load ivy. With egl, Mesa takes over from ivy\n"
    "                                where a program finds no Ivy Bridge\n"
    "  --opt-in, --opt-out           make ivy your desktop's driver from the next login on, or stop that\n"
    "  --help, --version\n"
    "\n"
    "These need the model:\n"
    "  --strict                      end the program at the first broken hardware rule\n"
    "  --counters FILE               write what the GPU did as JSON\n"
    "  --forms FILE                  add each new form of instruction and command to FILE\n"
    "  --gt 1|2                      the smaller or the larger chip\n"
    "  --swizzle on|off              bit-6 swizzling of tiled surfaces\n"
    "  --model WORD[=VALUE],...      any of the model's options, which are also read from IVY_MODEL:\n"
    "\n";

static const char *
one_of(const char *option, const char *value, const char *words)
{
    if (strchr(value, '|') || !strstr(join("|", words, "|"), join("|", value, "|")))
        fail(EXIT_REFUSED, "--%s takes %s, not \"%s\"", option, words, value);
    return value;
}

static struct choices
parse_arguments(int argc, char **argv)
{
    static const struct option options[] = {
        { "device", required_argument, NULL, 'd' }, { "driver", required_argument, NULL, 'r' },
        { "loader", required_argument, NULL, 'l' }, { "counters", required_argument, NULL, 'c' },
        { "forms", required_argument, NULL, 'f' },  { "strict", no_argument, NULL, 's' },
        { "gt", required_argument, NULL, 'g' },     { "swizzle", required_argument, NULL, 'z' },
        { "model", required_argument, NULL, 'm' },  { "help", no_argument, NULL, 'h' },
        { "opt-in", no_argument, NULL, 'i' },       { "opt-out", no_argument, NULL, 'o' },
        { "version", no_argument, NULL, 'v' },      { 0 },
    };
    struct choices choices = { .device = "auto", .driver = "ivy", .loader = "auto", .model = "" };

    for (int option; (option = getopt_long(argc, argv, "+h", options, NULL)) != -1;) {
        switch (option) {
        case 'd': choices.device = one_of("device", optarg, "auto|hardware|model"); break;
        case 'r': choices.driver = one_of("driver", optarg, "ivy|crocus"); break;
        case 'l': choices.loader = one_of("loader", optarg, "auto|dri|egl"); break;
        case 'c': choices.counters = optarg; break;
        case 'f': choices.forms = optarg; break;
        case 's': choices.model = join(choices.model, ",", "strict"); break;
        case 'g': choices.model = join(choices.model, ",gt=", one_of("gt", optarg, "1|2")); break;
        case 'z': choices.model = join(choices.model, ",swizzle=", one_of("swizzle", optarg, "on|off")); break;
        case 'm': choices.model = join(choices.model, ",", optarg); break;
        case 'i': choices.opts_in = true; break;
        case 'o': opt_out(); exit(EXIT_SUCCESS);
        case 'v': puts("ivy-run " IVY_VERSION); exit(EXIT_SUCCESS);
        case 'h':
            fputs(usage, stdout);
            model_options_print_help(stdout);
            exit(EXIT_SUCCESS);
        default: fail(EXIT_REFUSED, "see ivy-run --help");
        }
    }
    if (choices.opts_in && optind < argc)
        fail(EXIT_REFUSED, "--opt-in takes no command");
    if (!choices.opts_in && optind == argc)
        fail(EXIT_REFUSED, "no command was given; see ivy-run --help");
    return choices;
}

static void
start_counters(const char *path)
{
    FILE *file = fopen(path, "w");
    char *absolute = file && !fclose(file) ? realpath(path, NULL) : NULL;

    if (!absolute || !counters_accumulate(absolute, &(struct gpu_counters){ 0 }))
        fail(EXIT_REFUSED, "cannot write %s: %s", path, strerror(errno));
    setenv("IVY_MODEL_COUNTERS", absolute, true);
    free(absolute);
}

static void
start_forms(const char *path)
{
    FILE *file = fopen(path, "a");
    char *absolute = file && !fclose(file) ? realpath(path, NULL) : NULL;

    if (!absolute)
        fail(EXIT_REFUSED, "cannot write %s: %s", path, strerror(errno));
    setenv("IVY_MODEL_FORMS", absolute, true);
    free(absolute);
}

static void
use_model(const struct choices *choices, const char *folder)
{
    const char *inherited = getenv("IVY_MODEL");
    /* crocus writes INSTPM, which the kernel does not list but the chip is known to allow. */
    const char *words =
        join(inherited ? inherited : "", is(choices->driver, "crocus") ? ",whitelist=off" : "", choices->model);
    struct model_options options;
    const char *bad = model_options_parse(&options, words);

    if (bad)
        fail(EXIT_REFUSED, "the model cannot use \"%.*s\"; see ivy-run --help", (int)strcspn(bad, ","), bad);
    setenv("IVY_MODEL", words + (*words == ','), true);

    /* LD_PRELOAD splits at spaces, and cannot choose by a program's width. LD_LIBRARY_PATH does better. */
    const char *narrow = system_32_bit_folder(folder);
    bool by_name = narrow || strchr(folder, ' ');
    if (by_name)
        add_to_list("LD_LIBRARY_PATH", folder);
    if (narrow)
        add_to_list("LD_LIBRARY_PATH", narrow);
    add_to_list("LD_PRELOAD", by_name ? "libivy-model.so" : join(folder, "/", "libivy-model.so"));
    if (choices->counters)
        start_counters(choices->counters);
    if (choices->forms)
        start_forms(choices->forms);
}

static void
choose_device(const struct choices *choices, const char *folder)
{
    bool needs_model = *choices->model || choices->counters || choices->forms;

    if (is(choices->device, "hardware")) {
        if (needs_model)
            fail(EXIT_REFUSED, "--strict, --counters, --forms, --gt, --swizzle and --model need the model");
        if (!system_has_ivy_bridge())
            fail(EXIT_REFUSED, "there is no usable Ivy Bridge; ivy-info says why");
        return;
    }
    /* Under another ivy-run the choice has been made, and said. */
    if (is(choices->device, "auto") && !getenv("IVY_MODEL")) {
        if (!needs_model && system_has_ivy_bridge())
            return;
        fprintf(stderr, "ivy-run: %s, so the software model stands in for the GPU\n",
                needs_model ? "an option needs it" : "no usable Ivy Bridge was found");
    }
    use_model(choices, folder);
}

int
main(int argc, char **argv)
{
    struct choices choices = parse_arguments(argc, argv);
    char *folder = system_private_folder();

    if (!folder)
        fail(EXIT_REFUSED, "libivy-model.so is neither beside this program nor in " BIN_TO_PRIVATE " from it");
    if (strchr(folder, ':'))
        fail(EXIT_REFUSED, "%s has a colon in its name, which the loader's search paths cannot hold", folder);
    if (choices.opts_in) {
        opt_in(folder);
        if (!system_has_ivy_bridge())
            puts("No usable Ivy Bridge was found just now, and without one Mesa goes on drawing; ivy-info says why.");
        return EXIT_SUCCESS;
    }
    choose_driver(choices.driver, choices.loader, folder);
    choose_device(&choices, folder);
    execvp(argv[optind], argv + optind);
    fail(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "%s: %s", argv[optind], strerror(errno));
}
