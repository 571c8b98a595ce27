#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include <algorithm>
#include <movenext/save/envelope.hpp>
#include <movenext/save/game.hpp>
#include <movenext/save/names.hpp>
#include <movenext/save/signal_waits.hpp>
#include <movenext/scheduler/waits/race.hpp>
#include <tuple>

namespace movenext {
namespace detail {
namespace {

// Each coroutine becomes text as soon as it is written, so the game is never in memory as a whole.
class GameWriter {
public:
    GameWriter(const Catalog& catalog, const Image& image) : catalog_(catalog), image_(image), writer_(catalog, image) {
        for (const CoroutineImage& each : image.coroutines) {
            if (each.borrower_number != 0) borrowers_.push_back(each.borrower_number);
        }
        std::sort(borrowers_.begin(), borrowers_.end());
    }

    std::string Write(const std::map<std::string, Group*>& groups) try {
        for (const auto& group : groups) ids_[group.second] = &group.first;
        for (const OwnerImage& owner : image_.owners) {
            if (!IsListed(owner) && owner.coroutines != 0) RefuseOwner(*owner.group);
        }
        for (const CoroutineImage& each : image_.coroutines) {
            if (each.place >= Place::Woken || each.record->has_extras) signals_.Prepare(each.record->GetRequest());
        }
        sealer_.Open("game", Datum::Type::Object, 9);
        sealer_.Add({"clocks", WriteClocks(image_.clocks)});
        WriteCoroutines();
        const Datum variables = WriteVariables();
        writer_.where = {nullptr, "the game", nullptr};
        sealer_.Add({"ended", writer_.WriteEnded()});
        sealer_.Add({"kinds", WriteKinds()});
        sealer_.Add({"objects", WriteObjects()});
        sealer_.Add({"owners", WriteOwners()});
        sealer_.Add({"queued", WriteQueued()});
        sealer_.Add({"routines", writer_.WriteOutlines()});
        sealer_.Add({"variables", variables});
        sealer_.Close();
        return sealer_.Finish();
    } catch (const Error& error) {
        RefuseWith(error.Why(), "cannot save " + writer_.DescribeWhere() + ": " + error.what());
    }

private:
    Datum WriteClocks(const ClockState& clocks) {
        const Datum ahead = clocks.real_ahead == 0 ? Datum()
                                                   : writer_.Object({{"game", Datum::Integer(clocks.game_ahead)},
                                                                     {"real", Datum::Integer(clocks.real_ahead)}});
        return writer_.Object({{"ahead", ahead},
                               {"frames", Datum::Natural(clocks.frames)},
                               {"game", Datum::Integer(clocks.game)},
                               {"real", Datum::Integer(clocks.real)},
                               {"fixed", Datum::Integer(clocks.fixed)},
                               {"game_delta", Datum::Integer(clocks.game_delta)},
                               {"real_delta", Datum::Integer(clocks.real_delta)},
                               {"fixed_step", Datum::Integer(clocks.fixed_step)},
                               {"maximum_delta", Datum::Integer(clocks.maximum_delta)},
                               {"scale", Datum::Real(clocks.scale)},
                               {"game_remainder", Datum::Real(clocks.game_remainder)},
                               {"real_remainder", Datum::Real(clocks.real_remainder)}});
    }

    Datum RankAsBorrower(const CoroutineImage& image) const {
        if (image.borrower_number == 0) return {};
        return Datum::Integer(std::lower_bound(borrowers_.begin(), borrowers_.end(), image.borrower_number) -
                              borrowers_.begin());
    }

    void WriteCoroutines() {
        sealer_.Open("coroutines", Datum::Type::List, image_.coroutines.size());
        for (size_t i = 0; i < image_.coroutines.size(); ++i) {
            const auto early = branches_.find(i);
            sealer_.Add(early != branches_.end() ? early->second : WriteCoroutine(i));
            branches_.erase(i);
            if (branches_.empty()) writer_.Reuse();
        }
        sealer_.Close();
    }

    Datum WriteVariables() {
        const Datum saved = writer_.List(catalog_.variables.size());
        Datum* next = saved.begin();
        for (const auto& each : catalog_.variables) {
            writer_.where = {"variable", each.first, nullptr};
            *next++ = Datum(each.first, each.second.functions->write(each.second.target.address, writer_));
        }
        return Arena::AsMembers(saved);
    }

    Datum WriteKinds() {
        const Datum saved = writer_.List(catalog_.variables.size());
        Datum* next = saved.begin();
        for (const auto& each : catalog_.variables) {
            *next++ = Datum(each.first, Datum::Text(writer_.Copy(each.second.functions->kind())));
        }
        return Arena::AsMembers(saved);
    }

    Datum WriteObjects() {
        const Datum saved = writer_.List(catalog_.objects_in_order.size());
        for (size_t i = 0; i < saved.Size(); ++i) saved[i] = Datum::Text(catalog_.objects_in_order[i]);
        return saved;
    }

    // Only the order within a queue has a meaning. Sorting the queues keeps the timer wheel's layout out of the file.
    Datum WriteQueued() {
        std::vector<std::tuple<Place, Nanoseconds, size_t>> order;
        order.reserve(image_.queued.size());
        for (const Record* record : image_.queued) {
            order.emplace_back(record->place, IsTimer(record->place) ? record->deadline : 0, order.size());
        }
        std::sort(order.begin(), order.end());
        const Datum saved = writer_.List(order.size());
        for (size_t i = 0; i < order.size(); ++i) {
            saved[i] = Datum::Natural(writer_.IndexOf(image_.queued[std::get<2>(order[i])]));
        }
        return saved;
    }

    // An owner that has no id and no coroutine is left out of the save.
    bool IsListed(const OwnerImage& owner) const { return owner.serial == 0 || ids_.count(owner.group) != 0; }

    Datum WriteOwners() {
        const Datum saved = writer_.List(ids_.size() + 1);
        Datum* next = saved.begin();
        for (const OwnerImage& owner : image_.owners) {
            if (!IsListed(owner)) continue;
            *next++ = writer_.Object({{"active", Datum::Boolean(owner.active)},
                                      {"coroutines", Datum::Natural(owner.coroutines)},
                                      {"enabled", Datum::Boolean(owner.enabled)},
                                      {"game_at_change", Datum::Integer(owner.clock.game_at_change)},
                                      {"id", owner.serial == 0 ? Datum(nullptr) : Datum::Text(*ids_[owner.group])},
                                      {"local_at_change", Datum::Integer(owner.clock.local_at_change)},
                                      {"paused", FlagIf(owner.clock.paused)},
                                      {"scale", Datum::Real(owner.clock.scale)},
                                      {"started", Datum::Boolean(owner.started)}});
        }
        return saved;
    }

    [[noreturn]] void RefuseOwner(const Group& group) {
        const Record* record = group.first;
        while (writer_.IndexOf(record) == PathWriter::kNotListed) record = record->next_in_group;
        writer_.where = {nullptr, NameOf(*record), nullptr};
        Writer::Refuse("its owner has no id: give that to AddObject, with its CoroutineScope if it has one");
    }

    Datum WriteCoroutine(size_t index) {
        const CoroutineImage& image = image_.coroutines[index];
        const Record& record = *image.record;
        const size_t nested = writer_.BeginNested();
        writer_.scheduled_top = static_cast<Head<Yield>*>(record.top);
        const Datum stack = IsWaitingBranch(*record.top) ? writer_.List(0) : writer_.WriteStack(record.top);

        writer_.where = {nullptr, NameOf(record), nullptr};
        const char* const name = record.GivenName();
        const Datum saved =
            writer_.Object({{"borrower", RankAsBorrower(image)},
                            {"deadline", IsTimer(image.place) ? Datum::Integer(image.deadline) : Datum()},
                            {"lost", FlagIf(record.Lost())},
                            {"name", name != nullptr ? Datum::Text(writer_.Copy(AsUtf8(name))) : Datum()},
                            {"paused", Datum::Boolean(record.PausedItself())},
                            {"paused_time", record.keeps_a_beat ? Datum::Integer(image.paused_time) : Datum()},
                            {"place", NameIn(kPlaceNames, image.place)},
                            {"stack", stack},
                            WriteWait(record)});
        writer_.EndNested(nested);
        return saved;
    }

    // With its key, which says what sort of wait it is.
    Datum WriteWait(const Record& record) {
        const Request& request = record.GetRequest();
        if (request.GetKind() == Kind::Failed) return {"fails", NameIn(kCauseNames, request.As<Cause>())};
        if (const auto* frames = request.FindWait<FramesWait>()) return {"frames", Datum::Integer(frames->left)};
        if (const auto* race = request.FindWait<Race>()) return {"race", WriteRace(*race)};
        if (const auto* join = request.FindWait<JoinWait>()) {
            if (!join->whatever_the_outcome) RequireNoException(join->target);
            return {"join", writer_.Object({{"any_end", Datum::Boolean(join->whatever_the_outcome)},
                                            {"target", writer_.WriteHandle(join->target)}})};
        }
        const bool lasts = request.FindWait<Listener>() != nullptr || request.FindWait<BeatWait>() != nullptr;
        return record.Lost() && !lasts ? Datum() : signals_.Write(request);
    }

    // A handle keeps only the message of an exception, and a catch clause would go by its type.
    static void RequireNoException(const Coroutine& awaited) {
        if (awaited.Why() == Cause::Exception) Writer::Refuse("an exception is about to be thrown into it");
    }

    // A branch is written from inside its waiter, whose fields it may refer to.
    Datum WriteRace(const Race& race) {
        const Datum into = race.kind == RaceKind::Any ? writer_.WritePointer(static_cast<size_t*>(race.outcome))
                                                      : writer_.WritePointer(static_cast<bool*>(race.outcome));
        const Datum held = signals_.WriteHeld(race);
        Datum decider = nullptr;
        if (race.deciding_branch != nullptr) {
            RequireNoException(race.deciding_branch->coroutine);
            decider = Datum::Integer(race.deciding_branch - race.begin());
        }
        const Datum branches = writer_.List(race.Size());
        Datum* next = branches.begin();
        for (const Branch& branch : race) {
            const size_t index = writer_.IndexOf(RecordOf(branch.coroutine));
            const bool running = index != PathWriter::kNotListed;
            const Datum coroutine = writer_.WriteHandle(branch.coroutine);
            *next++ = writer_.Object({{"coroutine", coroutine},
                                      {"finished", FlagIf(branch.finished && running)},
                                      {"joined", writer_.WriteHandle(branch.joined)}});
            if (running) branches_.emplace(index, WriteCoroutine(index));
        }
        return writer_.Object({{"branches", branches},
                               {"decider", decider},
                               {"held", held},
                               {"into", into},
                               {"kind", NameIn(kRaceNames, race.kind)}});
    }

    const Catalog& catalog_;
    const Image& image_;
    std::vector<uint64_t> borrowers_;  // their numbers, in order
    PathWriter writer_;
    SignalWaitWriter signals_{writer_};
    Sealer sealer_;
    std::map<const Group*, const std::string*> ids_;
    std::map<size_t, Datum> branches_;  // written, and waiting for their turn in the list
};

}  // namespace

std::string WriteGame(Core& core, const Catalog& catalog) {
    catalog.RequireNoneIsAnElement();
    Image image;
    CaptureImage(core, image, Cause::CannotSave);
    return GameWriter(catalog, image).Write(catalog.Groups(core, Cause::CannotSave));
}

}  // namespace detail
}  // namespace movenext

#endif
