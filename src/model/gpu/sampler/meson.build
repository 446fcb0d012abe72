eu_sources += files('fetch.c', 'filter.c', 'image.c', 'level.c', 'resources.c', 'surface.c')
