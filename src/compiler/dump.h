/* IVY_DUMP_DIR: saves a program's sources as a .shader_test that ivyc and piglit's shader_runner read. */
#pragma once

#include "compiler/program.h"

extern const char *const profile_names[IVY_PROFILE_ES + 1];

/* The file is named by the program's key. A failure is reported on standard error, and changes nothing else. */
void dump_program(const struct ivy_program *program, struct ivy_shader *const *shaders, size_t count,
                  const struct ivy_link_options *options);
