gl_sources += files(
  'array_element.c',
  'attrib_stack.c',
  'cpu_capture.c',
  'cpu_shader.c',
  'cpu_vertex.c',
  'evaluator.c',
  'evaluator_map.c',
  'feedback.c',
  'immediate.c',
  'legacy.c',
  'lighting.c',
  'list.c',
  'list_data.c',
  'list_geometry.c',
  'mat4.c',
  'matrix.c',
  'multimode.c',
  'old_arrays.c',
  'parameters.c',
  'raster_position.c',
  'render_mode.c',
  'rows.c',
    'selectors.c',
  'texture_unit.c',
  'vertex_store.c',
  'es1/draw_texture.c',
  'es1/fixed_point.c',
  'assembly/ati_shader.c',
  'assembly/ati_translate.c',
  'assembly/parameters.c',
  'assembly/program.c',
  'assembly/query.c',
  'assembly/slots.c',
  'fixed/fragment_shader.c',
  'fixed/pixel_shader.c',
  'fixed/uniforms.c',
  'fixed/variants.c',
  'fixed/vertex_shader.c',
  'pixels/accum.c',
  'pixels/commands.c',
  'pixels/image.c',
  'pixels/pass.c',
)

gl_recorders = custom_target('gl-recorders',
  input: '../generate/lists.py', output: ['recorders.h', 'recorders.c'],
  depend_files: [gl_registry, files('../generate/entries.py')],
  command: [gl_python, '@INPUT@', gl_xml, '@OUTPUT@'])

gl_legacy_variants = custom_target('gl-legacy-variants',
  input: '../generate/legacy_variants.py', output: 'variants.c', depend_files: gl_registry,
  command: [gl_python, '@INPUT@', gl_xml, '@OUTPUT@'])

gl_fixed_point = custom_target('gl-fixed-point',
  input: '../generate/fixed_point.py', output: 'fixed_point.c', depend_files: gl_registry,
  command: [gl_python, '@INPUT@', gl_xml, '@OUTPUT@'])

gl_sources += [gl_recorders, gl_legacy_variants, gl_fixed_point]

gl_sources += custom_target('gl-selector-calls',
  input: '../generate/selector_calls.py', output: 'selector_calls.c', depend_files: gl_registry,
  command: [gl_python, '@INPUT@', gl_xml, '@OUTPUT@'])
