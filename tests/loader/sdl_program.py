"""An SDL program: SDL's own OpenGL renderer draws a red, a green and a blue bar, whatever the window's size."""
from ctypes import CDLL, byref, c_int, c_void_p, create_string_buffer

INIT_VIDEO, WINDOW_OPENGL, WINDOW_RESIZABLE, RENDERER_ACCELERATED, RENDERER_VSYNC = 0x20, 0x2, 0x20, 0x2, 0x4

sdl = CDLL("libSDL2-2.0.so.0")
sdl.SDL_CreateWindow.restype = sdl.SDL_CreateRenderer.restype = c_void_p
assert sdl.SDL_Init(INIT_VIDEO) == 0
sdl.SDL_SetHint(b"SDL_RENDER_DRIVER", b"opengl")
window = c_void_p(sdl.SDL_CreateWindow(b"bars", 0, 0, 200, 200, WINDOW_OPENGL | WINDOW_RESIZABLE))
renderer = c_void_p(sdl.SDL_CreateRenderer(window, -1, RENDERER_ACCELERATED | RENDERER_VSYNC))
assert renderer
event, width, height = create_string_buffer(56), c_int(), c_int()
while True:
    while sdl.SDL_PollEvent(event):
        pass
    sdl.SDL_GetRendererOutputSize(renderer, byref(width), byref(height))
    sdl.SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255)
    sdl.SDL_RenderClear(renderer)
    for i in range(3):
        sdl.SDL_SetRenderDrawColor(renderer, *(255 * (channel == i) for channel in range(3)), 255)
        bar = (c_int * 4)(i * width.value // 3, 0, width.value // 4, (i + 1) * height.value // 4)
        sdl.SDL_RenderFillRect(renderer, bar)
    sdl.SDL_RenderPresent(renderer)
    sdl.SDL_Delay(50)
