// Writes the values and machines of one save, and the references and handles between them.
#ifndef MOVENEXT_SAVE_GAME_WRITER_HPP
#define MOVENEXT_SAVE_GAME_WRITER_HPP

#include "records.hpp"
#include "routines.hpp"
#include "state_list.hpp"

namespace movenext {
namespace detail {

class GameWriter final : public Writer {
public:
    // While a Nested lives, each machine that is written may be referred to by the machines that follow it.
    class Nested {
    public:
        explicit Nested(GameWriter& writer);
        Nested(const Nested&) = delete;
        Nested& operator=(const Nested&) = delete;
        ~Nested();

    private:
        GameWriter& writer_;
        size_t levels_;
    };

    enum : size_t { kNotListed = ~size_t{0} };

    GameWriter(StateList& state, const Image& image);

    // Outermost first. The wait of a coroutine's innermost routine is left to the caller.
    Json WriteStack(void* top, const NodeType& type, bool is_scheduled);

    Json WriteReference(const void* address, const Wanted& wanted) override;
    Json WriteHandle(const Coroutine& handle) override;
    // These two give null if nothing that has a name holds the address.
    Json FindReference(const void* address, const Wanted& wanted);
    Json FindSignal(const void* address, Target& signal);

    size_t IndexOf(const Record* record) const;
    // Call these three last, since writing anything else may add to their lists.
    Json WriteShared();
    Json WriteEnded();
    Json WriteOutlines() const;

    // Refuses state that the game has, and that nothing has listed.
    void RequireNothingUnlisted(const Image& image);

    Where where = {nullptr, "the game", nullptr};

private:
    struct Field {
        const std::string* name;
        const FieldType* type;
        void* address;
    };
    struct Level {
        size_t first_field;
        size_t serial;
        bool indexed;
    };
    struct InsideRoot {
        size_t level;
        size_t serial;
        const std::string* name;
    };
    struct Shared {
        WholeObject whole;
        const ValueType* type;
        const std::string* class_name;
        Where where;
    };
    struct Holders {
        size_t index = kNotListed;
        long count = 0;
        bool is_const = true;
    };
    struct Live {
        const Record* record;
        size_t index;
        uint32_t handles;  // how many handles to the coroutine have been written
        bool operator<(const Live& other) const { return std::less<const Record*>()(record, other.record); }
    };

    Json WriteEnumerator(void* node, FindFunctions find) override;
    Json WritePointee(const WholeObject& whole, const ValueType& type, const std::shared_ptr<void>* holder) override;
    void NoteHolder(const std::shared_ptr<void>& target, bool holds, bool is_const) override;
    void NoteObject(const void* object, size_t bytes) override;
    void NoteChannel(const ChannelState& channel) override;
    void NoteOpaque(const void* value, const void* copy, size_t bytes) override {
        state_.RequireNoneIsHidden(value, copy, bytes);
    }

    Json WriteMachine(void* node, FindFunctions find, bool is_scheduled);
    void WriteFields(const KnownRoutine& routine, const MachineParts& parts, const FieldEntry* entries, Json& saved);
    static void WriteHandlers(const Outline::YieldSite& yield, const SuspendedHandlers& handlers, Json& saved);
    static Json WriteWait(const Request& request, bool is_scheduled);
    Json WriteTarget(const Shared& target);
    Json Locate(PathFinder::Goal goal, Target& target);
    void IndexLevels();
    void RequireListed(const ChannelState& channel) const;
    void RequireListedHandle(const void* word, const std::vector<Extent>& of_the_scheduler);
    const Live* FindLive(const void* record) const;

    StateList& state_;
    RoutineTable routines_;
    std::map<std::string, const KnownRoutine*> written_routines_;

    // The machines around the one being written outlive it, so their fields are the only ones that it may refer to.
    std::vector<Level> levels_;
    std::vector<Field> fields_;
    size_t last_serial_ = 0;
    size_t nesting_ = 0;
    PathFinder inside_;
    std::vector<InsideRoot> inside_roots_;

    std::vector<Live> live_;
    std::vector<Coroutine> ended_;
    std::map<const Record*, size_t> ended_indices_;
    std::vector<Shared> shared_;
    std::map<std::weak_ptr<void>, Holders, std::owner_less<std::weak_ptr<void>>> holders_;
    std::unordered_set<const void*> listed_handles_;
    std::set<const ChannelState*> channels_;
    std::vector<std::pair<Extent, Where>> objects_;  // the objects that have been written
};

std::string WriteGame(Core& core, const Catalog& catalog);

}  // namespace detail
}  // namespace movenext

#endif
