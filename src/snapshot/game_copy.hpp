// All that a Snapshot holds.
#ifndef MOVENEXT_SNAPSHOT_GAME_COPY_HPP
#define MOVENEXT_SNAPSHOT_GAME_COPY_HPP

#include "history.hpp"
#include "tape.hpp"

namespace movenext {
namespace detail {

class GameCopy {
public:
    GameCopy() = default;
    ~GameCopy();

    void Take(Core& core, Roots roots);
    void Restore(Core& core);

private:
    struct OwnerNote {
        OwnerHold hold;
        const char* needed_by;  // the name of a routine that the owner runs, or that refers to the owner
    };

    void CopyOwners(Core& core, StateCopy::Capture& cloner);
    void CopyWaits(Core& core, StateCopy::Capture& cloner);
    void NoteNeededOwners(const Cloner& cloner);
    void RequireOwners();

    std::vector<OwnerNote> owners_;  // for image_.owners, without its first; must outlive the copied routines
    Roots roots_;
    StateCopy state_;
    Tape tape_;
    Image image_;
    std::vector<Node<Yield>*> tops_;
    std::vector<size_t> waiting_;  // the coroutines that have something on the tape
    PlaceInHistory place_;
    bool complete_ = false;
};

// Calls each owner's Start() again for its transient routines, and undoes all else that Start() does to the game's
// state. A failure goes to the error handler, since the restore or the load has already happened.
void BeginTransientsAgain(Core& core, const std::function<Roots()>& roots,
                          const std::vector<WeakRef<Behaviour>>& owners) noexcept;

}  // namespace detail
}  // namespace movenext

#endif
