/* Lets isa_witnesses.py reach the instruction set's code.
 *
 * Reads kernels as lines of hexadecimal. For each instruction it prints, between tabs: the full-size bytes, the same
 * decoded and encoded again, the compact form or "-", and the disassembly. The checker's faults follow, then "end".
 * With --forms it prints only each instruction's form, for forms.py.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "hw/isa.h"
#include "util/text.h"

static void
print_word(uint64_t word)
{
    printf("%016" PRIx64, __builtin_bswap64(word));
}

static void
print_bits(struct isa_bits bits)
{
    print_word(bits.low);
    print_word(bits.high);
    putchar('\t');
}

static void
list_instruction(struct isa_bits bits)
{
    struct isa_inst inst;
    struct text text = {};
    uint64_t compact;

    print_bits(bits);
    print_bits(isa_decode(bits, &inst) ? isa_encode(&inst) : (struct isa_bits){});
    if (isa_compact(bits, &compact))
        print_word(compact);
    else
        putchar('-');
    isa_print(&text, &inst);
    printf("\t%s\n", text_string(&text));
    text_free(&text);
}

static void
print_fault(void *context, uint32_t offset, const char *rule, const char *message)
{
    printf("fault %s: %s\n", rule, message);
}

static void
list_form(struct isa_bits bits)
{
    struct isa_inst inst;
    struct text text = {};

    isa_decode(bits, &inst);
    isa_print_form(&text, &inst);
    puts(text_string(&text));
    text_free(&text);
}

int
main(int argc, char **argv)
{
    bool forms = argc > 1 && !strcmp(argv[1], "--forms");
    char *line = NULL;
    size_t capacity = 0;

    for (ssize_t length; (length = getline(&line, &capacity, stdin)) > 0;) {
        size_t size = length / 2;
        struct isa_bits bits;

        for (size_t i = 0; i < size; i++)
            line[i] = (char)strtoul((char[]){ line[2 * i], line[2 * i + 1], 0 }, NULL, 16);
        for (size_t offset = 0, step; (step = isa_fetch(line + offset, size - offset, &bits)); offset += step)
            (forms ? list_form : list_instruction)(bits);
        if (forms)
            continue;
        isa_check(line, size, print_fault, NULL);
        puts("end");
    }
    free(line);
    return 0;
}
