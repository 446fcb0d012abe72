tool_table += {'ivyc': {'sources': files(), 'dependencies': [driver_dep]}}
