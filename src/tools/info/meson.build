tool_table += {'ivy-info': {'sources': files(), 'dependencies': [driver_dep, pciaccess]}}
