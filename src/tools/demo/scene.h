/* The demo's scene, in OpenGL ES 2.0. */
#pragma once

#include <stdbool.h>

/* Draws into the current framebuffer. On failure, says why on standard error. */
bool scene_draw(int width, int height);
