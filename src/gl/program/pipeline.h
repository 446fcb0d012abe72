/* Program pipeline objects, and the choice of what a context draws with. */
#pragma once

#include "gl/program/program.h"

struct gl_pipeline {
    struct gl_object object;
    struct gl_program *programs[IVY_STAGES], *active;
    /* Their last successful links. */
    struct gl_executable *executables[IVY_STAGES], *active_executable;
    struct text log;
    bool validated;
};

/* Sets ctx->executable and its kin, after a change of the current program, of the bound pipeline or of their links. */
void gl_select_programs(struct gl_context *ctx);
void gl_follow_link(struct gl_context *ctx, const struct gl_program *program);
void gl_programs_finish(struct gl_context *ctx);

/* The program whose outputs transform feedback would capture, and the link of it that is in use; or NULL. */
struct gl_program *gl_last_vertex_program(const struct gl_context *ctx, const struct ivy_program **linked);

/* combination.c: what a pipeline draws with, as a new reference. NULL if that is nothing, or after raising an error. */
struct gl_executable *gl_combine(struct gl_context *ctx, const struct gl_pipeline *pipeline);
void gl_combinations_finish(struct gl_context *ctx);
