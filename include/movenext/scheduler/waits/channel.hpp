// Channel: a queue between routines, in which each item goes to one receiver and none is lost.
#ifndef MOVENEXT_SCHEDULER_WAITS_CHANNEL_HPP
#define MOVENEXT_SCHEDULER_WAITS_CHANNEL_HPP

#include <movenext/scheduler/waits/signal.hpp>

namespace movenext {
namespace detail {

#if MOVENEXT_FREESTANDING
struct ChannelUse {
    static void NoteWait(const Record& /*waiter*/) {}
};
#else
// Which code has used a channel, and since when. That cannot be worked out later, so it is noted as it happens. A
// channel that the game has waited on, or taken from, is in its scheduler's list of channels.
struct ChannelUse : ListLink {
    ~ChannelUse() { Unlink(); }

    void NoteWait(const Record& waiter);
    void NoteTake();

    uint64_t first_sent = 0;  // the serial at which the first item was sent, or 0
    bool serves_transients = false;
};
#endif

// What a channel shares with the waits for it. A receiver that is woken has an item reserved, and a sender room for
// one, but nothing moves until its routine resumes. So a waiter that is stopped in between, or loses a race, has done
// nothing.
class ChannelState : public ChannelUse, public Counted<ChannelState> {
public:
    explicit ChannelState(size_t its_capacity) : capacity(its_capacity) {}
    void Destroy() { Delete(this); }

    size_t Unreserved() const { return size - reserved; }
    bool HasRoom() const { return size + reserved_room < capacity; }
    // Whether a receiver takes its item straight from a sender: the capacity is 0, or a WhenAll holds all of it.
    bool IsRendezvous() const { return held >= capacity; }
    bool AcceptsNow();
    // False if the channel is closed, and no receiver can get another item.
    bool MayHaveMoreItems() const { return !closed || Unreserved() != 0 || reserved != held || reserved_room != 0; }

    void Push(Item& item);
    // The waiting sender whose item `receiver`, which may be null, could take straight from it. Null if there is none.
    Record* SenderFor(const Record* receiver);
    // Moves the waiting sender's item into the channel. The caller must wake the sender.
    static void TakeFrom(Record& sender);
    bool TryTake(void* variable);
    // Moves the oldest item to `variable`. If that throws, the item stays.
    void Pop(void* variable);
    // Wakes every sender and receiver that can now go on.
    void WakeWaiters();

    void Close();

    // Called by a Channel's destructor. The last handle closes the channel.
    void ReleaseHandle();

    const size_t capacity;
    size_t handles = 1;                    // how many Channel objects keep it open
    const void* handle_address = nullptr;  // the address of the Channel, which may have gone
    Items items;
    size_t size = 0;
    size_t reserved = 0;
    size_t held = 0;  // how many reserved items a WhenAll holds; it may itself be waiting for the close
    size_t reserved_room = 0;
    size_t invited = 0;  // receivers at Stage::Invited: 0 or 1
    bool closed = false;
    List<Record> senders;
    List<Record> receivers;
#if !MOVENEXT_FREESTANDING
    Label name;
    StepObserver::Author closer = StepObserver::kUnseen;
#endif
};

#if !MOVENEXT_FREESTANDING
// As in `[1, 2]`.
std::string ItemsText(ChannelState& channel);
#endif

// What a send and a receive share.
class ChannelWait : public OfferedWait {
public:
    // A receiver is Invited when it is woken to take an item straight from a sender, which may be stopped first.
    enum class Stage : uint8_t { Waiting, Reserved, Held, Invited, Done };

    // Null if the request is neither a send nor a receive.
    static ChannelWait* In(const Request& request) {
        Wait* const wait = request.GetWait();
        const bool found = wait != nullptr && (wait->Type() == WaitType::Send || wait->Type() == WaitType::Receive);
        return found ? static_cast<ChannelWait*>(wait) : nullptr;
    }

    // Changes `stage`, and the channel's counts with it.
    void SetStage(Stage next_stage);
    void Finish();
    bool Reserves() const { return stage == Stage::Reserved || stage == Stage::Held; }
    void Withdraw() override;
    // A paused waiter leaves the wait queue, so that it is offered nothing that another waiter could use. This gives
    // back what the waiter has been offered, and queues it again unless it is paused.
    void Rejoin(Record& record);
    List<Record>& WaitQueue() const { return sends ? channel.senders : channel.receivers; }

    ChannelState& channel;
    const bool sends;
    void* variable;  // where a received or an unsent item goes; may be null for a send
    bool* flag;      // set when the item has been sent or received; it may be null
    Stage stage = Stage::Waiting;

protected:
    ChannelWait(ChannelState& its_channel, bool is_send, void* its_variable, bool* its_flag)
        : channel(*its_channel.Retain()), sends(is_send), variable(its_variable), flag(its_flag) {}
    ~ChannelWait();
};

class SendWait final : public ChannelWait {
public:
    static constexpr WaitType kType = WaitType::Send;

    SendWait(ChannelState& its_channel, Item* its_item, void* origin, bool* sent)
        : ChannelWait(its_channel, true, origin, sent), item(its_item) {}

    void PushItem();

    Owned<Item> item;  // null once the item is sent

private:
    void Destroy() override { Delete(this); }
    WaitDescription Describe() const override {
        return WaitDescription("Channel::Send") MOVENEXT_DETAIL_IF_HOSTED(.Called(channel.name.Get()));
    }
    WaitType Type() const override { return kType; }
    Place Begin(Record& record) override;
    Cause Conclude() override;
    bool Fails() const override { return stage == Stage::Waiting; }
    void Skip(Race& race) override { Cancel(*race.waiter); }
    void Commit() override;
    // The other parts of a WhenAll may need this item in order to end.
    bool PrepareToBeHeld(Race& race) override { return race.kind != RaceKind::All; }
    void GiveBack(Record& record) override;
};

class ReceiveWait final : public ChannelWait {
public:
    static constexpr WaitType kType = WaitType::Receive;

    ReceiveWait(ChannelState& its_channel, void* destination, bool* received)
        : ChannelWait(its_channel, false, destination, received) {}

private:
    void Destroy() override { Delete(this); }
    WaitDescription Describe() const override {
        return WaitDescription("Channel::Receive") MOVENEXT_DETAIL_IF_HOSTED(.Called(channel.name.Get()));
    }
    WaitType Type() const override { return kType; }
    Place Begin(Record& record) override;
    bool Confirm(Record& record) override;
    Cause Conclude() override;
    bool IsCertain() const override { return stage != Stage::Invited; }
    const void* Source() const override { return channel.handle_address; }
    void Commit() override;
    bool PrepareToBeHeld(Race& race) override;
};

// Lets a save find a Channel among the bytes of an object that does not list it.
struct ChannelMark {
#if !MOVENEXT_FREESTANDING
    ChannelMark() = default;
    ChannelMark(const ChannelMark& /*other*/) noexcept {}
    ChannelMark& operator=(const ChannelMark&) = delete;
    ~ChannelMark() { word = 0; }

    static uintptr_t At(const void* address) { return reinterpret_cast<uintptr_t>(address) ^ 0xC4A77E15U; }
    void Set() { word = At(this); }

    volatile uintptr_t word = 0;
#else
    static void Set() {}
#endif
};

struct ChannelHandle : ChannelMark {
    // The state is made on first use, so that a global channel takes no memory before an allocator is set.
    ChannelState* Make() {
        if (state != nullptr) return state;
        state = New<ChannelState>(capacity);
        if (state != nullptr) RegisterAddress();
        return state;
    }
    void RegisterAddress() {
        state->handle_address = this;
        MOVENEXT_DETAIL_IF_HOSTED(if (name.Get() != nullptr) state->name = name;)
        Set();
    }

    ChannelState* state = nullptr;  // one reference
    size_t capacity = ~size_t{0};
    bool borrows = false;  // it is a copy or a stand-in, which keeps the state in memory but not open
#if !MOVENEXT_FREESTANDING
    Label name;
#endif
};

// Takes over `item`. Both `item` and `channel` may be null, for want of memory.
Yield SendTo(ChannelState* channel, Item* item, void* origin, bool* sent);
Yield ReceiveFrom(ChannelState* channel, void* variable, bool* received);

}  // namespace detail

// Items arrive in the order in which they were sent, and waiters are served in the order in which they yielded. Like a
// scheduler, it belongs to one thread: another sends through Scheduler::Post.
template <class T>
class Channel {
public:
    // A channel that holds any number of items.
    Channel() = default;
    // A sender waits while the channel holds this many items. With 0, a sender waits for a receiver.
    explicit Channel(detail::size_t capacity) { inside_.capacity = capacity; }

#if !MOVENEXT_FREESTANDING
    // The same two, with a name for lists, reports and traces.
    explicit Channel(const std::string& name) { inside_.name = detail::Label(name); }
    Channel(detail::size_t capacity, const std::string& name) : Channel(name) { inside_.capacity = capacity; }
#endif

    // NOLINTNEXTLINE(performance-move-constructor-init): the handle is copied, and then emptied
    Channel(Channel&& other) noexcept : inside_(other.inside_) {
        other.inside_.state = nullptr;
        if (inside_.state != nullptr && !inside_.borrows) inside_.RegisterAddress();
    }
    Channel& operator=(Channel&&) = delete;
    ~Channel() {
        if (inside_.state != nullptr) inside_.borrows ? inside_.state->Release() : inside_.state->ReleaseHandle();
    }

    // Yield this. It waits for room, and sends when the routine resumes; with capacity 0, when a receiver takes the
    // item. It fails with ChannelClosed if the channel is closed first. An item that was moved out of a listed name
    // goes back there if it is not sent.
    MOVENEXT_DETAIL_NODISCARD Yield Send(T&& item) { return SendMoved(item, nullptr); }
    MOVENEXT_DETAIL_NODISCARD Yield Send(const T& item) {
        return detail::SendTo(State(), NewItem(item), nullptr, nullptr);
    }
    // The same, and `sent` is true from the moment that the item has gone, for a finally block to read.
    MOVENEXT_DETAIL_NODISCARD Yield Send(T&& item, bool& sent) { return SendMoved(item, &sent); }
    MOVENEXT_DETAIL_NODISCARD Yield Send(const T& item, bool& sent) {
        return detail::SendTo(State(), NewItem(item), nullptr, &sent);
    }

    // Yield this. `variable` is assigned when the routine resumes, so list it in CO_BEGIN. When the channel is closed
    // and empty, the first form fails with ChannelClosed, and the second sets `received` to false.
    MOVENEXT_DETAIL_NODISCARD Yield Receive(T& variable) {
        return detail::ReceiveFrom(State(), detail::RawAddressOf(variable), nullptr);
    }
    MOVENEXT_DETAIL_NODISCARD Yield Receive(T& variable, bool& received) {
        return detail::ReceiveFrom(State(), detail::RawAddressOf(variable), &received);
    }

    // Sends without waiting. It gives false, and leaves `item` alone, if the channel is full or closed.
    MOVENEXT_DETAIL_NODISCARD bool TrySend(const T& item) { return SendIfRoom(item); }
    MOVENEXT_DETAIL_NODISCARD bool TrySend(T&& item) { return SendIfRoom(detail::move(item)); }
    // Receives without waiting. It gives false, and leaves `variable` alone, if there is no item.
    MOVENEXT_DETAIL_NODISCARD bool TryReceive(T& variable) {
        return inside_.state != nullptr && inside_.state->TryTake(detail::RawAddressOf(variable));
    }

    // No more can be sent. The items in the channel can still be received. Destroying the channel closes it.
    void Close() { detail::NotNull(State())->Close(); }
    // True after Close(), even while the channel still holds items.
    bool IsClosed() const { return inside_.state != nullptr && inside_.state->closed; }
    // How many items a receiver could take now.
    detail::size_t Size() const { return inside_.state != nullptr ? inside_.state->Unreserved() : 0; }

private:
    detail::ChannelState* State() { return inside_.Make(); }
    template <class From>
    static detail::Item* NewItem(From&& item) {
        return detail::ChannelItemOf<T>::Make(static_cast<From&&>(item));
    }
    // A move leaves a number as it was, so there is nothing to give back.
    Yield SendMoved(T& item, bool* sent) {
        void* const address = detail::RawAddressOf(item);
        void* const origin = !detail::is_scalar<T>::value && detail::MayBeListed(address) ? address : nullptr;
        detail::ChannelState* const state = State();
        return detail::SendTo(state, state != nullptr ? NewItem(detail::move(item)) : nullptr, origin, sent);
    }
    template <class From>
    bool SendIfRoom(From&& item) {
        if (!detail::NotNull(State())->AcceptsNow()) return false;
        inside_.state->Push(*detail::NotNull(NewItem(static_cast<From&&>(item))));
        inside_.state->WakeWaiters();
        return true;
    }

    friend struct detail::Access;
    detail::ChannelHandle inside_;
};

namespace detail {

template <class T>
struct StandInFor<Channel<T>> {
    static constexpr MakeStandIn Maker() { return Make; }
    static void* Make(void* target, StandIn*& list) {
        ChannelState* const state = Access::Inside(*static_cast<Channel<T>*>(target)).Make();
        Channel<T>* const channel = state != nullptr ? NewStandIn<Channel<T>>(list) : nullptr;
        if (channel == nullptr) return nullptr;
        Access::Inside(*channel).state = state->Retain();
        Access::Inside(*channel).borrows = true;
        return channel;
    }
};

}  // namespace detail

}  // namespace movenext

#endif
