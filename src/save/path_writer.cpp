#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include <algorithm>
#include <movenext/save/names.hpp>
#include <movenext/save/path_writer.hpp>

namespace movenext {
namespace detail {
namespace {

std::string MessageOfFailure(PendingException failure) {
    try {
        failure.Rethrow();
    } catch (const std::exception& error) {
        return AsUtf8(error.what());
    } catch (...) {
        return Describe(Cause::Exception);
    }
}

}  // namespace

void Writer::RefuseRoutine(Origin origin, const std::string& why) {
    static_cast<PathWriter*>(this)->where = {nullptr, origin.name, nullptr};
    Refuse(why);
}

PathWriter::PathWriter(const Catalog& its_catalog, const Image& image) : Path(its_catalog, Cause::CannotSave) {
    for (const auto& each : catalog.routines) {
        Written& written = routines_[each.second.functions];
        if (written.routine == nullptr || each.second.named_by_user) written = {&each.second, false};
    }
    SortOutside();
    live_.reserve(image.coroutines.size());
    for (const CoroutineImage& each : image.coroutines) live_.emplace_back(each.record, live_.size());
    std::sort(live_.begin(), live_.end());
}

void PathWriter::SortOutside() {
    const auto add = [this](const Target& target, const std::string& name, bool is_variable) {
        outside_.push_back({reinterpret_cast<uintptr_t>(target.address), &target, &name, is_variable, outside_.size()});
    };
    for (const auto& each : catalog.objects) add(each.second.target, each.first, false);
    for (const auto& each : catalog.variables) add(each.second.target, each.first, true);
    std::sort(outside_.begin(), outside_.end(), [](const Outside& a, const Outside& b) {
        if (a.start != b.start) return a.start < b.start;
        return a.target->bytes != b.target->bytes ? a.target->bytes > b.target->bytes : a.around < b.around;
    });
    for (size_t i = 0; i < outside_.size(); ++i) {
        size_t around = i > 0 ? i - 1 : size_t{kNotListed};
        while (around != kNotListed && outside_[i].start - outside_[around].start >= outside_[around].target->bytes) {
            around = outside_[around].around;
        }
        outside_[i].around = around;
    }
}

Datum PathWriter::WriteMachine(void* node, const SaveFunctions& functions, bool wrapped) {
    const auto found = routines_.find(&functions);
    if (found == routines_.end()) {
        where = {nullptr, functions.origin().name, nullptr};
        Writer::Refuse("it has no stable name: give it to AddRoutine");
    }
    found->second.met = true;
    SavedMachine saved = {found->second.routine, {}, {}, {}, {}, {}, {}};
    At(*saved.routine, "state");
    if (wrapped && functions.wrapped == nullptr) Writer::Refuse("it runs inside an adapter, which cannot be saved");
    (wrapped ? *functions.wrapped : functions.node).write(node, saved, *this);
    return Object({{"current", saved.current},
                   {"delegates", saved.delegates},
                   {"fields", saved.fields},
                   {"into", saved.into},
                   {"relayed", saved.relayed},
                   {"routine", Datum::Text(saved.routine->name)},
                   {"state", saved.state}});
}

void PathWriter::WriteFields(SavedMachine& saved, int state, const FieldEntry* entries) {
    At(*saved.routine, "state");
    if (state < 0) RequireFinished(state);
    saved.state = Datum::Integer(state);
    if (state < 0) return;
    const Datum fields = List(saved.routine->functions->field_count);
    Enter(*saved.routine, entries, fields, state > 0);
    saved.fields = AsMembers(fields);
}

void PathWriter::Transfer(Level level, size_t index) {
    const Datum value = level.routine->functions->fields[index]->write(AddressOfField(level, index), *this);
    level.saved[index] = Datum(level.routine->outline.fields[index].name, value);
}

void PathWriter::EndNested(size_t nested) {
    Unnest(nested);
    if (nested == 0) inside_.clear();
}

Datum PathWriter::WriteReference(const void* address, const Wanted& wanted) {
    Datum saved = ReferOutside(address, wanted);
    if (saved.Is(Datum::Type::Absent)) saved = ReferInside(address, wanted);
    if (saved.Is(Datum::Type::Absent)) saved = ReferToMember(address, wanted);
    if (!saved.Is(Datum::Type::Absent)) return saved;
    Writer::Refuse(
        "it refers to an object that has no name: give that to AddObject or AddVariable as its own type, list it "
        "as a member of an added class, or refer to a whole variable of a routine that waits for this one");
}

// Whatever holds the address is this one, or is around it.
size_t PathWriter::LastOutsideFrom(const void* address) const {
    const auto before = [](uintptr_t at, const Outside& each) { return at < each.start; };
    const auto after = std::upper_bound(outside_.begin(), outside_.end(), reinterpret_cast<uintptr_t>(address), before);
    return after != outside_.begin() ? static_cast<size_t>(after - outside_.begin()) - 1 : size_t{kNotListed};
}

Datum PathWriter::ReferOutside(const void* address, const Wanted& wanted) {
    for (size_t i = LastOutsideFrom(address); i != kNotListed; i = outside_[i].around) {
        const Outside& each = outside_[i];
        if (reinterpret_cast<uintptr_t>(address) - each.start >= each.target->bytes) continue;
        if (wanted.convert(*each.target) != address) continue;
        return Object({{each.is_variable ? "variable" : "object", Datum::Text(*each.name)}});
    }
    return {};
}

Datum PathWriter::ReferInside(const void* address, const Wanted& wanted) {
    for (size_t depth = levels.size(); depth > 0 && !levels[depth - 1].indexed;) {
        levels[--depth].indexed = true;
        const SaveFunctions& functions = *levels[depth].routine->functions;
        for (size_t i = 0; i < functions.field_count; ++i) {
            void* const field = AddressOfField(levels[depth], i);
            const void* const content = functions.fields[i]->content(field).address;
            if (content != nullptr) inside_.emplace(content, Inside{field, depth, i});
        }
    }
    for (auto each = inside_.lower_bound(address); each != inside_.end() && each->first == address; ++each) {
        const Inside inside = each->second;
        if (inside.level >= levels.size()) continue;
        const std::vector<Outline::Field>& fields = levels[inside.level].routine->outline.fields;
        if (inside.field >= fields.size() || AddressOfField(levels[inside.level], inside.field) != inside.address)
            continue;
        if (wanted.convert(Process(inside.level, inside.field)) != address) continue;
        return Object({{"field", Datum::Text(fields[inside.field].name)}, {"level", Datum::Natural(inside.level)}});
    }
    return {};
}

Datum PathWriter::ReferToMember(const void* address, const Wanted& wanted) {
    for (size_t i = LastOutsideFrom(address); i != kNotListed; i = outside_[i].around) {
        const Outside& each = outside_[i];
        if (!each.is_variable || reinterpret_cast<uintptr_t>(address) - each.start >= each.target->bytes) continue;
        auto members = member_maps.find(*each.name);
        if (members == member_maps.end()) {
            const KnownVariable& variable = catalog.variables.at(*each.name);
            Datum value = variable.functions->write(variable.target.address, *this);
            members = member_maps.emplace(*each.name, MemberMap(catalog, variable, value)).first;
        }
        const std::string* const keys = members->second.KeysOf(address, wanted);
        if (keys == nullptr) {
            Writer::Refuse("it refers to a member of variable " + Quoted(*each.name) +
                           " that cannot be found from its keys: give that member to AddObject too");
        }
        return Object({{"bytes", wanted.sort == MemberSort::PlainClass ? Datum::Natural(wanted.bytes) : Datum()},
                       {"member", Datum::Text(*keys)},
                       {"variable", Datum::Text(*each.name)}});
    }
    return {};
}

size_t PathWriter::IndexOf(const Record* record) const {
    const auto found = std::lower_bound(live_.begin(), live_.end(), std::make_pair(record, size_t{0}));
    return found != live_.end() && found->first == record ? found->second : size_t{kNotListed};
}

Datum PathWriter::WriteHandle(const Coroutine& handle) {
    const Record* record = RecordOf(handle);
    if (record == nullptr) {
        return handle == Coroutine() ? Datum(nullptr) : Object({{"refused", NameIn(kCauseNames, handle.Why())}});
    }
    const size_t index = IndexOf(record);
    if (index != kNotListed) return Object({{"coroutine", Datum::Natural(index)}});
    if (record->Alive()) Writer::Refuse("it holds a Coroutine of another scheduler");
    const auto known = ended_indices_.emplace(record, ended_.size());
    if (known.second) ended_.push_back(handle);
    return Object({{"ended", Datum::Natural(known.first->second)}});
}

Datum PathWriter::WriteRequest(const Request& request, const void* head) {
    const Kind kind = request.GetKind();
    if (kind >= Kind::OwnedWait && head != scheduled_top) {
        Writer::Refuse("it holds a child or a wait that no scheduler has taken");
    }
    if (kind == Kind::NextFrame || kind >= Kind::Failed) return nullptr;
    return Object({{"length", Datum::Integer(kind >= Kind::GameTimer ? request.As<Nanoseconds>() : 0)},
                   {"wait", NameIn(kRequestNames, kind)}});
}

Datum PathWriter::WriteEnded() {
    const Datum saved = List(ended_.size());
    for (size_t i = 0; i < ended_.size(); ++i) {
        const RecordExtras* const extras =
            RecordOf(ended_[i])->has_extras ? RecordOf(ended_[i])->FindExtras() : nullptr;
        const bool threw = extras != nullptr && extras->failure.Pending();
        saved[i] = Object({{"cause", NameIn(kCauseNames, ended_[i].Why())},
                           {"message", threw ? Datum::Text(Copy(MessageOfFailure(extras->failure))) : Datum()},
                           {"status", NameIn(kStatusNames, ended_[i].GetStatus())}});
    }
    return saved;
}

Datum PathWriter::WriteOutlines() {
    std::vector<const KnownRoutine*> met;
    for (const auto& each : routines_) {
        if (each.second.met) met.push_back(each.second.routine);
    }
    const Datum saved = List(met.size());
    for (size_t i = 0; i < met.size(); ++i) saved[i] = Datum(met[i]->name, met[i]->outline.Write(*this));
    return AsMembers(saved);
}

}  // namespace detail
}  // namespace movenext

#endif
