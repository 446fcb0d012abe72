/* ivyc's command line. */
#include <errno.h>
#include <getopt.h>
#include <sched.h>
#include <stdlib.h>

#include "compiler/phases.h"
#include "tools/ivyc/ivyc.h"
#include "tools/ivyc/source.h"

static const char usage[] =
    "Usage: ivyc [OPTION]... FILE...\n"
    "       ivyc --stats [OPTION]... FOLDER|FILE...\n"
    "       ivyc --compare OLD.csv NEW.csv\n"
    "Compiles GLSL for Ivy Bridge, checks the result, and prints each kernel's statistics.\n"
    "All shader files (.vert, .tesc, .tese, .geom, .frag, .comp, .spv, .vp, .fp) make one program.\n"
    "Each .shader_test or .ir file is one of its own.\n"
    "\n"
    "  -S, --asm           print the instructions under their source lines\n"
    "      --ir            print the optimized IR in place of the statistics; ivyc reads it back\n"
    "  -o, --output FILE   write the machine code, or the CSV of --stats, to FILE\n"
    "      --profile NAME  core, compatibility or es; by default, what the file asks for\n"
    "      --time          print the CPU time of each phase\n"
    "      --stats         compile every .shader_test and .ir below each folder, and write CSV\n"
    "  -j, --jobs N        threads for --stats; by default, one for each core\n"
    "      --compare       report how two CSV files differ\n"
    "  -h, --help          print this text\n"
    "      --version       print the version\n"
    "\n"
    "The exit status is 1 if a shader is refused, and 2 for a wrong command or a file that cannot be used.\n"
    "IVY_DEBUG=help lists the environment variables.\n";

enum mode { MODE_COMPILE, MODE_STATS, MODE_COMPARE };

static int
refuse(const char *message, const char *argument)
{
    fprintf(stderr, "ivyc: %s%s\nTry 'ivyc --help'.\n", message, argument);
    return STATUS_USAGE;
}

static int
compile_program(char *const *paths, unsigned count, const struct options *options, FILE *binary, bool labelled)
{
    struct job job = { paths, count };
    int status = job_run(&job, options);

    fputs(text_string(&job.messages), stderr);
    fputs(text_string(&job.listing), stdout);
    foreach_stage_in_order (stage) {
        const struct gen7_kernel *kernel = job.kernels[stage];
        for (enum gen7_width width = 0; kernel && width < GEN7_WIDTHS; width++) {
            char line[GEN7_STATISTICS_LINE];
            if (!kernel->entries[width].size || options->prints_assembly || options->prints_ir)
                continue;
            gen7_statistics_line(kernel, width, line);
            printf("%s%s%s\n", labelled ? paths[0] : "", labelled ? " - " : "", line);
        }
        if (kernel && binary)
            fwrite(kernel->code, 1, kernel->code_size, binary);
    }
    job_free(&job);
    return status;
}

/* Gathers the files of single stages at the front of `paths`. */
static int
compile_files(char **paths, unsigned count, const struct options *options, FILE *binary)
{
    unsigned stage_files = 0;
    int status = STATUS_OK;

    for (unsigned i = 0; i < count; i++) {
        if (!is_stage_file(paths[i]) && !is_program_file(paths[i]))
            return refuse("expected a shader such as .vert, or .shader_test or .ir (--stats takes folders): ",
                          paths[i]);
    }
    for (unsigned i = 0; i < count; i++) {
        int own = STATUS_OK;
        if (is_stage_file(paths[i]))
            paths[stage_files++] = paths[i];
        else
            own = compile_program(&paths[i], 1, options, binary, count > 1);
        status = MAX(status, own);
    }
    int linked = stage_files ? compile_program(paths, stage_files, options, binary, stage_files < count) : STATUS_OK;
    return MAX(status, linked);
}

static void
print_phases(const struct phase_clock *clock)
{
    double total = 0;

    for (unsigned i = 0; i < clock->count; i++)
        total += clock->phases[i].nanoseconds;
    for (unsigned i = 0; i < clock->count; i++)
        fprintf(stderr, "%-14s %10.3f ms %5.1f%%\n", clock->phases[i].name, clock->phases[i].nanoseconds / 1e6,
                100 * clock->phases[i].nanoseconds / total);
    fprintf(stderr, "%-14s %10.3f ms\n", "total", total / 1e6);
}

static int
run(enum mode mode, char **paths, unsigned count, const struct options *options)
{
    if (mode == MODE_COMPARE)
        return count == 2 ? compare(paths[0], paths[1]) : refuse("--compare takes two files", "");
    if (!count)
        return refuse("no input files", "");

    if (options->output && (is_stage_file(options->output) || is_program_file(options->output)))
        return refuse("-o would write over a shader: ", options->output);

    FILE *output = options->output ? fopen(options->output, "wb") : NULL;
    if (options->output && !output) {
        fprintf(stderr, "ivyc: cannot write %s: %s\n", options->output, strerror(errno));
        return STATUS_USAGE;
    }

    static struct phase_clock clock;
    phase_clock = options->prints_time ? &clock : NULL;
    int status = mode == MODE_STATS ? survey(paths, options, output ? output : stdout)
                                    : compile_files(paths, count, options, output);
    bool failed = fflush(stdout) || ferror(stdout) || (output && (ferror(output) | fclose(output)));
    if (options->prints_time)
        print_phases(&clock);
    if (failed)
        fprintf(stderr, "ivyc: cannot write the output: %s\n", strerror(errno));
    return failed ? STATUS_USAGE : status;
}

int
main(int argc, char **argv)
{
    static const struct option known[] = {
        { "asm", no_argument, NULL, 'S' },
        { "ir", no_argument, NULL, 'i' },
        { "output", required_argument, NULL, 'o' },
        { "profile", required_argument, NULL, 'p' },
        { "time", no_argument, NULL, 't' },
        { "stats", no_argument, NULL, 's' },
        { "jobs", required_argument, NULL, 'j' },
        { "compare", no_argument, NULL, 'c' },
        { "help", no_argument, NULL, 'h' },
        { "version", no_argument, NULL, 'v' },
        { 0 },
    };
    cpu_set_t cores;
    struct options options = { .profile = -1,
                               .jobs = sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores) };
    enum mode mode = MODE_COMPILE;

    for (int option; (option = getopt_long(argc, argv, "So:j:h", known, NULL)) != -1;) {
        char *end;
        switch (option) {
        case 'S': options.prints_assembly = true; break;
        case 'i': options.prints_ir = true; break;
        case 'o': options.output = optarg; break;
        case 't': options.prints_time = true; break;
        case 's': mode = MODE_STATS; break;
        case 'c': mode = MODE_COMPARE; break;
        case 'p':
            if ((options.profile = profile_of_name(optarg)) < 0)
                return refuse("--profile takes core, compatibility or es, not ", optarg);
            break;
        case 'j':
            options.jobs = CLAMP(strtol(optarg, &end, 10), 0, CPU_SETSIZE);
            if (*end || !options.jobs)
                return refuse("--jobs takes a number from 1, not ", optarg);
            break;
        case 'h': fputs(usage, stdout); return STATUS_OK;
        case 'v': puts("ivyc " IVY_VERSION); return STATUS_OK;
        default: fputs("Try 'ivyc --help'.\n", stderr); return STATUS_USAGE;
        }
    }
    return run(mode, argv + optind, argc - optind, &options);
}
