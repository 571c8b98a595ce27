// The part of GameReader for machines.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "game_reader.hpp"

namespace movenext {
namespace detail {

class GameReader::First final : public FirstFields {
public:
    First(GameReader& its_reader, const Json& fields)
        : FirstFields(its_reader), where_(its_reader.where), fields_(fields) {}

private:
    // A field without a name is a slot, which starts empty.
    const Json& Next(const char* name) override {
        return *name != '\0' ? Member(fields_, where_.part = name) : fields_;
    }

    Where& where_;
    const Json& fields_;
};

GameReader::Nested::Nested(GameReader& reader) : reader_(reader), levels_(reader.levels_.size()) {
    RequireShallow(++reader.nesting_, Cause::BadSave);
}

GameReader::Nested::~Nested() {
    --reader_.nesting_;
    if (reader_.levels_.size() <= levels_) return;
    reader_.fields_.resize(reader_.levels_[levels_].first_field);
    reader_.levels_.resize(levels_);
}

void GameReader::ReadStack(const Json& saved, const NodeType& type, void* top) {
    for (const Json& each : AsList(saved)) {
        int state = 0;
        type.push(top, ReadMachine(each, type.yield_type(), state));
        // A migration may have restarted the innermost.
        if (state < (&each == &saved.back() ? 0 : 1)) RefuseDamaged("a routine in a stack is not at a yield");
    }
}

void* GameReader::ReadEnumerator(const Json& saved, TypeId yield_type) {
    const Nested nested(*this);
    int state = 0;
    return ReadMachine(saved, yield_type, state);
}

void* GameReader::ReadMachine(const Json& saved, TypeId yield_type, int& state) {
    const KnownRoutine& routine = patch_.RoutineOf(saved);
    const SaveFunctions& functions = routine.functions;
    const char* const name = routine.name.c_str();
    where = {"routine", name, "Into()"};
    const Json* const into = Find(saved, "into");
    if (into != nullptr ? functions.task == nullptr || yield_type != TypeIdOf<Yield>()
                        : yield_type != functions.node->yield_type())
        Refuse(Cause::SaveOutOfDate, "it yields another type than is wanted");
    void* const destination =
        into != nullptr && !into->is_null() ? ReadReference(*into, functions.task->result()) : nullptr;

    where.part = "state";
    state = static_cast<int>(AsBetween(Member(saved, "state"), kFinished, kLastState));
    const Outline::YieldSite* const yield = routine.GetOutline().AtState(state);
    if (state > 0 && yield == nullptr) RefuseDamaged(std::to_string(state) + " is not one of its yields");
    std::unique_ptr<void, void (*)(void*)> node(functions.make(), functions.node->destroy);
    std::vector<FieldEntry> entries(functions.field_count + 1);
    const MachineParts parts = functions.parts(node.get(), entries.data());
    if (state >= 0) {
        First first(*this, Member(saved, "fields"));
        functions.build(node.get(), first);
        *parts.state = static_cast<int16_t>(state);
        ReadFields(saved, routine.GetOutline(), parts, entries.data());
    }
    if (state > 0 && parts.chain != nullptr && saved.contains("delegates"))
        ReadStack(Member(saved, "delegates"), *functions.node, parts.chain);

    where = {"routine", name, "Current()"};
    const auto line = static_cast<uint32_t>(yield != nullptr ? yield->facts->line : 0);
    if (parts.request != nullptr) {
        parts.request->SetLine(line);
        ReadRequest(Member(saved, "current"), *parts.request);
    }
    ReadWhole([&] {
        functions.node->read_current(node.get(), Member(saved, "current"), *this);
        if (state <= 0 || !saved.contains("result")) return;
        if (functions.task == nullptr || functions.task->pending_result_type == nullptr)
            Refuse(Cause::SaveOutOfDate, "its result cannot be loaded");
        functions.task->pending_result_type->complete(functions.task->pending_result(node.get()),
                                                      Member(saved, "result"), *this);
    });
    if (into == nullptr) return node.release();

    DetachedStack<Yield> wrapper(functions.task->wrap(node.get(), destination));
    (void)node.release();  // NOLINT(bugprone-unused-return-value): the wrapper has it
    wrapper.top->state = static_cast<int16_t>(state);
    *functions.task->parts(wrapper.top).stopped = Flag(saved, "stopped");
    Access::Inside(wrapper.top->current.value).SetLine(line);
    ReadRequest(Member(saved, "relayed"), Access::Inside(wrapper.top->current.value));
    return wrapper.Take();
}

void GameReader::ReadFields(const Json& saved, const Outline& outline, const MachineParts& parts,
                            const FieldEntry* entries) {
    const size_t first = fields_.size();
    for (const Outline::Field& field : outline.fields) {
        fields_.push_back({&field.name, field.type, entries[fields_.size() - first].address, Stage::Waiting});
        // The body builds a CO_LOCAL when it starts, and from then on assumes that it exists.
        where.part = field.name.c_str();
        if (field.is_built_at_start && IsFull(Member(Member(saved, "fields"), field.name)) != (*parts.state > 0))
            RefuseDamaged(*parts.state > 0 ? "it was never built" : "it is built before the start");
    }
    if (*parts.state > 0) OpenRegions(saved, outline, parts, entries);
    for (size_t i = first; i < fields_.size(); ++i) {
        where.part = fields_[i].name->c_str();
        if (!IsAbsent(Member(Member(saved, "fields"), where.part))) continue;
        if (outline.Needs(outline.AtState(*parts.state), *fields_[i].name))
            Refuse(Cause::SaveOutOfDate, "the body now uses it after this yield, and the save has no value for it");
        if (i - first < outline.fields.size()) fields_[i].stage = Stage::Done;
    }
    levels_.push_back({&saved, first, fields_.size()});
    const size_t level = levels_.size() - 1;
    for (size_t i = first, end = fields_.size(); i < end; ++i) ReadField(level, i);
}

// Notes each region around the yield as entering it would have.
void GameReader::OpenRegions(const Json& saved, const Outline& outline, const MachineParts& parts,
                             const FieldEntry* entries) {
    const Outline::YieldSite& yield = *outline.AtState(*parts.state);
    where.part = "state";
    HeapScope** link = parts.scopes;
    int16_t* outer = parts.inner_regions;
    for (int depth = 0; depth < yield.depth; ++depth) {
        const RegionAround region = yield.facts->region_at(depth);
        if (region.block == Block::Catch) RefuseDamaged("it waits in a CO_CATCH");
        int16_t* own = region.block == Block::Switch || region.block == Block::InSlot
                           ? parts.inner_regions + region.inner_region
                           : nullptr;
        const auto scope = outline.scopes.find(region.number);
        if (scope != outline.scopes.end()) {
            const std::string& name = outline.slots.at(region.number);
            if (!IsFull(Member(Member(saved, "fields"), name)))
                RefuseDamaged("the region of " + Quoted(name) + " is empty");
            const ScopeType* const storage = scope->second.storage;
            if (storage != nullptr) *link = storage->make(parts.loop_rooms);
            const ScopeType::Parts made = storage != nullptr
                                              ? storage->parts(*Exchange(link, &(*link)->inner))
                                              : ScopeType::Parts{entries[scope->second.field].address, nullptr};
            fields_.push_back({&name, scope->second.type, made.slot, Stage::Waiting});
            own = made.inner_region;
        }
        if (own != nullptr) *Exchange(outer, own) = *own = static_cast<int16_t>(region.number);
    }
    // A lowered class notes a try for any region: see lowered/support.hpp.
    const bool in_lowered_region = yield.depth != 0 && yield.facts->region_at(0).block == Block::Body;
    if (parts.open_try != nullptr) *parts.open_try = static_cast<int16_t>(in_lowered_region ? 1 : yield.enclosing_try);
    if (yield.facts->finallies == 0 || parts.handlers == nullptr) return;
    parts.handlers->tries.jumps =
        static_cast<uint16_t>(AsBetween(Member(Member(saved, "finally"), "jumps"), 0, 2 * kStopped - 1));
    parts.handlers->suspended = parts.handlers->in_clean_up = true;
}

// A reference may lead to a field that comes later, which is then read first. A field that is still being read gives no
// object.
void GameReader::ReadField(size_t level, size_t index) {
    const Field field = fields_[index];
    if (field.stage == Stage::Waiting) {
        const Json& machine = *levels_[level].machine;
        const std::vector<Level> inner(levels_.begin() + static_cast<std::ptrdiff_t>(level) + 1, levels_.end());
        levels_.resize(level + 1);
        const Where outer =
            Exchange(where, Where{"routine", patch_.RoutineOf(machine).name.c_str(), field.name->c_str()});
        ReadWhole([&] {
            fields_[index].stage = Stage::Begun;
            field.type->complete(field.address, Member(Member(machine, "fields"), *field.name), *this);
            fields_[index].stage = Stage::Done;
        });
        where = outer;
        levels_.insert(levels_.end(), inner.begin(), inner.end());
    }
}

Target GameReader::FindField(const Json& reference) {
    const size_t level = AsIndex(Member(reference, "level"), levels_.size());
    const Json* const renamed = Find(*levels_[level].machine, "renamed");
    const Json* const new_name = renamed != nullptr ? Find(*renamed, AsText(Member(reference, "field"))) : nullptr;
    const std::string& name = AsText(new_name != nullptr ? *new_name : Member(reference, "field"));
    for (size_t i = levels_[level].first_field; i < levels_[level].end_field; ++i) {
        if (*fields_[i].name != name) continue;
        ReadField(level, i);
        return fields_[i].stage == Stage::Done ? fields_[i].type->content(fields_[i].address) : Target{};
    }
    RefuseOutdated(reference, "leads to a variable that is gone");
}

}  // namespace detail
}  // namespace movenext

#endif
