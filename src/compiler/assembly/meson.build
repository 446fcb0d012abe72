compiler_sources += files('bindings.c', 'build.c', 'operands.c', 'operations.c', 'parse.c', 'scanner.c')
