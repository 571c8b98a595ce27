// Reads the values and machines of one save, and the references and handles between them.
#ifndef MOVENEXT_SAVE_GAME_READER_HPP
#define MOVENEXT_SAVE_GAME_READER_HPP

#include "patch.hpp"
#include "records.hpp"

namespace movenext {
namespace detail {

class GameReader final : public Reader {
public:
    // While a Nested lives, each machine that is read may be referred to by the machines that follow it.
    class Nested {
    public:
        explicit Nested(GameReader& reader);
        Nested(const Nested&) = delete;
        Nested& operator=(const Nested&) = delete;
        ~Nested();

    private:
        GameReader& reader_;
        size_t levels_;
    };

    GameReader(StateList& state, Patch& patch, Installation& installation, SavedGame& saved);

    // Gives every listed variable its value, through the installation's journal.
    void ReadVariables();
    // Each node is linked into `top`, a Node<T>**, as soon as it exists, so that an exception leaks none.
    void ReadStack(const Json& saved, const NodeType& type, void* top);

    Target ReadPlace(const Json& saved, const Wanted* wanted);
    void* ReadReference(const Json& saved, const Wanted& wanted) override;
    Coroutine ReadHandle(const Json& saved) const override;

    // Calls `read`, and then the steps that it has deferred.
    template <class Read>
    void ReadWhole(Read read) {
        const size_t first = deferred_.size();
        read();
        RunDeferred(first);
    }

    Where where = {nullptr, "the game", nullptr};
    std::vector<Coroutine> coroutines;
    std::vector<Coroutine> ended;
    std::map<const ChannelState*, ChannelContents*> channels;

private:
    enum class Stage : uint8_t { Waiting, Begun, Done };

    struct Field {
        const std::string* name;
        const FieldType* type;
        void* address;
        Stage stage;
    };
    struct Level {
        const Json* machine;
        size_t first_field;
        size_t end_field;
    };
    struct Pending {
        Step step;
        void* at;
        const Json* saved;
        Where where;
    };
    struct Shared {
        std::shared_ptr<void> holder;
        const TargetType* type;
    };
    class First;

    size_t CountOf(const Json& list) const override;
    const Json& ElementOf(const Json& list, size_t index) override;
    void* ReadEnumerator(const Json& saved, TypeId yield_type) override;
    void Defer(Step step, void* at, const Json& saved) override { deferred_.push_back({step, at, &saved, where}); }
    void ReadKey(void* key, const Json& saved, Step complete) override;
    std::shared_ptr<void> ReadShared(const Json& saved, const ValueType& type, const Wanted& wanted) override;
    void ReadUnique(const Json& saved, const ValueType& type, const Wanted& wanted, void* pointer,
                    void (*reset)(void* pointer, void* target)) override;
    void ReadMember(Object& object, const char* name, void* member, Step assign) override;
    void EndObject(const Object& object, const std::vector<const char*>& names) override;
    void ReadChannel(ChannelState& channel, const Json& saved, const SignalType& type) override;
    void Hold(HeldScale& held) override;
    void NoteOpaque(const void* value, const void* copy, size_t bytes) override {
        state_.RequireNoneIsHidden(value, copy, bytes);
    }

    size_t CountPending() const { return deferred_.size() + unfilled_.size(); }
    void RunDeferred(size_t first);
    void* MakeTarget(const Json& saved, const ValueType*& type);
    void* ReadMachine(const Json& saved, TypeId yield_type, int& state);
    void ReadFields(const Json& saved, const Outline& outline, const MachineParts& parts, const FieldEntry* entries);
    void OpenRegions(const Json& saved, const Outline& outline, const MachineParts& parts, const FieldEntry* entries);
    void ReadField(size_t level, size_t index);
    Target FindField(const Json& reference);

    StateList& state_;
    Patch& patch_;
    Installation& installation_;
    const SavedGame& saved_;
    const Json* saved_shared_;
    PathFollower follower_;

    std::vector<Level> levels_;
    std::vector<Field> fields_;
    size_t nesting_ = 0;
    std::vector<Pending> deferred_;
    std::vector<Pending> unfilled_;  // targets of shared pointers
    std::map<size_t, Shared> shared_;
    std::deque<Document> unpacked_;  // the last element of a packed list, and those that pending steps need
    size_t pending_before_last_ = 0;
};

// Loads the game, and returns the report. Without `commit` this changes nothing.
std::vector<std::string> ReadGame(Scheduler& scheduler, const Catalog& catalog, SavedGame& saved, bool commit);

}  // namespace detail
}  // namespace movenext

#endif
