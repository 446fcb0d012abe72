winsys_sources += files('batch.c', 'buffer.c', 'device.c', 'sync.c')
