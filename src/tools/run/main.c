/* ivy-run: sets the environment in which a program and its children draw with ivy, then becomes the program. */
#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "model/kernel/counters.h"
#include "model/kernel/options.h"
#include "tools/run/system.h"

/* As env(1) has them, so that they stand apart from the command's own. */
enum { EXIT_REFUSED = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

struct choices {
    const char *device, *driver, *loader, *counters, *forms;
    const char *model; /* words for IVY_MODEL, each after a comma */
};

static const char usage[] =
    "Usage: ivy-run [OPTION]... COMMAND [ARGUMENT]...\n"
    "Runs a GL program, and its children, on ivy. It never falls back to a software driver.\n"
    "\n"
    "  --device auto|hardware|model  auto takes a real Ivy Bridge, else the model\n"
    "  --driver ivy|crocus           crocus is Mesa's driver for the same chip\n"
    "  --loader auto|dri|egl         Mesa's loader, or ivy's libglvnd vendor, which has no GLX or GBM;\n"
    "                                auto takes the first if the installed Mesa can load ivy\n"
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

static _Noreturn PRINTF_LIKE(2, 3) void fail(int status, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    fputs("ivy-run: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    exit(status);
}

static const char *
join(const char *first, const char *separator, const char *second)
{
    char *text;

    if (asprintf(&text, "%s%s%s", first, separator, second) < 0)
        fail(EXIT_REFUSED, "out of memory");
    return text;
}

static bool
is(const char *value, const char *word)
{
    return !strcmp(value, word);
}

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
        case 'v': puts("ivy-run " IVY_VERSION); exit(EXIT_SUCCESS);
        case 'h':
            fputs(usage, stdout);
            model_options_print_help(stdout);
            exit(EXIT_SUCCESS);
        default: fail(EXIT_REFUSED, "see ivy-run --help");
        }
    }
    if (optind == argc)
        fail(EXIT_REFUSED, "no command was given; see ivy-run --help");
    return choices;
}

static const char *
require_file(const char *folder, const char *name, const char *remedy)
{
    const char *path = join(folder, "/", name);

    if (access(path, R_OK))
        fail(EXIT_REFUSED, "%s: %s; %s", path, strerror(errno), remedy);
    return path;
}

static void
add_to_list(const char *variable, const char *item)
{
    const char *old = getenv(variable);

    if (!old || !*old)
        setenv(variable, item, true);
    else if (!strstr(join(":", old, ":"), join(":", item, ":")))
        setenv(variable, join(old, ":", item), true);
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

    /* LD_PRELOAD splits at spaces, and LD_LIBRARY_PATH does not. */
    if (strchr(folder, ' '))
        add_to_list("LD_LIBRARY_PATH", folder);
    add_to_list("LD_PRELOAD", strchr(folder, ' ') ? "libivy-model.so" : join(folder, "/", "libivy-model.so"));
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

/* An ivy-run above this one has said it, if it chose the vendor too. */
static void
name_vendor_limit(const char *limit)
{
    const char *vendors = getenv("__EGL_VENDOR_LIBRARY_FILENAMES");

    if (!vendors || !strstr(vendors, "ivy_egl.json"))
        fprintf(stderr, "ivy-run: %s\n", limit);
}

static void
choose_driver(const struct choices *choices, const char *folder)
{
    bool crocus = is(choices->driver, "crocus"), vendor = is(choices->loader, "egl");

    if (crocus && vendor)
        fail(EXIT_REFUSED, "--loader egl is ivy's own, so it cannot load crocus");
    if (!crocus && !system_loads_outside_drivers()) {
        if (is(choices->loader, "dri"))
            fail(EXIT_REFUSED, "--loader dri needs Mesa's EGL, older than 23.0; try --loader egl");
        name_vendor_limit("this system's Mesa cannot load ivy, so only EGL programs work, and not on GBM");
        vendor = true;
    } else if (vendor) {
        name_vendor_limit("ivy's EGL vendor has no GBM platform, and GLX programs still go through Mesa's loader");
    }

    /* The loader sees one driver alone, whichever way a program reaches it. */
    if (crocus)
        require_file(folder, "crocus/crocus_dri.so", "install Mesa's DRI drivers");
    setenv("LIBGL_DRIVERS_PATH", join(folder, "/", crocus ? "crocus" : "dri"), true);
    setenv("MESA_LOADER_DRIVER_OVERRIDE", choices->driver, true);
    /* A newer Mesa has its software drivers built in and ignores the path, but gives up on a name it lacks. */
    setenv("GALLIUM_DRIVER", "none", true);
    unsetenv("GBM_DRIVERS_PATH");
    unsetenv("GBM_ALWAYS_SOFTWARE");
    unsetenv("LIBGL_ALWAYS_SOFTWARE");
    unsetenv("LIBGL_ALWAYS_INDIRECT");
    unsetenv("__EGL_VENDOR_LIBRARY_FILENAMES");
    setenv("__GLX_VENDOR_LIBRARY_NAME", "mesa", true);
    if (vendor) {
        setenv("__EGL_VENDOR_LIBRARY_FILENAMES", require_file(folder, "ivy_egl.json", "build ivy again"), true);
        add_to_list("LD_LIBRARY_PATH", folder);
    }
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
    choose_driver(&choices, folder);
    choose_device(&choices, folder);
    execvp(argv[optind], argv + optind);
    fail(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "%s: %s", argv[optind], strerror(errno));
}
