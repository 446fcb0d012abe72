/* Finding the GPU on the PCI bus. */
#pragma once

#include "util/macros.h"

/* Prints what is there. True if ivy can use it. */
bool describe_chip(void);
