/* What the driver's tests share: a context on the model, and short ways to make things and look at them. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "ivy/pipe.h"
#include "util/format.h"

#include <cmocka.h>

extern struct ivy_screen *screen;
extern struct ivy_context *context;

/* How often the driver has reported waiting for the GPU, and compiling again. */
extern unsigned stalls, recompiles;

/* Each test gets a new context, must leave it without errors, and has whatever it gave to keep() released. */
#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_set_up, rig_tear_down)
int rig_set_up(void **state);
int rig_tear_down(void **state);
void *keep(void *object);

struct ivy_resource *make_texture(enum ivy_format, uint32_t width, uint32_t height, uint32_t samples);
struct ivy_resource *make_buffer(const void *data, uint32_t size);

/* Binds a framebuffer of the first resource's size, with its viewport. Either may be NULL. */
void bind_targets(struct ivy_resource *color, struct ivy_resource *depth_stencil);

/* Of GLSL 3.30 sources without their #version. With no vertex shader, attribute 0 is the position. */
struct ivy_pipeline *make_pipeline(const char *vertex, const char *fragment, const struct ivy_link_options *);
void use_program(const char *vertex, const char *fragment, const struct ivy_link_options *);

/* A fragment shader that shows the start of uniform block 0, which the GPU itself must read. */
#define PULLS_ITS_BLOCK \
    "uniform B { vec4 value[2]; }; out vec4 c; void main() { c = value[int(gl_FragCoord.x < 0.0)]; }"

/* Draws from (x0, y0) to (x1, y1) in normalized device coordinates, and over everything. */
void draw_quad(float x0, float y0, float x1, float y1, float z);
void draw_everywhere(void);

void clear_color(float red, float green, float blue, float alpha);
void blit_whole(struct ivy_resource *to, struct ivy_resource *from, uint32_t aspects);

/* A box in the resource's format, tightly packed. */
void read_box(struct ivy_resource *, uint32_t level, struct ivy_box, void *out);
void write_box(struct ivy_resource *, uint32_t level, struct ivy_box, const void *data);

void check_pixel(struct ivy_resource *, int x, int y, const float expected[4], const char *file, int line);
#define assert_pixel(resource, x, y, ...) \
    check_pixel(resource, x, y, (const float[4]){ __VA_ARGS__ }, __FILE__, __LINE__)

/* Bytes that depend only on the seed. */
void fill_with_noise(void *data, size_t size, unsigned seed);
