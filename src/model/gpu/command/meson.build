model_sources += files(
  'blitter.c',
  'forms.c',
  'compute.c',
  'rules_compute.c',
  'registers.c',
  'rules_cache.c',
  'rules_sequence.c',
  'rules_state.c',
  'state.c',
  'streamer.c',
)
