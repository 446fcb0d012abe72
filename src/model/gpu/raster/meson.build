model_sources += files(
  'attributes.c',
  'fragment.c',
  'scan.c',
  'setup.c',
)
