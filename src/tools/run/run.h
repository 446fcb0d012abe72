/* What the parts of ivy-run share. Strings are never freed, since the process soon becomes another. */
#pragma once

#include "util/macros.h"

/* As env(1) has them, so that they stand apart from the command's own. */
enum { EXIT_REFUSED = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

_Noreturn void fail(int status, const char *format, ...) PRINTF_LIKE(2, 3);
const char *join(const char *first, const char *separator, const char *second);
bool is(const char *value, const char *word);

/* Gives the path. */
const char *require_file(const char *folder, const char *name, const char *remedy);

/* To the end of a variable's list of paths, unless it is there. */
void add_to_list(const char *variable, const char *item);

/* --- driver.c --- */

/* Sets the variables by which the system's loaders find a driver. */
void choose_driver(const char *driver, const char *loader, const char *folder);

/* The folder's `suffix`, and the same for 32-bit programs if ivy is there for them, as a list of paths. */
const char *in_both_widths(const char *folder, const char *suffix);

/* Where libgbm finds ivy's back end, and after it Mesa's. */
const char *gbm_backends_path(const char *folder);

/* --- desktop.c --- */

void opt_in(const char *folder);
void opt_out(void);
