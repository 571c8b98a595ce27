// A random game of clean-ups that wait, with nested state. fixtures/version4.json was saved from it.
#ifndef MOVENEXT_TESTS_SAVE_STAGE_HPP
#define MOVENEXT_TESTS_SAVE_STAGE_HPP

#include <movenext/movenext.hpp>
#include <movenext/save.hpp>

namespace testing {

struct Actor;

struct Prop {
    template <class Keep>
    void Members(Keep& keep) {
        keep("uses", uses);
        keep("inside", inside);
    }
    std::vector<unsigned> uses = {0, 0};
    std::unique_ptr<unsigned> inside;
};

struct Stage {
    explicit Stage(unsigned seed);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage() = default;

    void Play(unsigned seed, int frame);

    template <class Keep>
    void Members(Keep& keep) {
        keep("trace", trace);
        keep("actors", actors);
        keep("handles", handles);
        keep("cue", cue);
        keep("props", props);
        keep("favourite", favourite);
    }

    std::string trace;
    std::array<movenext::WeakRef<Actor>, 3> actors;
    std::array<movenext::Coroutine, 3> handles;
    movenext::Event cue;
    std::map<std::string, std::shared_ptr<Prop>> props;
    Prop* favourite = nullptr;
    movenext::Scheduler scheduler;
    movenext::SaveRegistry save{scheduler};
};

}  // namespace testing

#endif
