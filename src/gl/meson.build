gl_xml = get_option('gl-registry')
if not import('fs').is_file(gl_xml)
  error(gl_xml + ' is missing. It is the Khronos OpenGL registry; -Dgl-registry=FILE names another copy.')
endif
gl_registry = files('generate/registry.py')
gl_python = [python, '-B']

gl_api = custom_target('gl-api',
  input: 'generate/api.py', output: ['api.h', 'enum_names.c'], depend_files: gl_registry,
  command: [gl_python, '@INPUT@', gl_xml, '@OUTPUT@'])

gl_variants = custom_target('gl-variants',
  input: 'generate/variants.py', output: 'attribute_variants.c', depend_files: gl_registry,
  command: [gl_python, '@INPUT@', gl_xml, '@OUTPUT@'])

gl_object_calls = custom_target('gl-object-calls',
  input: ['generate/object_calls.py', 'binding/object_calls.txt'], output: ['object_calls.h', 'object_calls.c'],
  depend_files: gl_registry, command: [gl_python, '@INPUT0@', gl_xml, '@INPUT1@', '@OUTPUT@'])

gl_sources += [gl_api, gl_variants, gl_object_calls]
gl_sources += files(
  'context.c',
  'dispatch.c',
  'extensions.c',
  'object.c',
  'strings.c',
  'binding/buffer.c',
  'binding/label.c',
  'binding/texture.c',
  'buffer/buffer.c',
  'buffer/data.c',
  'buffer/map.c',
  'debug/error.c',
  'debug/output.c',
  'draw/dispatch.c',
  'draw/draw.c',
  'draw/feedback.c',
  'draw/indirect.c',
  'draw/feedback_buffers.c',
  'draw/state_cache.c',
  'draw/update.c',
  'draw/update_raster.c',
  'draw/update_textures.c',
  'draw/update_vertices.c',
  'draw/upload.c',
  'get/binding_rows.c',
  'get/get.c',
  'get/limit_rows.c',
  'get/memory_rows.c',
  'get/rows.c',
  'program/binary.c',
  'program/combination.c',
  'program/executable.c',
  'program/handles.c',
  'program/link.c',
  'program/pipeline.c',
  'program/named_string.c',
  'program/program.c',
  'program/reflect.c',
  'program/relink.c',
  'program/resource.c',
  'program/shader.c',
  'program/source.c',
  'program/spirv.c',
  'program/subroutine.c',
  'program/uniform.c',
  'program/workers.c',
  'query/query.c',
  'query/result.c',
  'query/sync.c',
  'state/defaults.c',
  'state/fragment.c',
  'state/patch.c',
  'state/raster.c',
  'state/viewport.c',
  'state/stencil.c',
  'state/value.c',
  'vertex/attrib.c',
  'vertex/buffers.c',
  'vertex/pointer.c',
  'vertex/vertex_array.c',
)

subdir('texture')
subdir('framebuffer')
subdir('pixel')
subdir('legacy')

# The entry points are found by reading every source, so this comes last.
gl_sources += custom_target('gl-entries',
  input: gl_sources, output: 'entries.c', depend_files: [gl_registry, files('../util/versions.h')],
  command: [gl_python, files('generate/entries.py'), gl_xml, files('extensions.c'), '@OUTPUT@', '@INPUT@'])
