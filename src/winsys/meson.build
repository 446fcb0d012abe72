winsys_sources += files('batch.c', 'buffer.c', 'device.c', 'dmabuf.c', 'sync.c')
