eu_sources += files('codec.c', 'fetch.c', 'filter.c', 'image.c', 'level.c', 'resources.c', 'surface.c')
