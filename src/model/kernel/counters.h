/* The JSON file in which all processes under one `ivy-run --counters` sum what the GPU did. */
#pragma once

#include "model/gpu/gpu.h"

/* Adds to the file's totals, which are zero if it is empty. False, with errno, if it cannot be written. */
bool counters_accumulate(const char *path, const struct gpu_counters *counters);
