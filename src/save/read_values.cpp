// The part of GameReader for variables, members, references, handles and smart pointers.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "game_reader.hpp"

namespace movenext {
namespace detail {

GameReader::GameReader(StateList& state, Patch& patch, Installation& installation, SavedGame& saved)
    : state_(state),
      patch_(patch),
      installation_(installation),
      saved_(saved),
      saved_shared_(Find(Member(saved.Game(), "variables"), kSharedKey)),
      follower_(state.catalog) {}

// A variable that the save lacks may lie around or inside a saved variable, so the unsaved variables are assigned
// first.
void GameReader::ReadVariables() {
    for (const bool is_saved : {false, true}) {
        for (const auto& each : patch_.sources) {
            if (each.second.is_saved != is_saved || each.second.value == nullptr) continue;
            const StateList::ListedVariable& variable = state_.variables.at(each.first);
            where = {"variable", each.first.c_str(), nullptr};
            journal = &installation_.journal;
            as_added = variable.as_added;
            variable.type->assign(variable.address, *each.second.value, *this);
        }
    }
    journal = nullptr;
    RunDeferred(0);
}

void GameReader::RunDeferred(size_t first) {
    const Where outer = where;
    for (size_t next = first; next < deferred_.size() || !unfilled_.empty();) {
        const bool fills = !unfilled_.empty();
        const Pending each = fills ? unfilled_.back() : deferred_[next++];
        if (fills) unfilled_.pop_back();
        where = each.where;
        each.step(each.at, *each.saved, *this);
    }
    deferred_.resize(first);
    where = outer;
}

size_t GameReader::CountOf(const Json& list) const {
    return list.is_binary() ? FromBinary<PackedList>(list).count : AsList(list).size();
}

const Json& GameReader::ElementOf(const Json& list, size_t index) {
    if (!list.is_binary()) return list[index];
    if (unpacked_.empty() || CountPending() != pending_before_last_) unpacked_.emplace_back();
    pending_before_last_ = CountPending();
    unpacked_.back() = saved_.GetPacked(FromBinary<PackedList>(list).first + index);
    return unpacked_.back().json;
}

void GameReader::ReadKey(void* key, const Json& saved, Step complete) {
    const size_t pending = CountPending();
    complete(key, saved, *this);
    if (CountPending() != pending) RefuseDamaged("a key holds a reference");
}

void GameReader::ReadMember(Object& object, const char* name, void* member, Step assign) {
    members.push_back(name);
    const Json* saved = Find(object.saved, name);
    as_added = journal != nullptr && object.as_added != nullptr ? Find(*object.as_added, name) : nullptr;
    const bool was_declared = is_declared;
    if (saved != nullptr) {
        ++object.found;
    } else {
        const MigrationRules& rules = state_.catalog.variable_migration;
        const std::string prefix = object.class_name + std::string(".");
        const auto rule = rules.added.find(prefix + name);
        std::string message = " is new, and has the value that it is built with";
        if (as_added != nullptr) saved = as_added, message = " is new, and has the value that it had when it was added";
        if (rule != rules.added.end()) saved = &rule->second.value, message = " is added as " + Quoted(*saved);
        is_declared = true;
        for (auto old = object.saved.begin(); old != object.saved.end(); ++old) {
            const std::vector<std::string> names = rules.NamesOf(prefix + old.key());
            if (std::find(names.begin(), names.end(), prefix + name) == names.end()) continue;
            saved = &*old, message = " was " + Quoted(names.front()), is_declared = was_declared;
        }
        patch_.adapted.Add("member " + Quoted(prefix + name) + message);
    }
    if (saved != nullptr) assign(member, *saved, *this);
    is_declared = was_declared;
    members.pop_back();
}

void GameReader::EndObject(const Object& object, const std::vector<const char*>& names) {
    const MigrationRules& rules = state_.catalog.variable_migration;
    const std::string prefix = object.class_name + std::string(".");
    for (auto old = object.saved.begin(); old != object.saved.end(); ++old) {
        bool is_read = false;
        bool is_dropped = false;
        for (const std::string& later_name : rules.NamesOf(prefix + old.key())) {
            for (const char* name : names)
                is_read =
                    is_read || (later_name == prefix + name && (name == old.key() || !object.saved.contains(name)));
            is_dropped = is_dropped || rules.dropped.count(later_name) != 0;
        }
        if (is_read) continue;
        const std::string which = "member " + Quoted(prefix + old.key());
        if (!is_dropped)
            RefuseWith(Cause::SaveOutOfDate, which + " is gone: give it to MigrateVariables().Rename or Drop");
        patch_.adapted.Add(which + " is dropped");
    }
}

Target GameReader::ReadPlace(const Json& saved, const Wanted* wanted) {
    Target root = {};
    if (const Json* const id = Find(saved, "object")) {
        const auto found = state_.objects.find(AsText(*id));
        if (found == state_.objects.end())
            RefuseDamaged("a reference leads to " + Quoted(*id) + ", which is not listed");
        root = found->second.target;
    } else if (const Json* const name = Find(saved, "variable")) {
        const auto renamed = patch_.renamed_variables.find(AsText(*name));
        const auto found =
            state_.variables.find(renamed != patch_.renamed_variables.end() ? renamed->second : AsText(*name));
        if (found == state_.variables.end()) RefuseOutdated(saved, "leads to a variable that is gone");
        root = {found->second.address, found->second.type->target};
    } else {
        root = FindField(saved);
    }
    const Json* const path = Find(saved, "member");
    return path != nullptr ? follower_.Follow(root, ReadText(*path), wanted) : root;
}

void* GameReader::ReadReference(const Json& saved, const Wanted& wanted) {
    if (saved.is_binary()) {
        void* const address = FromBinary<void*>(saved);
        const auto matches_type = [&wanted](const TargetType& type) { return type.type() == wanted.type(); };
        PathFinder::Found found;
        return state_.paths.Find({address, matches_type, &wanted, nullptr}, PathFinder::Reach::InPlace, found)
                   ? address
                   : nullptr;
    }
    const Target target = ReadPlace(saved, &wanted);
    if (target.address == nullptr && saved.contains("member")) RefuseOutdated(saved, "leads to a member that is gone");
    void* const address = Convert(target, wanted);
    if (address == nullptr) RefuseOutdated(saved, "is not of the type that is wanted");
    return address;
}

Coroutine GameReader::ReadHandle(const Json& saved) const {
    if (saved.is_null()) return {};
    if (const Json* const cause = Find(saved, "refused"))
        return RefusedHandle(static_cast<Cause>(AsOneOf(*cause, kCauseNames)));
    if (const Json* const index = Find(saved, "ended")) return ended[AsIndex(*index, ended.size())];
    return coroutines[AsIndex(Member(saved, "coroutine"), coroutines.size())];
}

// `type` becomes that of the subclass, if the save names one.
void* GameReader::MakeTarget(const Json& saved, const ValueType*& type) {
    const Json& value = Member(saved, "value");
    const Json* const name = Find(saved, "class");
    if (name == nullptr && type->make == nullptr)
        Refuse(Cause::SaveOutOfDate, "what it points at has no default constructor");
    if (name == nullptr) return type->make(value, *this);
    const auto known = state_.catalog.subclasses.find(AsText(*name));
    if (known == state_.catalog.subclasses.end() || !known->second.create)
        RefuseWith(Cause::NotAdded, "class " + Quoted(*name) + " has not been given to AddClass");
    type = known->second.value;
    return known->second.create();
}

void GameReader::ReadUnique(const Json& saved, const ValueType& type, const Wanted& wanted, void* pointer,
                            void (*reset)(void* pointer, void* target)) {
    const ValueType* actual = &type;
    void* const whole = MakeTarget(saved, actual);
    std::unique_ptr<void, void (*)(void*)> made(whole, actual->destroy);
    void* const target = Convert({whole, actual->target}, wanted);
    if (target == nullptr) RefuseOutdated(Member(saved, "class"), "is not of the type that is wanted");
    (void)made.release();  // NOLINT(bugprone-unused-return-value): the pointer takes it
    reset(pointer, target);
    actual->complete(whole, Member(saved, "value"), *this);
}

std::shared_ptr<void> GameReader::ReadShared(const Json& saved, const ValueType& type, const Wanted& wanted) {
    const bool is_listed = !saved.is_object();
    if (is_listed && saved_shared_ == nullptr) RefuseDamaged("it has no shared values");
    Shared own = {};
    const size_t index = is_listed ? AsIndex(saved, AsList(*saved_shared_).size()) : 0;
    Shared& shared = is_listed ? shared_[index] : own;
    if (shared.holder == nullptr) {
        const Json& entry = is_listed ? (*saved_shared_)[index] : saved;
        const ValueType* actual = &type;
        void* const made = MakeTarget(entry, actual);
        shared = {actual->share(made), actual->target};
        installation_.targets.push_back(shared.holder);
        unfilled_.push_back({actual->complete, made, &Member(entry, "value"), where});
    }
    void* const target = Convert({shared.holder.get(), shared.type}, wanted);
    if (target == nullptr) Refuse(Cause::SaveOutOfDate, "what it shares is not of the type that is wanted");
    return {shared.holder, target};
}

void GameReader::ReadChannel(ChannelState& channel, const Json& saved, const SignalType& type) {
    if (channel.serves_transients)
        Refuse(Cause::SaveOutOfDate, "a transient routine uses this channel: give it to AddObject instead");
    installation_.channels.emplace_back(channel, AsBool(Member(saved, "closed")));
    ChannelContents& contents = *(channels[&channel] = &installation_.channels.back());
    const InNewValue in_new_value(*this);
    for (const Json& each : AsList(Member(saved, "items"))) type.read_item(contents.items, each, *this);
}

void GameReader::Hold(HeldScale& held) {
    held.core = &installation_.core;
    installation_.held_scales.push_back(&held);
}

}  // namespace detail
}  // namespace movenext

#endif
