tool_table += {'ivy-demo': {'sources': files(), 'dependencies': [epoxy, libpng, libm]}}
