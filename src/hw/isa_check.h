/* Shared by the two halves of the checker: rules for one instruction, and rules that span several. */
#pragma once

#include "hw/isa.h"

struct isa_checker {
    isa_report_fn *report;
    void *context;
    unsigned faults;
    uint32_t offset;
    const struct isa_inst *inst;
};

/* Reports the current instruction unless `holds`. */
void isa_require(struct isa_checker *checker, bool holds, const char *rule, const char *message);
void isa_check_instruction(struct isa_checker *checker);
