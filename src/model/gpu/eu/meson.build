eu_sources += files('by_lane.c', 'cycles.c', 'data_port.c', 'doubles.c', 'group.c', 'kernel.c', 'math.c', 'plan.c',
  'port_words.c', 'typed_message.c', 'untyped_message.c',
  'render_message.c', 'run.c', 'sampler_message.c', 'send.c', 'trace.c', 'urb_message.c')
