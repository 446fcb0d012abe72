hw_sources += files('isa_check.c', 'isa_compact.c', 'isa_encode.c', 'isa_form.c',
                    'isa_print.c', 'isa_region.c', 'isa_rules.c')
hw_sources += files('device.c', 'layout.c', 'packets.c', 'surface_format.c', 'tiling.c')
