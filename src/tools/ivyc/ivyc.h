/* The parts of ivyc, the compiler as a command. */
#pragma once

#include <stdio.h>

#include "compiler/gen7/kernel.h"

enum { STATUS_OK, STATUS_REFUSED, STATUS_USAGE };

struct options {
    int profile; /* enum ivy_profile, or -1 to take it from the file */
    bool prints_ir, prints_assembly, prints_time;
    unsigned jobs;
    const char *output;
};

/* One program, from one .shader_test or IR file, or from a file for each shader. */
struct job {
    char *const *paths;
    unsigned path_count;
    struct gen7_kernel *kernels[IVY_STAGES];
    struct text listing;  /* what the options ask for */
    struct text messages; /* errors and warnings */
};

/* job.c */
bool is_stage_file(const char *path);
bool is_program_file(const char *path);
bool read_file(const char *path, struct text *contents, struct text *messages);
/* Gives an exit status. */
int job_run(struct job *job, const struct options *options);
void job_free(struct job *job);

/* survey.c and compare.c. Each gives an exit status. The list of paths ends in NULL. */
int survey(char *const *paths, const struct options *options, FILE *csv);
int compare(const char *old_path, const char *new_path);

#define CSV_HEADER "kernel,instructions,loops,cycles,spills,fills,sends,program\n"
