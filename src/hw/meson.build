hw_sources += files()
hw_sources += files('isa_compact.c', 'isa_encode.c')
