# ivy-run shares these two with the model.
model_option_sources = files('counters.c', 'options.c')
model_parser_sources = files('parser.c')

model_sources += model_option_sources + model_parser_sources + files(
  'buffer.c',
  'client.c',
  'context.c',
  'epoll.c', 'execbuffer.c',
  'fence.c',
  'files.c',
  'forms.c',
  'ioctl.c',
  'libc.c',
  'mapping.c',
  'prime.c',
  'request.c',
)
