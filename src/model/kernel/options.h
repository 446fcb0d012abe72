/* The model's options: the words of IVY_MODEL, which ivy-run composes and checks. */
#pragma once

#include <stdio.h>

#include "util/macros.h"

enum pci_case { PCI_CASE_IVB, PCI_CASE_NONE, PCI_CASE_HASWELL, PCI_CASE_UNBOUND, PCI_CASE_DENIED };
enum defect { DEFECT_NONE, DEFECT_HIZ, DEFECT_SIMD16 };
enum injected_error { INJECT_ENOMEM, INJECT_ENOSPC, INJECT_EIO, INJECT_EINVAL };

/* X(field, word, default, the values by name or NULL for a number, meaning) */
#define MODEL_OPTIONS(X)                                                                                             \
    X(gt2, "gt", 1, "1|2", "The chip: HD Graphics 2500 or 4000")                                                     \
    X(swizzle, "swizzle", 0, "off|on", "Bit-6 swizzling of tiled surfaces")                                          \
    X(strict, "strict", 0, "off|on", "A report ends the process")                                                    \
    X(quiet, "quiet", 0, "off|on", "Count reports without printing them")                                            \
    X(whitelist, "whitelist", 1, "off|on", "Report a batch that the command parser would run without privilege")     \
    X(execute, "execute", 1, "off|on", "Run batches; off checks and drops them, to time a driver alone")             \
    X(defer, "defer", 0, "off|on", "Run a batch only when something waits for it, to expose missing waits")          \
    X(workers, "workers", 0, NULL, "Host threads for large draws; 0 is one for each core")                           \
    X(simd, "simd", 2, "8|16|32", "The widest fragment dispatch that the rasterizer prefers")                        \
    X(watchdog, "watchdog", 20000000, NULL, "Instructions after which one EU thread hangs the GPU")                  \
    X(trace_x, "trace-x", UINT32_MAX, NULL, "With trace-y: print the instructions that shade this pixel")            \
    X(trace_y, "trace-y", UINT32_MAX, NULL, "The traced pixel's row, counted from the surface's first")              \
    X(trace_vertex, "trace-vertex", UINT32_MAX, NULL, "Print the instructions that shade this vertex id")            \
    X(pci, "pci", PCI_CASE_IVB, "ivb|none|haswell|unbound|denied", "What the PCI bus and /dev/dri offer")            \
    X(interrupt, "interrupt", 0, NULL, "Every Nth ioctl fails with EINTR or EAGAIN, in turn; N is 2 or more")        \
    X(fail, "fail", 0, NULL, "The Nth ioctl fails, and the model says so")                                           \
    X(fail_count, "fail-count", 1, NULL, "How many ioctls in a row fail")                                            \
    X(fail_error, "fail-error", INJECT_ENOMEM, "ENOMEM|ENOSPC|EIO|EINVAL", "The error that they give")               \
    X(memory, "memory", 8192, NULL, "Megabytes of buffers beyond which creating one gives ENOMEM")                   \
    X(aperture, "aperture", 2048, NULL, "Megabytes that a batch's buffers may take before it gives ENOSPC")          \
    X(purge, "purge", 0, "off|on", "Drop the pages of every buffer marked as not needed")                            \
    X(scanout, "scanout", 0, "off|on", "Every shared buffer is on the display, which does not see the CPU's caches") \
    X(bounds, "bounds", 1, "off|on",                                                                                 \
      "Typed and untyped messages stay inside their surfaces; if off, others are reported")                          \
    X(defect, "defect", DEFECT_NONE, "none|hiz|simd16",                                                              \
      "A faulty chip: HiZ hangs it, or it draws nothing given both SIMD widths")                                     \
    X(hang, "hang", 0, NULL, "The Nth batch hangs the GPU")                                                          \
    X(wedge, "wedge", 0, "off|on", "A hung GPU cannot be reset, so every later batch gives EIO")

struct model_options {
#define X(field, word, initial, names, meaning) uint32_t field;
    MODEL_OPTIONS(X)
#undef X
};

/* Reads "word=value,word,...". Returns NULL, or the first word it cannot use, which a comma may end. */
const char *model_options_parse(struct model_options *options, const char *text);
void model_options_print_help(FILE *out);
