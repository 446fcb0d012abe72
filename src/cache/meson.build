cache_sources += files('cache.c', 'entry.c', 'folder.c')
