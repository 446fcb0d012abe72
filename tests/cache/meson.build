test('cache store', executable('store_test', 'store_test.c', dependencies: [cache_dep, cmocka]), suite: 'unit', timeout: 120)
test('cache contents', executable('contents_test', 'contents_test.c', dependencies: [cache_dep, glsl_support]),
     suite: 'unit')
test('cache under GL', python, args: [files('programs_test.py'), meson.project_build_root()], depends: product,
     suite: 'gl')
