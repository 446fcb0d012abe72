compiler_sources += files(
  'builtins.c',
  'effects.c',
  'expressions.c',
  'extended.c',
  'flow.c',
  'images.c',
  'module.c',
  'operations.c',
  'pointers.c',
  'types.c',
  'variables.c',
  'words.c',
)
