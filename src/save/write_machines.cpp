// The part of GameWriter for machines.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "game_writer.hpp"

namespace movenext {
namespace detail {

GameWriter::Nested::Nested(GameWriter& writer) : writer_(writer), levels_(writer.levels_.size()) {
    RequireShallow(++writer.nesting_, Cause::CannotSave);
}

GameWriter::Nested::~Nested() {
    if (writer_.levels_.size() > levels_) writer_.fields_.resize(writer_.levels_[levels_].first_field);
    writer_.levels_.resize(levels_);
    if (--writer_.nesting_ != 0 || writer_.inside_roots_.empty()) return;
    writer_.inside_.Clear();
    writer_.inside_roots_.clear();
}

Json GameWriter::WriteStack(void* top, const NodeType& type, bool is_scheduled) {
    std::vector<void*> nodes;
    for (void* node = top; node != nullptr; node = type.parent(node)) nodes.push_back(node);
    Document saved(Json::array());
    auto& list = saved.json.get_ref<Json::array_t&>();
    list.reserve(nodes.size());
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node)
        list.push_back(WriteMachine(*node, type.find, is_scheduled && *node == top));
    return std::move(saved.json);
}

Json GameWriter::WriteEnumerator(void* node, FindFunctions find) {
    if (key_depth != 0) Refuse("a key or an exception cannot hold an Enumerator");
    const Nested nested(*this);
    const Where outer = where;
    std::vector<const char*> outer_members;
    outer_members.swap(members);
    Document saved(WriteMachine(node, find, false));
    where = outer;
    members.swap(outer_members);
    return std::move(saved.json);
}

Json GameWriter::WriteWait(const Request& request, bool is_scheduled) {
    if (request.GetKind() >= Kind::OwnedWait && !is_scheduled)
        Refuse("it holds a child or a wait that no scheduler has taken");
    return WriteRequest(request);
}

// A Task is saved as the routine that Into() or Discard() made of it. One object in the save holds both.
Json GameWriter::WriteMachine(void* node, FindFunctions find, bool is_scheduled) {
    bool wrapped = false;
    std::string why_not;
    const char* name_if_not = nullptr;
    const SaveFunctions* const functions = find(node, wrapped, name_if_not, why_not);
    if (functions == nullptr) where = {nullptr, name_if_not, nullptr}, Refuse(why_not);
    where = {nullptr, functions->origin().name, nullptr};
    const KnownRoutine& routine = routines_.Of(*functions);
    written_routines_[routine.saved_name] = &routine;
    const char* const name = routine.saved_name.c_str();
    Document document(ObjectOf("routine", routine.saved_name));
    Json& saved = document.json;

    where = {"routine", name, "Into()"};
    if (wrapped) {
        if (functions->task == nullptr) Refuse("it runs inside an adapter, which cannot be saved");
        auto* const wrapper = static_cast<Node<Yield>*>(node);
        const TaskParts task = functions->task->parts(wrapper);
        Json& into = saved["into"];
        if (task.destination != nullptr) into = WriteReference(task.destination, functions->task->result());
        if (*task.stopped) saved["stopped"] = true;
        Json& relayed = saved["relayed"];
        relayed = WriteWait(Access::Inside(wrapper->current.value), Exchange(is_scheduled, false));
        node = task.inner;
    }

    std::vector<FieldEntry> entries(functions->field_count + 1);
    const MachineParts parts = functions->parts(node, entries.data());
    where.part = "state";
    if (*parts.state < 0) RequireFinished(*parts.state);
    saved["state"] = *parts.state;
    if (*parts.state >= 0) WriteFields(routine, parts, entries.data(), saved);
    if (*parts.state >= 0 && parts.chain != nullptr && functions->node->top(parts.chain) != nullptr) {
        Json& delegates = saved["delegates"];
        delegates = WriteStack(functions->node->top(parts.chain), *functions->node, false);
    }

    where = {"routine", name, "Current()"};
    Json& current = saved["current"];
    current = parts.request != nullptr ? WriteWait(*parts.request, is_scheduled)
                                       : functions->node->write_current(node, *this);
    if (*parts.state > 0 && functions->task != nullptr && functions->task->has_pending_result(node)) {
        if (functions->task->pending_result_type == nullptr)
            Refuse("it is returning a value that cannot be saved: try in a later frame");
        Json& result = saved["result"];
        result = functions->task->pending_result_type->write(functions->task->pending_result(node), *this);
    }
    return std::move(saved);
}

// A region without a slot is written as a field, which is empty while the region is not open.
void GameWriter::WriteFields(const KnownRoutine& routine, const MachineParts& parts, const FieldEntry* entries,
                             Json& saved) {
    const Outline& outline = routine.GetOutline();
    const size_t first = fields_.size();
    levels_.push_back({first, ++last_serial_, false});
    for (const Outline::Field& field : outline.fields)
        fields_.push_back({&field.name, field.type, entries[fields_.size() - first].address});

    Json& fields = saved["fields"] = Json::object();
    for (const auto& scope : outline.scopes) {
        const std::string& name = outline.slots.at(scope.first);
        fields[name] = EmptyValue(outline.kinds.at(name));
    }
    const Outline::YieldSite* const yield = outline.AtState(*parts.state);
    if (yield != nullptr && parts.handlers != nullptr && parts.handlers->suspended)
        WriteHandlers(*yield, *parts.handlers, saved);
    HeapScope* open = parts.scopes != nullptr ? *parts.scopes : nullptr;
    for (int region = 0; yield != nullptr && region < yield->depth; ++region) {
        const auto scope = outline.scopes.find(yield->facts->region_at(region).number);
        if (scope == outline.scopes.end()) continue;
        const ScopeType* const storage = scope->second.storage;
        void* const slot = storage != nullptr ? storage->parts(Exchange(open, open->inner)).slot
                                              : entries[scope->second.field].address;
        fields_.push_back({&outline.slots.at(scope->first), scope->second.type, slot});
    }

    for (size_t i = first, end = fields_.size(); i < end; ++i) {
        const Field field = fields_[i];
        where = {"routine", routine.saved_name.c_str(), field.name->c_str()};
        Json& value = fields[*field.name];
        value = i - first >= outline.fields.size() || outline.MustSave(yield, *field.name)
                    ? field.type->write(field.address, *this)
                    : AbsentValue();
    }
}

void GameWriter::WriteHandlers(const Outline::YieldSite& yield, const SuspendedHandlers& handlers, Json& saved) {
    const PendingException* const thrown = handlers.tries.exceptions;
    const auto is_pending = [](const PendingException& each) { return each.Pending(); };
    if (handlers.catches != 0 || yield.facts->finallies == 0 ||
        std::any_of(thrown, thrown + handlers.tries.count, is_pending))
        Refuse("it waits in a CO_CATCH, or in a CO_FINALLY with an exception in flight: try in a later frame");
    Json& finally = saved["finally"] = Json::object();
    finally["depth"] = yield.facts->finallies;
    finally["jumps"] = handlers.tries.jumps;
}

Json GameWriter::WriteOutlines() const {
    Document saved(Json::object());
    for (const auto& each : written_routines_) {
        Json& outline = saved.json[each.first];
        outline = each.second->GetOutline().Write();
    }
    return std::move(saved.json);
}

}  // namespace detail
}  // namespace movenext

#endif
