// The scheduler assumes that its records are consistent, so every rule about them is checked here.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include <cmath>
#include <movenext/save/game.hpp>
#include <movenext/save/names.hpp>
#include <movenext/save/patch.hpp>
#include <movenext/save/signal_waits.hpp>

namespace movenext {
namespace detail {
namespace {

// The variables have their loaded values while the coroutines are read, since those may be walking them.
class StagedVariables {
public:
    StagedVariables() = default;
    StagedVariables(const StagedVariables&) = delete;
    StagedVariables& operator=(const StagedVariables&) = delete;
    ~StagedVariables() { SwapOut(); }

    void* Read(const KnownVariable& variable, const Datum& saved, Reader& reader) {
        const VariableFunctions& functions = *variable.functions;
        Loaded loaded(functions.read(variable.target.address, saved, reader), functions.destroy);
        staged_.emplace_back(&variable, std::move(loaded));
        return staged_.back().second.get();
    }
    void SwapIn() {
        for (; swapped_ < staged_.size(); ++swapped_) Swap(staged_[swapped_]);
    }
    void SwapOut() {
        while (swapped_ > 0) Swap(staged_[--swapped_]);
    }
    void Keep() { swapped_ = 0; }

private:
    using Loaded = std::unique_ptr<void, void (*)(void*)>;
    using Staged = std::pair<const KnownVariable*, Loaded>;

    static void Swap(const Staged& each) { each.first->functions->swap(each.first->target.address, each.second.get()); }

    std::vector<Staged> staged_;
    size_t swapped_ = 0;
};

class GameReader {
public:
    GameReader(Core& core, const Catalog& catalog)
        : core_(core), catalog_(catalog), reader_(catalog), patch_(catalog, reader_) {}

    std::vector<std::string> Read(const Datum& game) try {
        patch_.Apply(game);
        ReadClocks(Member(game, "clocks"), image_.clocks);
        ReadOwners(Member(game, "owners"));
        patch_.RequireNoDifference();
        MakeRecords(game);
        for (const auto& each : reader_.saved_variables) {
            reader_.where = {"variable", each.first, nullptr};
            const KnownVariable& variable = catalog_.variables.at(each.first);
            void* const loaded = variables_.Read(variable, *each.second, reader_);
            if (variable.functions->signal == nullptr || loaded == nullptr) continue;
            signals_.NoteChannel(*static_cast<ChannelContents*>(loaded));
        }
        variables_.SwapIn();
        for (size_t i = 0; i < saved_->Size(); ++i) {
            if (image_.coroutines[i].top == nullptr) ReadCoroutine(i);
        }
        return patch_.adapted.List(true);
    } catch (const Error& error) {
        RefuseWith(error.Why(), "cannot load " + reader_.DescribeWhere() + ": " + error.what());
    }

    void Commit(Population& population) {
        std::vector<Node<Yield>*> tops;
        tops.reserve(image_.coroutines.size());
        OrderOwners(core_, image_);
        image_.owners.insert(image_.owners.end(), new_owners_.begin(), new_owners_.end());
        for (CoroutineImage& each : image_.coroutines) tops.push_back(Exchange<Node<Yield>*>(each.top, nullptr));
        for (const OwnerImage& owner : image_.owners) ++owner.group->pins;
        EndTheOldGame(population);
        variables_.Keep();
        Install(core_, image_, tops.data(), [this] { signals_.InstallChannels(); });
        for (const OwnerImage& owner : image_.owners) owner.group->Unpin();
        signals_.WakeWaiters();
        for (size_t i = 0; i < tops.size(); ++i) {
            if (patch_.FateOf(i) == Patch::Fate::Stopped) reader_.coroutines[i].Stop();
        }
    }

private:
    // What its destructors do, such as lowering a count or raising an event, must not reach the loaded game.
    void EndTheOldGame(Population& population) {
        variables_.SwapOut();
        Image nothing;
        nothing.clocks = core_.clock;
        Install(core_, nothing, nullptr);
        population.Replace();
        variables_.SwapIn();
    }

    static double AsRemainder(const Datum& saved) {
        return AsReal(Expect(std::fabs(AsReal(saved)) <= 1024, saved, "in range"));
    }
    static double AsScale(const Datum& saved) {
        return AsReal(Expect(std::isfinite(AsReal(saved)) && AsReal(saved) >= 0, saved, "a time scale"));
    }

    static void ReadClocks(const Datum& saved, ClockState& clocks) {
        clocks.frames = static_cast<uint64_t>(AsBetween(Member(saved, "frames"), 0, kNever));
        clocks.game = AsBetween(Member(saved, "game"), 0, kEndOfTime);
        clocks.real = AsBetween(Member(saved, "real"), 0, kEndOfTime);
        clocks.fixed = AsBetween(Member(saved, "fixed"), 0, (std::min)(clocks.game + kTolerance, kEndOfTime));
        clocks.game_delta = AsBetween(Member(saved, "game_delta"), 0, clocks.game);
        clocks.real_delta = AsBetween(Member(saved, "real_delta"), 0, clocks.real);
        clocks.fixed_step = AsBetween(Member(saved, "fixed_step"), 1, kEndOfTime + 1);
        clocks.maximum_delta = AsBetween(Member(saved, "maximum_delta"), 1, kNever);
        clocks.game_remainder = AsRemainder(Member(saved, "game_remainder"));
        clocks.real_remainder = AsRemainder(Member(saved, "real_remainder"));
        if (saved.Find("ahead") != nullptr) {
            clocks.game_ahead = AsBetween(Member(Member(saved, "ahead"), "game"), 0, clocks.game);
            clocks.real_ahead = AsBetween(Member(Member(saved, "ahead"), "real"), 0, clocks.real);
        }
        SetTimeScale(clocks, AsScale(Member(saved, "scale")));
    }

    void ReadOwners(const Datum& owners) {
        std::map<std::string, Group*> groups = catalog_.Groups(core_, Cause::SaveOutOfDate);
        for (const Datum& saved : AsList(owners)) {
            const Datum& id = Member(saved, "id");
            const bool first = image_.owners.empty();
            Group* group = first ? &core_.owners.ownerless : Exchange<Group*>(groups[AsText(id).String()], nullptr);
            if (group == nullptr && catalog_.objects.count(AsText(id).String()) == 0) {
                patch_.NoteMissing(AsText(id).String());
                continue;
            }
            if (group == nullptr) RefuseWith(Cause::SaveOutOfDate, "owner " + Quoted(id) + " cannot own coroutines");
            OwnerImage owner(*group);
            owner.coroutines = AsIndex(Member(saved, "coroutines"), kMaximumCoroutines);
            owner.active = first || AsBool(Member(saved, "active"));
            owner.enabled = AsBool(Member(saved, "enabled"));
            owner.started = AsBool(Member(saved, "started"));
            owner.clock.game_at_change = AsBetween(Member(saved, "game_at_change"), 0, image_.clocks.game);
            owner.clock.local_at_change = AsBetween(Member(saved, "local_at_change"), 0, kEndOfTime);
            SetTimeScale(owner.clock, first ? 1 : AsScale(Member(saved, "scale")));
            owner.clock.paused = !first && Flag(saved, "paused");
            if (owner.clock.paused) paused_groups_.insert(group);
            if (!owner.active && owner.coroutines != 0) Damaged("an inactive owner has coroutines");
            image_.owners.push_back(owner);
        }
        if (image_.owners.empty()) Damaged("the scheduler is not among its owners");
        for (const auto& each : groups) {
            if (each.second != nullptr) StartAgain(each.first, *each.second);
        }
    }

    // An owner that the save lacks loses its coroutines like any other, and must not be left without them.
    void StartAgain(const std::string& id, Group& group) {
        OwnerImage owner(group);
        const std::string which = "owner " + Quoted(id) + " is not in the save";
        const bool loses_coroutines = HasSavedCoroutines(group);
        if (group.alive != 0 && !loses_coroutines) return;  // its transient ones go on
        if (static_cast<OwnerGroup&>(group).behaviour != nullptr) {
            patch_.adapted.Add(which + ", and will Start() afresh");
        } else if (loses_coroutines) {
            patch_.Differs(which + ", and has no Start() to replace its coroutines: start them after the load");
        }
        owner.started = false;
        owner.clock.game_at_change = owner.clock.local_at_change = image_.clocks.game;
        new_owners_.push_back(owner);
    }
    static bool HasSavedCoroutines(const Group& group) {
        const Record* record = group.first;
        while (record != nullptr && (!record->Alive() || record->transient)) record = record->next_in_group;
        return record != nullptr;
    }

    // Every record is made first, so that a handle can be read before its coroutine is.
    void MakeRecords(const Datum& game) {
        saved_ = &AsList(Member(game, "coroutines"));
        for (const OwnerImage& owner : image_.owners) {
            if (owner.coroutines > saved_->Size() - groups_.size()) Damaged("its owners have too many coroutines");
            groups_.insert(groups_.end(), owner.coroutines, owner.group);
        }
        if (groups_.size() != saved_->Size()) Damaged("a coroutine has no owner");
        image_.coroutines.reserve(saved_->Size());
        for (size_t i = 0; i < saved_->Size(); ++i) {
            reader_.coroutines.push_back(NewHandle());
            image_.coroutines.emplace_back(*RecordOf(reader_.coroutines.back()));
        }
        for (const Datum& ending : AsList(Member(game, "ended"))) reader_.ended.push_back(ReadEnded(ending));
        ReadQueued(AsList(Member(game, "queued")));
    }

    Coroutine NewHandle() {
        Coroutine handle;
        Record* record = Access::Inside(handle) = NotNull(NewRecord(core_.runner.store));
        record->context = &core_.owners.ownerless;
        record->store = core_.runner.store;
        return handle;
    }

    Coroutine ReadEnded(const Datum& saved) {
        const auto status = AsOneOf<CoroutineStatus>(Member(saved, "status"), kStatusNames);
        Expect(status != CoroutineStatus::Running && status != CoroutineStatus::Refused, saved, "an ending");
        Coroutine handle = NewHandle();
        Record& record = *RecordOf(handle);
        record.SetOutcome(status);
        record.cause = AsOneOf<Cause>(Member(saved, "cause"), kCauseNames);
        if (saved.Find("message") != nullptr) {
            const Error error(record.cause, AsText(Member(saved, "message")).String().c_str());
            NotNull(record.MakeExtras())->failure.Set(std::make_exception_ptr(error));
        }
        return handle;
    }

    void ReadQueued(const Datum& saved) {
        queued_.resize(saved_->Size());
        for (const Datum& each : saved) {
            const size_t index = AsIndex(each, queued_.size());
            if (queued_[index]) Damaged("a coroutine is queued twice");
            queued_[index] = true;
            const Patch::Fate fate = patch_.FateOf(index);
            if (fate == Patch::Fate::Kept || (fate == Patch::Fate::Restarted && Flag((*saved_)[index], "lost"))) {
                image_.queued.push_back(image_.coroutines[index].record);
            }
        }
    }

    void ReadCoroutine(size_t index) {
        const Datum& saved = (*saved_)[index];
        CoroutineImage& image = image_.coroutines[index];
        const size_t nested = reader_.Nest();
        reader_.ReadStack(Member(saved, "stack"), image.top);
        if (image.top == nullptr) {
            image.top = NotNull(NewWaitingBranch(nullptr));
            image.top->state = 1;
        }
        size_t depth = Member(saved, "stack").Size();
        for (Node<Yield>* outer = image.top->parent; outer != nullptr; outer = outer->parent) {
            Access::Inside(outer->current.value) = Request(Kind::Nesting, --depth);
        }

        reader_.where = {nullptr, NameOfOutermost(*image.top), nullptr};
        ReadRecord(index);
        reader_.Unnest(nested);
    }

    void ReadRecord(size_t index) {
        const Datum& saved = (*saved_)[index];
        CoroutineImage& image = image_.coroutines[index];
        Request& request = Access::Inside(image.top->current.value);
        if (patch_.FateOf(index) == Patch::Fate::Stopped) return WaitAFrame(index, request);
        image.place = AsOneOf<Place>(Member(saved, "place"), kPlaceNames);
        if (AsBool(Member(saved, "paused"))) image.flags |= Record::kPaused;
        if (paused_groups_.count(groups_[index]) != 0) image.flags |= Record::kOwnerPaused;
        if (Flag(saved, "lost")) image.flags = Record::kEnding | Record::kLost;
        if (saved.Find("paused_time") != nullptr) {
            NotNull(image.record->MakeExtras());
            image.paused_time = AsBetween(Member(saved, "paused_time"), 0, kEndOfTime);
        }
        if (const Datum* rank = saved.Find("borrower")) {
            const size_t at = AsIndex(*rank, saved_->Size());
            while (borrower_numbers_.size() <= at) borrower_numbers_.push_back(++SharedRuntime().last_serial);
            NotNull(image.record->MakeExtras());
            image.borrower_number = borrower_numbers_[at];
        }
        if (saved.Find("name") != nullptr) {
            RoutineName* const name = RegisteredName(*groups_[index], AsText(Member(saved, "name")).String());
            NotNull(image.record->MakeExtras())->named.name = name;
            if (name == nullptr) {
                RefuseWith(Cause::NotAdded,
                           "it was started as " + Quoted(Member(saved, "name")) +
                               ": call RegisterRoutine before the load, and not in Start(), which a load skips");
            }
        }
        if (patch_.FateOf(index) == Patch::Fate::Restarted) return WaitAFrame(index, request);
        if (!ReadWait(index, request)) Damaged("its wait, place and queue disagree");
    }

    // In place of the saved wait. One that has lost a race only has its clean-up to come.
    void WaitAFrame(size_t index, Request& request) {
        CoroutineImage& image = image_.coroutines[index];
        request = Request();
        if ((image.flags & Record::kLost) != 0) {
            if (image.place != Place::Woken || !(queued_[index] || image.record->has_extras)) Damaged("it is lost");
            return;
        }
        image.place = Place::NextFrame;
        if ((image.flags & (Record::kPaused | Record::kOwnerPaused)) == 0) image_.queued.push_back(image.record);
    }

    bool ReadWait(size_t index, Request& request) {
        const Datum& saved = (*saved_)[index];
        CoroutineImage& image = image_.coroutines[index];
        const bool queued = queued_[index];
        const bool paused = (image.flags & (Record::kPaused | Record::kOwnerPaused)) != 0;
        if ((image.flags & Record::kLost) != 0) {
            saved.Find("race") != nullptr ? void(ReadRace(index, request)) : signals_.ReadOffer(saved, request);
            return image.place == Place::Woken && (queued || image.record->has_extras);
        }
        switch (image.place) {
        case Place::GameTimer:
        case Place::RealTimer:
            image.deadline = AsBetween(Member(saved, "deadline"), 0, queued ? 2 * kEndOfTime : kNever);
            if (saved.Find("beat") != nullptr && image.record->has_extras) signals_.ReadOffer(saved, request);
            if (request.GetKind() == Kind::NextFrame) {
                request = Request(image.place == Place::GameTimer ? Kind::GameTimer : Kind::RealTimer, image.deadline);
            }
            return !(queued && paused);
        case Place::Polled:
            request = Request::Owning(NotNull(New<FramesWait>(AsBetween(Member(saved, "frames"), 1, kNever))));
            return queued != paused;
        case Place::Woken:
            if (saved.Find("fails") != nullptr)
                request = Request(Kind::Failed, AsOneOf<Cause>(Member(saved, "fails"), kCauseNames));
            if (signals_.Read(saved, true, request)) return queued != paused;
            if (saved.Find("race") != nullptr && ReadRace(index, request)) return false;
            return !(saved.Find("join") != nullptr && ReadJoin(saved, request)) && queued != paused;
        case Place::Elsewhere:
            if (signals_.Read(saved, false, request))
                return request.FindWait<SendWait>() != nullptr
                           ? queued || paused
                           : queued != (paused && request.FindWait<ReceiveWait>() != nullptr);
            return saved.Find("race") != nullptr ? ReadRace(index, request) && !queued
                                                 : ReadJoin(saved, request) && queued;
        case Place::NextFrame:
            if (saved.Find("race") != nullptr) NotNull(image.record->MakeExtras());
            return !(saved.Find("race") != nullptr && ReadRace(index, request)) && queued != paused;
        default:
            return image.place != Place::Async && image.place != Place::Pending && queued != paused;
        }
    }

    // These two are true if the wait is for something that is still running.

    bool ReadJoin(const Datum& coroutine, Request& request) {
        const Datum& saved = Member(coroutine, "join");
        const Coroutine target = reader_.ReadHandle(Member(saved, "target"));
        request = Request::Owning(NotNull(New<JoinWait>(target, AsBool(Member(saved, "any_end")))));
        if (!target.IsDone()) NotNull(RecordOf(target)->MakeExtras());
        return !target.IsDone();
    }

    bool ReadRace(size_t waiter, Request& request) {
        const Datum& saved = Member((*saved_)[waiter], "race");
        const Datum& branches = AsList(Member(saved, "branches"));
        Race& race = *NotNull(Race::Make(AsOneOf<RaceKind>(Member(saved, "kind"), kRaceNames), branches.Size()));
        request = Request::Owning(&race);
        if (race.kind == RaceKind::Any) race.outcome = reader_.ReadPointer<size_t>(Member(saved, "into"));
        if (race.kind == RaceKind::Timeout) race.outcome = reader_.ReadPointer<bool>(Member(saved, "into"));
        if (const Datum* held = saved.Find("held")) signals_.ReadHeld(*held, race);
        const bool decided = !Member(saved, "decider").IsNull();
        if (decided) race.deciding_branch = race.begin() + AsIndex(Member(saved, "decider"), branches.Size());
        const bool lost = Flag((*saved_)[waiter], "lost");
        race.over = decided || lost;
        if (race.kind == RaceKind::Timeout && branches.Size() != 2) Damaged("a timeout does not have two parts");

        bool running = false;
        Branch* branch = race.begin();
        for (const Datum& each : branches) {
            branch->joined = reader_.ReadHandle(Member(each, "joined"));
            branch->coroutine = reader_.ReadHandle(Member(each, "coroutine"));
            branch->finished = Flag(each, "finished");
            const bool must_be_lost = lost || (decided && branch != race.deciding_branch);
            if ((branch++)->coroutine.IsDone()) continue;
            const size_t index = AsIndex(Member(Member(each, "coroutine"), "coroutine"), groups_.size());
            const bool its_own = groups_[index] == groups_[waiter] && image_.coroutines[index].top == nullptr;
            if (!its_own || Flag((*saved_)[index], "lost") != must_be_lost)
                Damaged("a branch does not belong to its race");
            NotNull(image_.coroutines[index].record->MakeExtras());
            ReadCoroutine(index);
            running = true;
        }
        return running;
    }

    enum : size_t { kMaximumCoroutines = 0xFFFFFFFF };

    Core& core_;
    const Catalog& catalog_;
    StagedVariables variables_;
    Image image_;
    PathReader reader_;
    Patch patch_;
    SignalWaitReader signals_{reader_, core_};
    std::vector<OwnerImage> new_owners_;
    const Datum* saved_ = nullptr;  // the list of coroutines; the next two have an element for each
    std::vector<Group*> groups_;
    std::vector<bool> queued_;
    std::set<const Group*> paused_groups_;
    std::vector<uint64_t> borrower_numbers_;  // by rank
};

}  // namespace

std::vector<std::string> ReadGame(Core& core, Population& population, const Datum& game, bool commit) {
    const Catalog& catalog = population.GetCatalog();
    catalog.RequireNoneIsAnElement();
    core.RequireNext(Phase::BetweenFrames);
    GameReader reader(core, catalog);
    std::vector<std::string> adapted = reader.Read(game);
    if (commit) reader.Commit(population);
    return adapted;
}

}  // namespace detail
}  // namespace movenext

#endif
