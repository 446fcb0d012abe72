tool_table += {'ivyc': {
  'sources': files('compare.c', 'job.c', 'main.c', 'source.c', 'survey.c'),
  'dependencies': [driver_dep, threads]}}
