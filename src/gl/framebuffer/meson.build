gl_sources += files('blit.c', 'clear.c', 'drawable.c', 'frame.c', 'framebuffer.c', 'query.c', 'read.c',
                    'renderbuffer.c', 'selection.c')
