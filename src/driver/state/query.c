/* Queries. The GPU stores a counter at the start and at the end; it cannot subtract, so the CPU does. */
#include "driver/emit/emit.h"

enum { AT_BEGIN = 0, AT_END = 8 };

struct ivy_query {
    struct object object;
    enum ivy_query_type type;
    struct bo *bo; /* NULL until it is begun */
};

static void
finish_query(void *object)
{
    bo_release(((struct ivy_query *)object)->bo);
}

struct ivy_query *
ivy_query_create(struct ivy_context *context, enum ivy_query_type type)
{
    struct ivy_query *query = object_create(sizeof *query, finish_query);

    if (query)
        query->type = type;
    return query;
}

/* Each run gets idle memory, so that it waits for no earlier one. */
static void
renew(struct ivy_context *context, struct ivy_query *query)
{
    if (!query->bo || in_use(context, query->bo, true)) {
        bo_release(query->bo);
        query->bo = create_mapped_bo(context, BO_PAGE, "query");
    }
    if (query->bo)
        memset(query->bo->map, 0, 2 * sizeof(uint64_t));
}

static void
store_counter(struct ivy_context *context, struct ivy_query *query, uint32_t offset)
{
    uint32_t reg =
        query->type == IVY_QUERY_PRIMITIVES_WRITTEN ? HW_REG_SO_PRIMITIVES_WRITTEN : HW_REG_CLIPPER_INVOCATIONS;

    if (!query->bo)
        return;
    begin_operation(context);
    switch (query->type) {
    case IVY_QUERY_SAMPLES_PASSED:
        pipe_control_write(context, HW_PC_WRITE_DEPTH_COUNT | HW_PC_DEPTH_STALL /* W5 */, query->bo, offset);
        break;
    case IVY_QUERY_TIME_ELAPSED:
    case IVY_QUERY_TIMESTAMP: pipe_control_write(context, HW_PC_WRITE_TIMESTAMP, query->bo, offset); break;
    default:
        pipe_control(context, HW_PC_CS_STALL); /* W37 */
        emit_register_store(context, reg, query->bo, offset);
        emit_register_store(context, reg + 4, query->bo, offset + 4);
        break;
    }
}

void
ivy_query_begin(struct ivy_context *context, struct ivy_query *query)
{
    renew(context, query);
    store_counter(context, query, AT_BEGIN);
}

void
ivy_query_end(struct ivy_context *context, struct ivy_query *query)
{
    if (query->type == IVY_QUERY_TIMESTAMP)
        renew(context, query);
    store_counter(context, query, AT_END);
}

bool
ivy_query_result(struct ivy_context *context, struct ivy_query *query, bool wait, uint64_t *result)
{
    if (!query->bo) {
        *result = 0;
        return true;
    }
    if (wait)
        wait_for(context, query->bo, false, "to read a query");
    else if (batch_writes(&context->batch, query->bo))
        flush_batch(context);
    if (!wait && bo_busy(query->bo, false))
        return false;

    const uint64_t *counts = query->bo->map;
    *result = counts[1] - counts[0];
    if (query->type == IVY_QUERY_TIME_ELAPSED || query->type == IVY_QUERY_TIMESTAMP)
        *result = (*result & (BIT64(HW_TIMESTAMP_BITS) - 1)) * HW_TIMESTAMP_NS;
    return true;
}

void
ivy_render_condition(struct ivy_context *context, struct ivy_query *query)
{
    ASSIGN(context->condition, query);
    context->dirty |= DIRTY_PREDICATE;
}

/* Draws go ahead if the two counts differ, or if the query never ran. */
void
emit_predicate(struct ivy_context *context)
{
    if (!context->condition)
        return;

    struct bo *bo = context->condition->bo;
    if (bo) {
        pipe_control(context, HW_PC_CS_STALL | HW_PC_FLUSH_ENABLE); /* W38 */
        for (unsigned offset = 0; offset < 2 * sizeof(uint64_t); offset += 4)
            emit_register_load(context, HW_REG_PREDICATE_SOURCE_0 + offset, bo, offset);
    }
    EMIT(context, predicate, .load = HW_PREDICATE_LOAD_INVERSE, .combine = HW_PREDICATE_SET,
         .compare = bo ? HW_PREDICATE_EQUAL : HW_PREDICATE_FALSE);
}
