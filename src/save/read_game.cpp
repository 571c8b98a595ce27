// Reads a save into an Installation: first the clocks and the owners, then the variables, and then each coroutine.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "../snapshot/game_copy.hpp"
#include "consistency.hpp"
#include "exceptions.hpp"
#include "loading_archive.hpp"

namespace movenext {
namespace detail {
namespace {

class ReplaceWithCopies final : public MemberVisitor {
public:
    explicit ReplaceWithCopies(Journal& journal) : journal_(journal) {}

    void Visit(const char* /*name*/, void* member, void* /*counterpart*/, const MemberType& type) override {
        if (type.list != nullptr) return type.list(member, nullptr, *this);
        if (type.copy == nullptr) return journal_.ReplaceBytes(member, member, type.layout->size);
        if (type.copies_whole) type.replace(member, member, journal_);
    }

private:
    Journal& journal_;
};

// The Behaviours that a load creates, until it is known to succeed. Their constructors and destructors run on copies of
// the listed variables, so that a count which they keep does not change.
class ProvisionalBehaviours {
public:
    explicit ProvisionalBehaviours(StateList& state) : state_(state) {
        state.core.owners.suppress_notifications = true;
    }
    ProvisionalBehaviours(const ProvisionalBehaviours&) = delete;
    ProvisionalBehaviours& operator=(const ProvisionalBehaviours&) = delete;
    // Destroys the Behaviours, and any that their constructors have created, unless Commit() has been called.
    ~ProvisionalBehaviours();

    // Creates an object for each id that names an added class, and adds it to the StateList.
    void Create(Scheduler& scheduler, const Json& ids);
    void Commit() { first_serial_ = 0, state_.core.owners.suppress_notifications = false; }

private:
    StateList& state_;
    Journal copies_;
    uint64_t first_serial_ = 0;
};

void ProvisionalBehaviours::Create(Scheduler& scheduler, const Json& ids) {
    for (const Json& each : AsList(ids)) {
        const std::string& id = AsText(each);
        const Catalog::Class* const known_class = state_.catalog.ClassOf(id);
        if (known_class == nullptr || state_.objects.count(id) != 0) continue;
        if (first_serial_ == 0) {
            ReplaceWithCopies replace(copies_);
            for (const auto& variable : state_.variables)
                replace.Visit(nullptr, variable.second.address, nullptr, *variable.second.type->copy);
            first_serial_ = SharedRuntime().last_serial + 1;
        }
        state_.AddReplaceable(id, Access::Inside<Owner>(known_class->second.create(scheduler)));
    }
    copies_.ShowOld();
}

// Runs the destructors on the copies of the variables, as the constructors were.
ProvisionalBehaviours::~ProvisionalBehaviours() {
    if (first_serial_ != 0) {
        copies_.ShowNew();
        while (Behaviour* const created = CreatedAfter(state_.core, first_serial_ - 1)) created->Destroy();
    }
    state_.core.owners.suppress_notifications = false;
}

class Loader {
public:
    Loader(StateList& state, SavedGame& saved)
        : state_(state),
          saved_(saved),
          installation_(state.core),
          patch_(state),
          reader_(state, patch_, installation_, saved) {}

    std::vector<std::string> Read() try {
        Json& game = saved_.Game();
        patch_.Apply(saved_);
        LoadingArchive archive(installation_, reader_, nullptr);
        archive.Begin(Member(game, "clocks"));
        Transfer(archive, image_.clocks);
        ReadOwners(archive, Member(game, "owners"));
        patch_.RequireNoDifference();
        MakeRecords(game);
        reader_.ReadVariables();
        for (size_t i = 0; i < groups_.size(); ++i) {
            if (installation_.tops[i] == nullptr) ReadCoroutine(i, false);
        }
        reader_.where = {nullptr, "the game", nullptr};
        PrepareChannels();
        return patch_.adapted.List(true);
    } catch (const Error& error) {
        const bool is_a_patch = error.Why() == Cause::BadSave && !reader_.members.empty();  // members have no kinds
        RefuseWith(is_a_patch ? Cause::SaveOutOfDate : error.Why(),
                   "cannot load " + reader_.where.Describe(reader_.members) + ": " + error.what());
    }

    // Gives the Behaviours whose Start() is to begin their transient routines again.
    std::vector<WeakRef<Behaviour>> Commit(ProvisionalBehaviours& behaviours) {
        installation_.Prepare(image_, [this](const OwnerGroup& owner) { return state_.IsReplaceable(owner); }, true);
        behaviours.Commit();
        installation_.Commit(image_);
        for (ChannelContents& each : installation_.channels) each.channel->WakeWaiters();
        for (size_t i = 0; i < groups_.size(); ++i) {
            if (patch_.ResultOf(i) == Patch::LoadResult::Stopped) reader_.coroutines[i].Stop();
        }
        return std::move(installation_.to_start_again);
    }

private:
    void ReadOwners(LoadingArchive& archive, Json& owners) {
        std::map<std::string, Group*> left = state_.owners;
        AsList(owners);
        for (Json& saved : owners) {
            const Json& id = Member(saved, "id");
            Group* const group =
                image_.owners.empty() ? &state_.core.owners.ownerless : Exchange<Group*>(left[AsText(id)], nullptr);
            if (group == nullptr && state_.objects.count(AsText(id)) != 0)
                RefuseWith(Cause::SaveOutOfDate, "owner " + Quoted(id) + " cannot own coroutines");
            if (group == nullptr) {
                patch_.NoteMissing(AsText(id));
                continue;
            }
            image_.owners.emplace_back(*group);
            archive.Begin(saved);
            Transfer(archive, image_.owners.back(), image_.clocks);
            if (!image_.owners.back().active && image_.owners.back().coroutines != 0)
                RefuseDamaged("an inactive owner has coroutines");
        }
        if (image_.owners.empty()) RefuseDamaged("the scheduler is not among its owners");
        for (const auto& each : left) {
            if (each.second != nullptr) AddNewOwner(each.first, *AsOwner(*each.second));
        }
    }

    // An owner that the save lacks loses its coroutines like any other, and must not be left without them.
    void AddNewOwner(const std::string& id, OwnerGroup& group) {
        image_.owners.emplace_back(group);
        OwnerImage& owner = image_.owners.back();
        owner.clock.game_at_change = owner.clock.local_at_change = image_.clocks.game;
        const Record* lost = group.first;
        while (lost != nullptr && (!lost->Alive() || lost->transient)) lost = lost->next_in_group;
        if (group.alive != 0 && lost == nullptr) return;  // it has only transient coroutines, which go on
        const std::string which = "owner " + Quoted(id) + " is not in the save";
        if (group.behaviour != nullptr) {
            patch_.adapted.Add(which + ", and will Start() afresh");
        } else if (lost != nullptr) {
            patch_.AddDifference(which + ", and has no Start() to replace its coroutines: start them after the load");
        }
        owner.started = false;
        owner.names.clear();
    }

    // Every record is made first, so that a handle can be read before its coroutine is.
    void MakeRecords(const Json& game) {
        const size_t count = saved_.CoroutineCount();
        for (const OwnerImage& owner : image_.owners) {
            if (owner.coroutines > count - groups_.size()) RefuseDamaged("its owners have too many coroutines");
            groups_.insert(groups_.end(), owner.coroutines, &owner);
        }
        if (groups_.size() != count) RefuseDamaged("a coroutine has no owner");
        installation_.tops.resize(count);
        image_.coroutines.reserve(count);
        reader_.coroutines.reserve(count);
        for (size_t i = 0; i < count; ++i) {
            reader_.coroutines.push_back(NewHandle());
            image_.coroutines.emplace_back(*RecordOf(reader_.coroutines.back()));
        }
        for (const Json& saved : AsList(Member(game, "ended"))) {
            const Ending ending = ReadEnding(saved, state_.catalog, reader_);
            reader_.ended.push_back(NewHandle());
            Record& record = *RecordOf(reader_.ended.back());
            if (ending.failure.Pending()) NotNull(record.MakeExtras());
            record.SetOutcome(ending.status);
            ending.GiveTo(record);
        }
        queued_.resize(count);
        for (const Json& each : AsList(Member(game, "queued"))) {
            const size_t index = AsIndex(each, count);
            if (queued_[index]) RefuseDamaged("a coroutine is queued twice");
            queued_[index] = true;
            const Patch::LoadResult result = patch_.ResultOf(index);
            if (result == Patch::LoadResult::Kept ||
                (result == Patch::LoadResult::Restarted && Flag(saved_.GetCoroutine(index).json, "lost")))
                image_.queued.push_back(image_.coroutines[index].record);
        }
    }

    Coroutine NewHandle() const {
        Coroutine handle;
        Record* const record = Access::Inside(handle) = NotNull(NewRecord(state_.core.runner.store));
        record->context = &state_.core.owners.ownerless;
        record->store = state_.core.runner.store;
        return handle;
    }

    void ReadCoroutine(size_t index, bool is_part) {
        const GameReader::Nested nested(reader_);
        Node<Yield>*& top = installation_.tops[index];
        CoroutineImage& image = image_.coroutines[index];
        const Patch::LoadResult result = patch_.ResultOf(index);
        Document saved = result != Patch::LoadResult::Stopped ? saved_.GetCoroutine(index) : Document();
        if (result != Patch::LoadResult::Stopped)
            reader_.ReadStack(Member(saved.json, "stack"), NodeTypeOf<Yield>::kType, static_cast<void*>(&top));
        size_t depth = top != nullptr ? Member(saved.json, "stack").size() : 0;
        if (top == nullptr) {
            top = NotNull(saved.json.contains("destroys") ? New<GracefulStop>() : NewWaitingBranch(nullptr));
            top->state = 1;
        }
        for (Node<Yield>* outer = top->parent; outer != nullptr; outer = outer->parent)
            Access::Inside(outer->current.value) = Request(Kind::Nesting, --depth);
        if (result == Patch::LoadResult::Stopped) return WaitAFrame(index, is_part);

        reader_.where = {nullptr, NameOfOutermost(*top), nullptr};
        std::vector<const CoroutineImage*> parts;
        LoadingArchive archive(installation_, reader_,
                               [&](size_t part) { ReadPart(index, part), parts.push_back(&image_.coroutines[part]); });
        archive.Begin(saved.json);
        ReadRecord(index, archive, saved.json);
        if (is_part) NotNull(image.record->MakeExtras());
        if (result == Patch::LoadResult::Restarted) return WaitAFrame(index, is_part);
        if (GracefulStop* const stop = GracefulStop::In(*top)) Transfer(archive, *stop);

        DropStrayWaits(saved.json, image, is_part);
        const size_t stages = installation_.stages.size();
        Request& request = Access::Inside(top->current.value);
        Transfer(archive, request, image);
        if (Race* const race = request.FindWait<Race>()) CheckRace(*race, image, parts, installation_);
        const bool is_offered = installation_.stages.size() != stages && ChannelWait::In(request) != nullptr;
        if (!CheckWait(image, request, {queued_[index], is_part, !parts.empty(), is_offered}))
            RefuseDamaged("its wait, place and queue disagree");
    }

    void ReadPart(size_t waiter, size_t part) {
        if (groups_[part] != groups_[waiter] || installation_.tops[part] != nullptr)
            RefuseDamaged("a branch does not belong to its race");
        const Where where = reader_.where;
        ReadCoroutine(part, true);
        reader_.where = where;
    }

    void ReadRecord(size_t index, LoadingArchive& archive, const Json& saved) {
        CoroutineImage& image = image_.coroutines[index];
        Transfer(archive, image, groups_.size());
        if (groups_[index]->clock.paused && (image.flags & Record::kEnding) == 0) image.flags |= Record::kOwnerPaused;
        if (image.borrower_number != 0) {
            while (borrower_numbers_.size() < image.borrower_number)
                borrower_numbers_.push_back(++SharedRuntime().last_serial);
            image.borrower_number = borrower_numbers_[static_cast<size_t>(image.borrower_number - 1)];
        }
        const Json* const stopping = Find(saved, "stopping");
        if (stopping != nullptr) {
            image_.stopping[index] = ReadEnding(*stopping, state_.catalog, reader_);
            image.flags |= Record::kStopping;
        }
        if (stopping != nullptr || image.borrower_number != 0 || image.paused_time != kNotANumber ||
            image.resumed_by_condition)
            NotNull(image.record->MakeExtras());
        const Json* const name = Find(saved, "name");
        if (name == nullptr) return;
        RoutineName* const known = FindName(*groups_[index]->group, ReadText(*name));
        if (known == nullptr || !known->registered) {
            RefuseWith(Cause::NotAdded,
                       "it was started as " + Quoted(*name) +
                           ": call RegisterRoutine before the load, and not in Start(), which a load skips");
        }
        NotNull(image.record->MakeExtras())->named.name = known;
    }

    // Replaces the saved wait with a wait for the next frame. A coroutine that has lost a race has only its clean-up to
    // come.
    void WaitAFrame(size_t index, bool is_part) {
        CoroutineImage& image = image_.coroutines[index];
        Access::Inside(installation_.tops[index]->current.value) = Request();
        if ((image.flags & Record::kLost) != 0) {
            if (image.place != Place::Woken || !(queued_[index] || is_part)) RefuseDamaged("it is lost");
            return;
        }
        if ((image.flags & (Record::kEnding | Record::kStopping)) != 0)
            Refuse(Cause::SaveOutOfDate, "it cannot restart, since it is being stopped");
        image.place = Place::NextFrame;
        if ((image.flags & (Record::kPaused | Record::kOwnerPaused)) == 0) image_.queued.push_back(image.record);
    }

    // The items that the abandoned game has left in a channel that is not listed must not reach the loaded game.
    void PrepareChannels() {
        std::map<const ChannelState*, size_t> reserved;
        for (const auto& each : installation_.stages) {
            if (each.first->sends ||
                (each.second != ChannelWait::Stage::Reserved && each.second != ChannelWait::Stage::Held))
                continue;
            ++reserved[&each.first->channel];
        }
        for (const auto& each : reserved) {
            const auto contents = reader_.channels.find(each.first);
            if (contents == reader_.channels.end() || each.second > contents->second->items.Count())
                RefuseDamaged("more of a channel's items are reserved than it has");
        }
        for (ChannelState& channel : state_.core.channels) {
            if (channel.size != 0 && reader_.channels.count(&channel) == 0 && state_.IsUnlistedChannel(channel))
                installation_.channels.emplace_back(channel, channel.closed);
        }
    }

    StateList& state_;
    SavedGame& saved_;
    Image image_;
    Installation installation_;
    Patch patch_;
    GameReader reader_;
    std::vector<const OwnerImage*> groups_;  // this and the next have an element for each coroutine
    std::vector<bool> queued_;
    std::vector<uint64_t> borrower_numbers_;  // by rank
};

}  // namespace

std::vector<std::string> ReadGame(Scheduler& scheduler, const Catalog& catalog, SavedGame& saved, bool commit) {
    Core& core = Access::Inside(scheduler);
    core.RequireNext(Phase::BetweenFrames);
    std::vector<std::string> report;
    std::vector<WeakRef<Behaviour>> to_start_again;
    {
        StateList state(core, catalog);
        state.RequireNoneIsReplaced();
        ProvisionalBehaviours behaviours(state);
        behaviours.Create(scheduler, Member(saved.Game(), "objects"));
        state.Index(Cause::SaveOutOfDate);
        Loader loader(state, saved);
        report = loader.Read();
        if (commit) to_start_again = loader.Commit(behaviours);
    }
    BeginTransientsAgain(core, [&] { return StateList(core, catalog).AsRoots(); }, to_start_again);
    return report;
}

}  // namespace detail
}  // namespace movenext

#endif
