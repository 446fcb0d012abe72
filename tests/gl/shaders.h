/* Small GLSL ES 1.00 shaders that several tests draw with. Desktop contexts take them too. */
#pragma once

#define PLAIN_VERTEX "#version 100\nattribute vec4 position; void main() { gl_Position = position; }"
#define TINT_FRAGMENT "#version 100\nuniform mediump vec4 tint; void main() { gl_FragColor = tint; }"

#define COLOR_VERTEX                                                            \
    "#version 100\nattribute vec4 position, color; varying mediump vec4 shade;" \
    "void main() { gl_Position = position; shade = color; }"
#define COLOR_FRAGMENT "#version 100\nvarying mediump vec4 shade; void main() { gl_FragColor = shade; }"
