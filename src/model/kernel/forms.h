/* The file of `ivy-run --forms`: each form that any process has given the model, on a line of its own. */
#pragma once

/* Adds the form to the file that IVY_MODEL_FORMS names, unless it is there. Any thread may call it. */
void forms_record(const char *form);
