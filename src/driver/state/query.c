/* Queries. The GPU stores counters at the start and at the end; it cannot subtract, so the CPU does.
 *
 * The queries of a batch share a page, so they are ready together. Results are taken out of the pages as these fall
 * idle, so memory goes by the work in flight, and not by the number of queries.
 */
#include "driver/emit/emit.h"

enum { STREAMS = 4 };

struct snapshots {
    uint64_t begin, end;
};

struct ivy_query {
    struct object object;
    enum ivy_query_type type;
    uint32_t stream;
    struct bo *page; /* NULL while `result` is the answer */
    uint32_t offset; /* of its snapshots, one pair for each counter */
    bool active, listed, has_run;
    TAILQ_ENTRY(ivy_query) link;
    uint64_t result;
    uint64_t repeated_vertices; /* the context's count at the start, and from the end on its increase */

    /* The stand-ins of emit_full_buffers() overflow too. So a query for overflows has no snapshots of its own, but a
     * query for each stretch in which something was captured, the latest first. */
    SLIST_HEAD(, ivy_query) stretches;
    SLIST_ENTRY(ivy_query) earlier;
    bool is_stretch;
};

/* 0 for the types whose value a PIPE_CONTROL writes. */
static const uint32_t registers[] = {
    [IVY_QUERY_PRIMITIVES_GENERATED] = HW_REG_CLIPPER_INVOCATIONS,
    [IVY_QUERY_PRIMITIVES_WRITTEN] = HW_REG_SO_PRIMITIVES_WRITTEN,
    [IVY_QUERY_STREAM_OVERFLOW] = HW_REG_SO_PRIMITIVES_WRITTEN,
    [IVY_QUERY_ANY_STREAM_OVERFLOW] = HW_REG_SO_PRIMITIVES_WRITTEN,
    [IVY_QUERY_VERTICES_SUBMITTED] = HW_REG_IA_VERTICES,
    [IVY_QUERY_PRIMITIVES_SUBMITTED] = HW_REG_IA_PRIMITIVES,
    [IVY_QUERY_VERTEX_INVOCATIONS] = HW_REG_VS_INVOCATIONS,
    [IVY_QUERY_TESS_CONTROL_PATCHES] = HW_REG_HS_INVOCATIONS,
    [IVY_QUERY_TESS_EVALUATION_INVOCATIONS] = HW_REG_DS_INVOCATIONS,
    [IVY_QUERY_GEOMETRY_INVOCATIONS] = HW_REG_GS_INVOCATIONS,
    [IVY_QUERY_GEOMETRY_PRIMITIVES] = HW_REG_GS_PRIMITIVES,
    [IVY_QUERY_CLIPPER_INPUTS] = HW_REG_CLIPPER_INVOCATIONS,
    [IVY_QUERY_CLIPPER_OUTPUTS] = HW_REG_CLIPPER_PRIMITIVES,
    [IVY_QUERY_FRAGMENT_INVOCATIONS] = HW_REG_PS_INVOCATIONS,
    [IVY_QUERY_COMPUTE_INVOCATIONS] = HW_REG_CS_INVOCATIONS,
};

/* An overflow shows as a difference between two counters of a stream: primitives written, and those that needed room.
 */
static unsigned
counter_count(const struct ivy_query *query)
{
    return query->type == IVY_QUERY_ANY_STREAM_OVERFLOW ? 2 * STREAMS
           : query->type == IVY_QUERY_STREAM_OVERFLOW   ? 2
                                                        : 1;
}

static uint32_t
counter_register(const struct ivy_query *query, unsigned counter)
{
    /* Only stream 0 reaches the clipper. */
    bool needed = counter % 2 || (query->type == IVY_QUERY_PRIMITIVES_GENERATED && query->stream);

    return (needed ? HW_REG_SO_STORAGE_NEEDED : registers[query->type]) + 8 * (query->stream + counter / 2);
}

static bool
counts_fetches(const struct ivy_query *query)
{
    return query->type == IVY_QUERY_VERTICES_SUBMITTED || query->type == IVY_QUERY_PRIMITIVES_SUBMITTED;
}

static bool
has_stretches(const struct ivy_query *query)
{
    return counter_count(query) > 1 && !query->is_stretch;
}

static void
drop_stretch(struct ivy_query *query)
{
    struct ivy_query *stretch = SLIST_FIRST(&query->stretches);

    query->result |= stretch->result;
    SLIST_REMOVE_HEAD(&query->stretches, earlier);
    ivy_release(stretch);
}

static void
drop_stretches(struct ivy_query *query)
{
    while (!SLIST_EMPTY(&query->stretches))
        drop_stretch(query);
}

static void
finish_query(void *object)
{
    drop_stretches(object);
    bo_release(((struct ivy_query *)object)->page);
}

struct ivy_query *
ivy_query_create_for_stream(struct ivy_context *context, enum ivy_query_type type, uint32_t stream)
{
    struct ivy_query *query = object_create(sizeof *query, finish_query);

    if (query) {
        query->type = type;
        query->stream = stream;
    }
    return query;
}

struct ivy_query *
ivy_query_create(struct ivy_context *context, enum ivy_query_type type)
{
    return ivy_query_create_for_stream(context, type, 0);
}

/* --- Results --- */

/* A hang in between zeroes the counters, or leaves the end unwritten. */
static uint64_t
increase(const struct snapshots *counter)
{
    return counter->end > counter->begin ? counter->end - counter->begin : 0;
}

static uint64_t
compute_result(const struct ivy_query *query)
{
    const struct snapshots *counters = (void *)((char *)query->page->map + query->offset);

    if (query->type == IVY_QUERY_TIME_ELAPSED || query->type == IVY_QUERY_TIMESTAMP)
        return counters->end ? ((counters->end - counters->begin) & (BIT64(HW_TIMESTAMP_BITS) - 1)) * HW_TIMESTAMP_NS
                             : 0;
    if (query->type == IVY_QUERY_VERTICES_SUBMITTED)
        return increase(counters) - MIN(query->repeated_vertices, increase(counters));
    if (counter_count(query) == 1)
        return increase(counters);
    for (unsigned i = 0; i < counter_count(query); i += 2) {
        if (increase(&counters[i]) != increase(&counters[i + 1]))
            return 1;
    }
    return 0;
}

static void
leave_page(struct ivy_context *context, struct ivy_query *query)
{
    bo_release(query->page);
    query->page = NULL;
    if (query->listed) {
        query->listed = false;
        TAILQ_REMOVE(&context->queries.ended, query, link);
        ivy_release(query);
    }
}

static void
collect(struct ivy_context *context, struct ivy_query *query)
{
    query->result = compute_result(query);
    leave_page(context, query);
}

static void
collect_finished(struct ivy_context *context)
{
    for (struct ivy_query *query;
         (query = TAILQ_FIRST(&context->queries.ended)) && !in_use(context, query->page, false);)
        collect(context, query);
}

void
release_queries(struct ivy_context *context)
{
    for (struct ivy_query *query; (query = TAILQ_FIRST(&context->queries.overflows));) {
        TAILQ_REMOVE(&context->queries.overflows, query, link);
        ivy_release(query);
    }
    while (!TAILQ_EMPTY(&context->queries.ended))
        leave_page(context, TAILQ_FIRST(&context->queries.ended));
    bo_release(context->queries.page);
}

bool
ivy_query_result(struct ivy_context *context, struct ivy_query *query, bool wait, uint64_t *result)
{
    for (struct ivy_query *stretch; !query->active && (stretch = SLIST_FIRST(&query->stretches)); drop_stretch(query)) {
        if (!ivy_query_result(context, stretch, wait, result))
            return false;
    }
    if (query->listed) {
        if (wait)
            wait_for(context, query->page, false, "to read a query");
        else if (batch_writes(&context->batch, query->page))
            flush_batch(context);
        if (!wait && bo_busy(query->page, false))
            return false;
        collect(context, query);
    }
    *result = query->result;
    return true;
}

/* --- Running --- */

/* Each run gets memory of its own, so that it waits for no earlier one. Without any, its result is 0. */
static void
take_room(struct ivy_context *context, struct ivy_query *query)
{
    uint32_t bytes = counter_count(query) * sizeof(struct snapshots);

    leave_page(context, query);
    query->result = 0;
    query->has_run = true;
    if (!context->queries.page || context->queries.page_batch != context->batch_number ||
        context->queries.used + bytes > BO_PAGE) {
        collect_finished(context);
        bo_release(context->queries.page);
        context->queries.page = create_mapped_bo(context, BO_PAGE, "queries");
        context->queries.page_batch = context->batch_number;
        context->queries.used = 0;
    }
    if (!context->queries.page)
        return;
    query->page = bo_retain(context->queries.page);
    query->offset = context->queries.used;
    context->queries.used += bytes;
    memset((char *)query->page->map + query->offset, 0, bytes);
}

static void
take_snapshots(struct ivy_context *context, struct ivy_query *query, uint32_t offset)
{
    if (!query->page)
        return;
    begin_operation(context);
    offset += query->offset;
    if (query->type == IVY_QUERY_SAMPLES_PASSED) {
        pipe_control_write(context, HW_PC_WRITE_DEPTH_COUNT | HW_PC_DEPTH_STALL /* W5 */, query->page, offset);
    } else if (!registers[query->type]) {
        pipe_control_write(context, HW_PC_WRITE_TIMESTAMP, query->page, offset);
    } else {
        pipe_control(context, HW_PC_CS_STALL); /* W37 */
        for (unsigned i = 0; i < counter_count(query); i++, offset += sizeof(struct snapshots)) {
            emit_register_store(context, counter_register(query, i), query->page, offset);
            emit_register_store(context, counter_register(query, i) + 4, query->page, offset + 4);
        }
    }
}

static void
set_active(struct ivy_context *context, struct ivy_query *query, bool active)
{
    if (counts_fetches(query))
        context->queries.counting_fetches += active - query->active;
    if (query->type == IVY_QUERY_SAMPLES_PASSED) {
        context->queries.counting_samples += active - query->active;
        context->dirty |= context->skips_transparent ? DIRTY_BLEND : 0;
    }
    query->active = active;
}

static void
begin_stretch(struct ivy_context *context, struct ivy_query *query)
{
    struct ivy_query *stretch = ivy_query_create_for_stream(context, query->type, query->stream);

    if (!stretch) {
        out_of_memory(context);
        return;
    }
    stretch->is_stretch = true;
    SLIST_INSERT_HEAD(&query->stretches, stretch, earlier);
    ivy_query_begin(context, stretch);
}

static void
end_stretch(struct ivy_context *context, struct ivy_query *query)
{
    struct ivy_query *stretch = SLIST_FIRST(&query->stretches);

    if (stretch && stretch->active)
        ivy_query_end(context, stretch);
}

void
watch_for_overflows(struct ivy_context *context, bool captures)
{
    for (struct ivy_query *query = TAILQ_FIRST(&context->queries.overflows); query; query = TAILQ_NEXT(query, link)) {
        if (captures)
            begin_stretch(context, query);
        else
            end_stretch(context, query);
    }
}

static void
begin_overflow_query(struct ivy_context *context, struct ivy_query *query)
{
    end_stretch(context, query);
    drop_stretches(query);
    query->result = 0;
    query->has_run = true;
    if (!query->active) {
        ivy_retain(query);
        TAILQ_INSERT_TAIL(&context->queries.overflows, query, link);
    }
    query->active = true;
    if (context->capture)
        begin_stretch(context, query);
}

static void
end_overflow_query(struct ivy_context *context, struct ivy_query *query)
{
    if (!query->active)
        return;
    end_stretch(context, query);
    query->active = false;
    TAILQ_REMOVE(&context->queries.overflows, query, link);
    ivy_release(query);
}

void
ivy_query_begin(struct ivy_context *context, struct ivy_query *query)
{
    if (has_stretches(query)) {
        begin_overflow_query(context, query);
        return;
    }
    take_room(context, query);
    take_snapshots(context, query, offsetof(struct snapshots, begin));
    query->repeated_vertices = context->queries.repeated_vertices;
    set_active(context, query, true);
}

void
ivy_query_end(struct ivy_context *context, struct ivy_query *query)
{
    if (has_stretches(query)) {
        end_overflow_query(context, query);
        return;
    }
    if (query->type == IVY_QUERY_TIMESTAMP)
        take_room(context, query);
    query->repeated_vertices = context->queries.repeated_vertices - query->repeated_vertices;
    take_snapshots(context, query, offsetof(struct snapshots, end));
    set_active(context, query, false);
    if (query->page && !query->listed) {
        query->listed = true;
        TAILQ_INSERT_TAIL(&context->queries.ended, query, link);
        ivy_retain(query);
    }
}

/* --- Conditional rendering --- */

static void
set_condition(struct ivy_context *context, struct ivy_query *query, bool inverted)
{
    uint64_t result;

    /* The GPU can compare two values, but not two differences. */
    if (query && counter_count(query) > 1)
        ivy_query_result(context, query, true, &result);
    ASSIGN(context->condition, query);
    context->condition_inverted = inverted;
    context->dirty |= DIRTY_PREDICATE;
}

void
ivy_render_condition(struct ivy_context *context, struct ivy_query *query)
{
    set_condition(context, query, false);
}

void
ivy_render_condition_inverted(struct ivy_context *context, struct ivy_query *query)
{
    set_condition(context, query, true);
}

/* The result is 0 if the two snapshots are equal. One that is known is compared in the same way; a query that
 * never ran skips nothing. */
void
emit_predicate(struct ivy_context *context)
{
    const struct ivy_query *query = context->condition;

    if (!query)
        return;

    bool holds = query->has_run ? query->result : !context->condition_inverted;
    if (query->page)
        pipe_control(context, HW_PC_CS_STALL | HW_PC_FLUSH_ENABLE); /* W38 */
    for (unsigned offset = 0; offset < sizeof(struct snapshots); offset += 4) {
        if (query->page)
            emit_register_load(context, HW_REG_PREDICATE_SOURCE_0 + offset, query->page, query->offset + offset);
        else
            EMIT(context, load_register, .reg = HW_REG_PREDICATE_SOURCE_0 + offset, .value = !offset && holds);
    }
    EMIT(context, predicate, .load = context->condition_inverted ? HW_PREDICATE_LOAD : HW_PREDICATE_LOAD_INVERSE,
         .combine = HW_PREDICATE_SET, .compare = HW_PREDICATE_EQUAL);
}
