# Each folder has a release's headers and example, which are never edited. Its program must run on today's library,
# and its source must still build with today's headers.
foreach headers, folder : {'its own': include_directories('ccfecac'), 'today\'s': includes}
  program = executable('triangle-ccfecac-' + headers.underscorify(), 'ccfecac/triangle.c', include_directories: folder,
                       link_with: libivy)
  test('the example of ccfecac with ' + headers + ' headers', python, depends: model, suite: 'gl',
       args: [files('triangle_test.py'), ivy_run] + on_model + [program])
endforeach
