// The part of GameWriter for references, handles and smart pointers.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "exceptions.hpp"
#include "game_writer.hpp"

namespace movenext {
namespace detail {

GameWriter::GameWriter(StateList& state, const Image& image)
    : state_(state), routines_(state.catalog), inside_(state.catalog) {
    is_for_a_save = true;
    live_.reserve(image.coroutines.size());
    for (const CoroutineImage& each : image.coroutines) live_.push_back({each.record, live_.size(), 0});
    std::sort(live_.begin(), live_.end());
}

void GameWriter::IndexLevels() {
    size_t first = levels_.size();
    while (first > 0 && !levels_[first - 1].indexed) --first;
    for (size_t level = first; level < levels_.size(); ++level) {
        levels_[level].indexed = true;
        const size_t end = level + 1 < levels_.size() ? levels_[level + 1].first_field : fields_.size();
        for (size_t i = levels_[level].first_field; i < end; ++i) {
            inside_.AddRoot(fields_[i].type->content(fields_[i].address));
            inside_roots_.push_back({level, levels_[level].serial, fields_[i].name});
        }
    }
}

// What is on the heap is indexed only when something refers to it.
Json GameWriter::Locate(PathFinder::Goal goal, Target& target) {
    using Reach = PathFinder::Reach;
    PathFinder::Found found;
    PathFinder::Goal inside_goal = goal;
    inside_goal.may_use = [this](size_t root) {
        const InsideRoot& each = inside_roots_[root];
        return each.level < levels_.size() && levels_[each.level].serial == each.serial;
    };
    state_.paths.opaque = inside_.opaque = nullptr;
    bool is_inside = false;
    if (!state_.paths.Find(goal, Reach::InPlace, found)) {
        IndexLevels();
        is_inside = inside_.Find(inside_goal, Reach::InPlace, found) || inside_.Find(inside_goal, Reach::OnHeap, found);
        if (!is_inside && !state_.paths.Find(goal, Reach::OnHeap, found)) return {};
    }
    Document saved(is_inside ? ObjectOf("field", *inside_roots_[found.root].name)
                             : ObjectOf(state_.roots[found.root].is_variable ? "variable" : "object",
                                        *state_.roots[found.root].name));
    if (is_inside) saved.json["level"] = inside_roots_[found.root].level;
    if (!found.path.empty()) saved.json["member"] = WriteText(found.path);
    target = found.target;
    return std::move(saved.json);
}

Json GameWriter::FindReference(const void* address, const Wanted& wanted) {
    Target target = {};
    return Locate(
        {address, [&wanted](const TargetType& type) { return type.type() == wanted.type(); }, &wanted, nullptr},
        target);
}

Json GameWriter::FindSignal(const void* address, Target& signal) {
    return Locate({address, [](const TargetType& type) { return type.signal != nullptr; }, nullptr, nullptr}, signal);
}

Json GameWriter::WriteReference(const void* address, const Wanted& wanted) {
    if (key_depth != 0) Refuse("a key or an exception cannot hold a reference: keep an index or an id");
    Json saved = FindReference(address, wanted);
    if (!saved.is_null()) return saved;
    if (state_.paths.opaque != nullptr || inside_.opaque != nullptr)
        Refuse("it refers into a type whose parts are not known: give that type a Members(keep)");
    Refuse(
        "it refers to an object that has no name, or is gone: list that in a Members(keep), or give it to AddVariable, "
        "or to "
        "AddObject as its own type. A variable of a routine will do only if that routine waits for this one");
}

const GameWriter::Live* GameWriter::FindLive(const void* record) const {
    const auto found = std::lower_bound(live_.begin(), live_.end(), Live{static_cast<const Record*>(record), 0, 0});
    return found != live_.end() && found->record == record ? &*found : nullptr;
}

size_t GameWriter::IndexOf(const Record* record) const {
    const Live* const live = FindLive(record);
    return live != nullptr ? live->index : size_t{kNotListed};
}

Json GameWriter::WriteHandle(const Coroutine& handle) {
    const Record* const record = RecordOf(handle);
    if (record == nullptr)
        return handle == Coroutine() ? Json() : ObjectOf("refused", kCauseNames[static_cast<size_t>(handle.Why())]);
    if (const Live* const live = FindLive(record)) {
        ++const_cast<Live*>(live)->handles;
        listed_handles_.insert(&handle);
        return ObjectOf("coroutine", live->index);
    }
    if (record->Alive()) {
        Refuse(record->transient
                   ? "it holds a transient Coroutine, which is no part of the game: do not list that handle"
                   : "it holds a Coroutine of another scheduler");
    }
    const auto known = ended_indices_.emplace(record, ended_.size());
    if (known.second) ended_.push_back(handle);
    return ObjectOf("ended", known.first->second);
}

Json GameWriter::WriteEnded() {
    Document saved(Json::array());
    while (saved.json.size() < ended_.size())  // which may grow
        saved.json.push_back(WriteEnding(Ending(*RecordOf(ended_[saved.json.size()])), state_.catalog, *this));
    return std::move(saved.json);
}

void GameWriter::NoteHolder(const std::shared_ptr<void>& target, bool holds, bool is_const) {
    if (key_depth != 0) Refuse("a key or an exception cannot hold a shared_ptr");
    Holders& holders = holders_[target];
    holders.count += holds ? 1 : 0;
    holders.is_const = holders.is_const && is_const;
}

Json GameWriter::WritePointee(const WholeObject& whole, const ValueType& type, const std::shared_ptr<void>* holder) {
    if (!whole.known) Refuse("it may point at a subclass, which cannot be told without RTTI");
    Shared target = {whole, &type, nullptr, where};
    if (whole.subclass != nullptr) {
        const Catalog::Subclass* const known = state_.catalog.SubclassOf(*whole.subclass);
        const std::string name = known == nullptr ? NameOfType(*whole.subclass) : "";
        if (known == nullptr || !known->second.create)
            Refuse("it points at a " + name + ": call AddClass<" + name + ">(name)");
        target = {whole, known->second.value, &known->first, where};
    } else if (type.make == nullptr) {
        Refuse("a load builds what it points at: give that type a default constructor");
    }
    if (holder == nullptr) return WriteTarget(target);

    size_t& index = holders_[*holder].index;
    if (index == kNotListed) index = shared_.size(), shared_.push_back(target);
    Shared& first = shared_[index];
    if (first.whole.address != whole.address || first.type->target->type() != target.type->target->type())
        Refuse("it shares ownership with a pointer to another part of its target");
    if (target.class_name != nullptr) first.class_name = target.class_name;
    return index;
}

Json GameWriter::WriteTarget(const Shared& target) {
    const Writer::Level level(depth);
    Document saved(ObjectOf("value", target.type->write(target.whole.address, *this)));
    if (target.class_name != nullptr) saved.json["class"] = *target.class_name;
    return std::move(saved.json);
}

// Works from a list and not by recursion, since shared pointers may form a long chain.
Json GameWriter::WriteShared() {
    Document saved(Json::array());
    while (saved.json.size() < shared_.size()) {
        const Shared next = shared_[saved.json.size()];  // a copy, since the list may grow
        where = next.where;
        saved.json.push_back(WriteTarget(next));
    }
    for (const auto& each : holders_) {
        const Shared& target = shared_[each.second.index];
        where = target.where;
        if (target.class_name != nullptr) saved.json[each.second.index]["class"] = *target.class_name;
        if (each.second.count == 0 || (!each.second.is_const && each.first.use_count() > each.second.count))
            Refuse(
                "its target is shared with a pointer that is not listed: give that to AddVariable, or point at it as "
                "const");
    }
    return std::move(saved.json);
}

}  // namespace detail
}  // namespace movenext

#endif
