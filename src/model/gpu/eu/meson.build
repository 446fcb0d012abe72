eu_sources += files('by_lane.c', 'cycles.c', 'data_port.c', 'kernel.c', 'math.c', 'plan.c',
  'render_message.c', 'run.c', 'sampler_message.c', 'send.c', 'trace.c')
