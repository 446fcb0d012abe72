tool_table += {'ivy-run': {'sources': files(), 'dependencies': [hw_dep, libdrm, pciaccess]}}
