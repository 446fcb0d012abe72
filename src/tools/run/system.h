/* What ivy-run needs to know about the machine. */
#pragma once

#include "util/macros.h"

/* Whether there is an Ivy Bridge whose render node this user may open. */
bool system_has_ivy_bridge(void);

/* Whether Mesa is installed, and old enough to load a driver that it did not build. */
bool system_loads_outside_drivers(void);

/* The folder with the model, dri/ and the EGL vendor file: the build folder, or the installed one. NULL if neither. */
char *system_private_folder(void);

/* The same for 32-bit programs: i386/ in a build folder, or beside the installed one. NULL if neither. */
char *system_32_bit_folder(const char *private_folder);
