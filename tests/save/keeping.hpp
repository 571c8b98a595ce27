// A game that is kept and brought back, by a snapshot or by a save, since the two must agree.
#ifndef MOVENEXT_TESTS_SAVE_KEEPING_HPP
#define MOVENEXT_TESTS_SAVE_KEEPING_HPP

#include <movenext/movenext.hpp>
#include <movenext/save.hpp>

#include "common/refusal.hpp"

namespace testing {

struct KeptGame {
    // A test that calls this runs twice. It gives the call that brings the game back.
    std::function<void()> Keep() {
        std::function<void()> bring_back;
        SUBCASE("by a snapshot") { bring_back = KeepBySnapshot(); }
        SUBCASE("by a save") { bring_back = KeepBySave(); }
        return bring_back;
    }
    std::function<void()> KeepBySnapshot() {
        const auto snapshot = std::make_shared<movenext::Snapshot>(save);
        return [this, snapshot] { snapshot->Restore(scheduler); };
    }
    std::function<void()> KeepBySave() {
        const std::string text = save.SaveText();
        return [this, text] { CHECK(save.LoadText(text).empty()); };
    }

    void Run(int frames) {
        while (frames-- > 0) scheduler.Tick(0.125);
    }
    movenext::Coroutine Start(movenext::Routine routine) { return scheduler.StartCoroutine(std::move(routine)); }
    void CheckNotSaved(const std::string& words) const {
        CheckRefused(movenext::Cause::CannotSave, words, [this] { save.SaveText(); });
    }

    movenext::Scheduler scheduler;
    movenext::SaveRegistry save{scheduler};
};

}  // namespace testing

#endif
