gl_xml = '/usr/share/khronos-api/gl.xml'
gl_registry = files('generate/registry.py')
gl_python = [python, '-B']

gl_api = custom_target('gl-api',
  input: 'generate/api.py', output: ['api.h', 'enum_names.c'], depend_files: gl_registry,
  command: [gl_python, '@INPUT@', gl_xml, '@OUTPUT@'])

gl_sources += gl_api[0]

subdir('texture')
subdir('framebuffer')
subdir('pixel')
subdir('legacy')
