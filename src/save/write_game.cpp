// Writes a whole game. Each coroutine becomes text as soon as it is written, so the game is never in memory as a whole.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "envelope.hpp"
#include "exceptions.hpp"
#include "saving_archive.hpp"

namespace movenext {
namespace detail {
namespace {

class Saver {
public:
    Saver(StateList& state, const Image& image) : state_(state), image_(image), writer_(state, image) {
        for (const CoroutineImage& each : image.coroutines) {
            if (each.borrower_number != 0) borrowers_.push_back(each.borrower_number);
        }
        std::sort(borrowers_.begin(), borrowers_.end());
        for (const auto& owner : state.owners) ids_[owner.second] = &owner.first;
    }

    std::string Write() try {
        for (const OwnerImage& owner : image_.owners) {
            if (owner.serial != 0) RequireSaveable(owner, *AsOwner(*owner.group));
        }
        SavingArchive archive(state_.core, writer_, nullptr);
        for (const CoroutineImage& each : image_.coroutines) {
            if (each.place >= Place::Woken || each.record->has_extras) archive.Prepare(each.record->GetRequest());
        }
        Document clocks(Json::object());
        ClockState clock_state = image_.clocks;
        archive.Begin(clocks.json);
        Transfer(archive, clock_state);

        envelope_.Open("", true, 9);
        envelope_.Add("clocks", clocks);
        WriteCoroutines();
        Document kinds(Json::object());
        Document variables = WriteVariables(kinds.json);
        Document shared = writer_.WriteShared();
        if (!shared.json.empty()) variables.json[kSharedKey].swap(shared.json);
        writer_.RequireNothingUnlisted(image_);
        envelope_.Add("ended", writer_.WriteEnded());
        envelope_.Add("kinds", kinds);
        envelope_.Open("objects", false, state_.objects_in_order.size());
        for (const std::string* id : state_.objects_in_order) envelope_.Add("", Json(*id));
        envelope_.Close();
        WriteOwners(archive);
        envelope_.Add("queued", WriteQueued());
        envelope_.Add("routines", writer_.WriteOutlines());
        AddVariables(variables.json);
        envelope_.Close();
        return envelope_.Finish();
    } catch (const Error& error) {
        RefuseWith(error.Why(), "cannot save " + writer_.where.Describe(writer_.members) + ": " + error.what());
    }

private:
    // An owner without an id is left out, if the game would not miss it.
    void RequireSaveable(const OwnerImage& image, const OwnerGroup& owner) {
        const auto id = ids_.find(&owner);
        const bool lists_members = owner.class_info != nullptr && owner.class_info->lists_members;
        if (id != ids_.end()) {
            writer_.where = {"owner", id->second->c_str(), nullptr};
            if (!image.names.empty())
                Writer::Refuse("a load would lose its routine " + Quoted(image.names.front()->text) +
                               ": call RegisterRoutine in its constructor");
            const auto object = state_.objects.find(*id->second);
            if (!lists_members || object == state_.objects.end() || state_.catalog.ClassOf(owner) != nullptr) return;
            const TargetType& type = *object->second.target.type;
            const bool is_attached = owner.embeddable && object->second.has_members && type.bytes == owner.object_size;
            if (type.type() == owner.class_info->type() || is_attached) return;
            Writer::Refuse("it has a Members(keep): give it to AddObject as a " + ClassNameOf(owner) +
                           ", and not as a base of that");
        }
        const auto is_base_class = [&owner](const Catalog::Class& each) {
            return each.second.is_base_of(*owner.behaviour);
        };
        const auto& classes = state_.catalog.classes;
        const bool is_missed =
            owner.behaviour != nullptr && (lists_members || (owner.made_by_game && !owner.embeddable) ||
                                           std::any_of(classes.begin(), classes.end(), is_base_class));
        if (!is_missed && image.coroutines == 0) return;
        const Record* record = owner.first;
        while (record != nullptr && writer_.IndexOf(record) == GameWriter::kNotListed) record = record->next_in_group;
        const std::string name = ClassNameOf(owner);
        writer_.where = {nullptr, record != nullptr ? NameOf(*record) : "the game", nullptr};
        Writer::Refuse((record != nullptr ? "its owner" : "a " + name) + " has no id: " +
                       (owner.embeddable ? "list it in a Members(keep), outside any container or smart pointer"
                                         : "call AddClass<" + name + ">(name)") +
                       ", or give it to AddObject");
    }

    void WriteCoroutines() {
        envelope_.Open("coroutines", false, image_.coroutines.size());
        for (size_t i = 0; i < image_.coroutines.size(); ++i) {
            const auto early = branches_.find(i);
            early != branches_.end() ? envelope_.Add("", early->second) : envelope_.Add("", WriteCoroutine(i));
            branches_.erase(i);
        }
        envelope_.Close();
    }

    // A branch is written from inside its waiter, whose fields it may refer to.
    Document WriteCoroutine(size_t index) {
        CoroutineImage image = image_.coroutines[index];
        const Record& record = *image.record;
        if (image.borrower_number != 0) {
            const auto after = std::upper_bound(borrowers_.begin(), borrowers_.end(), image.borrower_number);
            image.borrower_number = static_cast<uint64_t>(after - borrowers_.begin());
        }
        const GameWriter::Nested nested(writer_);
        GracefulStop* const stop = GracefulStop::In(*record.top);
        const bool has_machines = stop == nullptr && !IsWaitingBranch(*record.top);
        Document saved(ObjectOf(
            "stack", has_machines ? writer_.WriteStack(record.top, NodeTypeOf<Yield>::kType, true) : Json::array()));
        writer_.where = {nullptr, NameOf(record), nullptr};
        if (record.GivenName() != nullptr) saved.json["name"] = WriteText(record.GivenName());
        if (record.Stopping()) saved.json["stopping"] = WriteEnding(image_.stopping.at(index), state_.catalog, writer_);

        SavingArchive archive(state_.core, writer_,
                              [this](size_t part) { branches_.emplace(part, WriteCoroutine(part)); });
        archive.Begin(saved.json);
        archive.lost = record.Lost();
        Transfer(archive, image, image_.coroutines.size());
        if (stop != nullptr) Transfer(archive, *stop);
        Transfer(archive, record.GetRequest(), image);
        return saved;
    }

    // For a key that sorts after the others, which saves a search.
    static Json& Append(Json& object, const std::string& key) {
        auto& members = object.get_ref<Json::object_t&>();
        return members.emplace_hint(members.end(), key, nullptr)->second;
    }

    // The program decides the capacity of a channel that is a variable.
    Document WriteVariables(Json& kinds) {
        const Writer::ElementSink sink = [this](const Document& element) { elements_.Add(element); };
        Document saved(Json::object());
        for (const auto& each : state_.variables) {
            writer_.where = {"variable", each.first.c_str(), nullptr};
            const bool packs = IsPackedKind(AsText(Append(kinds, each.first) = each.second.type->kind()));
            const size_t first = elements_.Count();
            writer_.element_sink = packs ? &sink : nullptr;
            Json& value = Append(saved.json, each.first);
            value = each.second.type->write(each.second.address, writer_);
            if (elements_.Count() != first) ToBinary(PackedList{first, elements_.Count() - first}).swap(value);
            if (each.second.type->target->signal != nullptr && value.is_object()) value.erase("capacity");
        }
        return saved;
    }

    void AddVariables(Json& variables) {
        envelope_.Open("variables", true, variables.size());
        for (auto& each : variables.get_ref<Json::object_t&>()) {
            each.second.is_binary() ? envelope_.Add(each.first, elements_, FromBinary<PackedList>(each.second))
                                    : envelope_.Add(each.first, std::move(each.second));
        }
        envelope_.Close();
    }

    void WriteOwners(SavingArchive& archive) {
        envelope_.Open("owners", false, ids_.size() + 1);
        for (OwnerImage owner : image_.owners) {
            if (owner.serial != 0 && ids_.count(owner.group) == 0) continue;
            Document saved(ObjectOf("id", owner.serial != 0 ? Json(*ids_[owner.group]) : Json()));
            archive.Begin(saved.json);
            Transfer(archive, owner, image_.clocks);
            envelope_.Add("", saved);
        }
        envelope_.Close();
    }

    // Only the order within a queue has a meaning. Sorting the queues keeps the timer wheel's layout out of the file.
    Document WriteQueued() const {
        std::vector<std::tuple<Place, Nanoseconds, size_t>> order;
        order.reserve(image_.queued.size());
        for (const Record* record : image_.queued)
            order.emplace_back(record->place, IsTimer(record->place) ? record->deadline : 0, order.size());
        std::sort(order.begin(), order.end());
        Document saved(Json::array());
        for (const auto& each : order) saved.json.push_back(writer_.IndexOf(image_.queued[std::get<2>(each)]));
        return saved;
    }

    StateList& state_;
    const Image& image_;
    std::vector<uint64_t> borrowers_;  // their numbers, in order
    GameWriter writer_;
    EnvelopeWriter envelope_;
    WrittenValues elements_;  // of the variables of a packed kind
    std::map<const Group*, const std::string*> ids_;
    std::map<size_t, Document> branches_;  // written, and waiting for their turn in the list
};

}  // namespace

std::string WriteGame(Core& core, const Catalog& catalog) {
    Image image;
    CaptureImage(core, image, Cause::CannotSave);
    StateList state(core, catalog);
    state.RequireNoneIsReplaced();
    state.AddAllReplaceable();
    state.Index(Cause::CannotSave);
    return Saver(state, image).Write();
}

}  // namespace detail
}  // namespace movenext

#endif
