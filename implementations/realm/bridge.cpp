#include "bridge.h"

#include "realm.h"

using namespace Realm;
using namespace Realm::ProfilingMeasurements;

void *bridge_new_set(void)
{
    return new ProfilingRequestSet;
}

void bridge_delete_set(void *set)
{
    delete static_cast<ProfilingRequestSet *>(set);
}

void *bridge_add_request(void *set, uint64_t processor, unsigned task, int priority, bool report_if_empty,
                         const void *payload, size_t payload_size)
{
    Processor target;
    target.id = processor;
    auto &requests = *static_cast<ProfilingRequestSet *>(set);
    return &requests.add_request(target, task, payload, payload_size, priority, report_if_empty);
}

void bridge_add_measurement(void *request, unsigned id)
{
    static_cast<ProfilingRequest *>(request)->add_measurement(static_cast<ProfilingMeasurementID>(id));
}

namespace {

struct Response : ProfilingResponse {
    using ProfilingResponse::ProfilingResponse;

    bool has(unsigned id) const
    {
        int offset, size;
        return find_id(static_cast<int>(id), offset, size);
    }
};

struct Reader {
    Response response;
    bridge_query query;
    bridge_visitor visit;
    void *context;

    template <typename Measurement> bridge_outcome read() const
    {
        Measurement measurement;
        if (!response.get_measurement(measurement)) {
            return BRIDGE_DAMAGED;
        }
        if constexpr (std::is_same_v<Measurement, OperationCopyInfo>) {
            if (query.part != WHOLE && query.entry >= measurement.inst_info.size()) {
                return BRIDGE_ABSENT;
            }
        }
        emit(measurement);
        return BRIDGE_READ;
    }

    template <typename... Number> void words(Number... numbers) const
    {
        const bridge_element element{{static_cast<uint64_t>(numbers)...}, nullptr};
        visit(context, &element);
    }

    void emit(const OperationTimeline &m) const
    {
        words(m.create_time, m.ready_time, m.start_time, m.end_time, m.complete_time);
    }
    void emit(const OperationTimelineGPU &m) const { words(m.start_time, m.end_time); }
    void emit(const OperationProcessorUsage &m) const { words(m.proc.id); }
    void emit(const OperationMemoryUsage &m) const { words(m.source.id, m.target.id, m.size); }
    void emit(const InstanceTimeline &m) const { words(m.instance.id, m.create_time, m.ready_time, m.delete_time); }
    void emit(const InstanceMemoryUsage &m) const { words(m.instance.id, m.memory.id, m.bytes); }
    void emit(const OperationEventWaits &m) const { emit(m.intervals); }
    void emit(const OperationEventWaits::WaitInterval &m) const
    {
        words(m.wait_start, m.wait_ready, m.wait_end, m.wait_event.id);
    }
    void emit(const OperationBacktrace &m) const { query.part == SYMBOLS ? emit(m.symbols) : emit(m.pcs); }
    void emit(const OperationCopyInfo::InstInfo &m) const
    {
        words(m.src_indirection_inst.id, m.dst_indirection_inst.id, m.src_indirection_field, m.dst_indirection_field,
              m.request_type, m.num_hops);
    }
    void emit(RegionInstance instance) const { words(instance.id); }
    void emit(FieldID field) const { words(field); }
    void emit(uintptr_t address) const { words(address); }

    void emit(const std::string &symbol) const
    {
        const bridge_element element{{symbol.size()}, symbol.c_str()};
        visit(context, &element);
    }

    void emit(const OperationCopyInfo &m) const
    {
        switch (query.part) {
        case SOURCES:
            return emit(m.inst_info[query.entry].src_insts);
        case DESTINATIONS:
            return emit(m.inst_info[query.entry].dst_insts);
        case SOURCE_FIELDS:
            return emit(m.inst_info[query.entry].src_fields);
        case DESTINATION_FIELDS:
            return emit(m.inst_info[query.entry].dst_fields);
        default:
            return emit(m.inst_info);
        }
    }

    template <typename Element> void emit(const std::vector<Element> &elements) const
    {
        for (const Element &element : elements) {
            emit(element);
        }
    }
};

template <typename... Measurement> bridge_outcome read_one_of(const Reader &reader)
{
    bridge_outcome outcome = BRIDGE_ABSENT;
    ((outcome = reader.query.id == Measurement::ID ? reader.read<Measurement>() : outcome), ...);
    return outcome;
}

} // namespace

bool bridge_has(const void *data, size_t size, unsigned id)
{
    return Response(data, size).has(id);
}

bridge_outcome bridge_read(const void *data, size_t size, bridge_query query, bridge_visitor visit, void *context)
{
    return read_one_of<OperationTimeline, OperationTimelineGPU, OperationProcessorUsage, OperationMemoryUsage,
                       InstanceTimeline, InstanceMemoryUsage, OperationEventWaits, OperationBacktrace,
                       OperationCopyInfo>(Reader{{data, size}, query, visit, context});
}
