hw_sources += files('isa_compact.c', 'isa_encode.c')
hw_sources += files('device.c', 'layout.c', 'packets.c', 'surface_format.c', 'tiling.c')
