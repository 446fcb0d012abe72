tool_table += {'ivyc': {'sources': files(), 'dependencies': [compiler_dep, threads]}}
