gl_sources += files()

subdir('texture')
subdir('framebuffer')
subdir('pixel')
subdir('legacy')
