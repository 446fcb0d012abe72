/* A linked program as bytes: each structure without its pointers, followed by what they point at. */
#include "compiler/program_blob.h"

#include <stdlib.h>

#include "compiler/ir/ir.h"

/* The reference count and the arena lie before CONTENTS. */
enum { TABLES = RESOURCE_KINDS + 4, CONTENTS = offsetof(struct ivy_program, ok) };

/* An array that the program points at. The structures of a named one begin with their name. */
struct table {
    void **items;
    size_t count, item_size;
    bool named;
};

static_assert(!offsetof(struct program_resource, name), "the name comes first");

static void
list_tables(struct ivy_program *program, struct table tables[TABLES])
{
#define TABLE(member, count, named)                                               \
    {                                                                             \
        (void **)&program->member, program->count, sizeof *program->member, named \
    }
    for (unsigned kind = 0; kind < RESOURCE_KINDS; kind++)
        *tables++ = (struct table)TABLE(resources[kind].items, resources[kind].count, true);
    *tables++ = (struct table)TABLE(given_locations, given_location_count, false);
    *tables++ = (struct table)TABLE(compatible_subroutines, compatible_subroutine_count, false);
    *tables++ = (struct table)TABLE(capture.outputs, capture.output_count, false);
    *tables = (struct table)TABLE(uniform_defaults, uniform_words, false);
#undef TABLE
}

static void
write_string(struct text *out, const char *string)
{
    text_append(out, string, strlen(string) + 1);
}

static void
write_table(struct text *out, const struct table *table, const char *items)
{
    if (!table->named && table->count)
        text_append(out, items, table->count * table->item_size);
    for (size_t i = 0; table->named && i < table->count; i++, items += table->item_size) {
        write_string(out, *(const char *const *)items);
        text_append(out, items + sizeof(char *), table->item_size - sizeof(char *));
    }
}

void
program_serialize(const struct ivy_program *program, struct text *out)
{
    struct ivy_program head;
    struct table tables[TABLES];
    void *items[TABLES];

    memset(&head, 0, sizeof head);
    memcpy((char *)&head + CONTENTS, (const char *)program + CONTENTS, sizeof head - CONTENTS);
    head.log = NULL;
    list_tables(&head, tables);
    for (unsigned i = 0; i < TABLES; i++) {
        items[i] = *tables[i].items;
        *tables[i].items = NULL;
    }
    for (unsigned i = 0; i < IVY_STAGES; i++) {
        head.stages[i].ir = NULL;
        head.stages[i].source = NULL;
    }

    text_append(out, &head, sizeof head);
    write_string(out, ivy_program_log(program));
    for (unsigned i = 0; i < TABLES; i++)
        write_table(out, &tables[i], items[i]);
    for (unsigned i = 0; i < IVY_STAGES; i++) {
        text_append(out, &(char){ program->stages[i].ir != NULL }, 1);
        if (program->stages[i].ir)
            ir_serialize(program->stages[i].ir, out);
    }
}

struct reader {
    const uint8_t *next, *end;
    jmp_buf on_failure;
};

static const void *
take(struct reader *reader, size_t size)
{
    if (size > (size_t)(reader->end - reader->next))
        longjmp(reader->on_failure, 1);
    reader->next += size;
    return reader->next - size;
}

static const char *
read_string(struct reader *reader, struct arena *arena)
{
    size_t size = strnlen((const char *)reader->next, reader->end - reader->next) + 1;
    return arena_copy(arena, take(reader, size), size);
}

static void *
read_table(struct reader *reader, struct arena *arena, const struct table *table)
{
    size_t size = table->count * table->item_size, rest = table->item_size - sizeof(char *);

    if (!table->named)
        return arena_copy(arena, take(reader, size), size);
    if (table->count > (size_t)(reader->end - reader->next))
        longjmp(reader->on_failure, 1);

    char *items = arena_alloc(arena, size);
    for (char *item = items; item < items + size; item += table->item_size) {
        *(const char **)item = read_string(reader, arena);
        memcpy(item + sizeof(char *), take(reader, rest), rest);
    }
    return items;
}

static bool
read_program(struct reader *reader, struct ivy_program *program)
{
    struct table tables[TABLES];

    program->arena.on_failure = &reader->on_failure;
    if (setjmp(reader->on_failure))
        return false;
    memcpy((char *)program + CONTENTS, (const char *)take(reader, sizeof *program) + CONTENTS,
           sizeof *program - CONTENTS);
    program->log = read_string(reader, &program->arena);
    list_tables(program, tables);
    for (unsigned i = 0; i < TABLES; i++)
        *tables[i].items = read_table(reader, &program->arena, &tables[i]);
    for (unsigned i = 0; i < IVY_STAGES; i++) {
        bool present = *(const char *)take(reader, 1);
        program->stages[i].ir = present ? ir_deserialize(&program->arena, &reader->next, reader->end) : NULL;
        if (present && !program->stages[i].ir)
            return false;
    }
    program->arena.on_failure = NULL;
    return true;
}

struct ivy_program *
program_deserialize(const uint8_t **data, const uint8_t *end)
{
    struct reader reader = { *data, end };
    struct ivy_program *program = calloc(1, sizeof *program);

    if (!program)
        return NULL;
    program->references = 1;
    if (!read_program(&reader, program)) {
        ivy_program_release(program);
        return NULL;
    }
    *data = reader.next;
    return program;
}
