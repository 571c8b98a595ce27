#include "scheduler/model/script.hpp"

#include <algorithm>

namespace model {

void Script::Play(Subject& subject, long operations) {
    subject_ = &subject;
    // Two fall short of a deadline: by less than the tolerance, and by more.
    const Nanoseconds lengths[] = {0, 4000000, 10000000, 9999600, 20000000, 20000000, 19998800, 50000000};
    while (operations_done < operations) {
        Act(90);
        Act(90);
        Note('t', subject.MillisecondsToSleep());
        const Nanoseconds length = lengths[Below(8)];
        subject.Tick(length, AnyScale());
    }
    closing_ = true;
    subject.Close();
    for (int coroutine = 0; coroutine < coroutines_; ++coroutine) Note('?', subject.Status(coroutine));
}

void Script::Note(char what, int value) {
    trace.push_back(what);
    trace.push_back(value);
}

void Script::Act(int percent) {
    ++depth_;
    while (depth_ <= 5 && Below(100) < percent) {
        Operate();
        percent /= 2;
    }
    --depth_;
}

void Script::Operate() {
    ++operations_done;
    const int owner = owners_[static_cast<std::size_t>(Below(static_cast<int>(owners_.size())))];
    const int roll = coroutines_ == 0 ? 0 : Below(100);
    Note('o', roll);
    if (roll < 42 || (owner == 0 && roll < 47)) return subject_->Start(coroutines_++, owner);
    if (roll < 47) return subject_->SetScale(owner, AnyScale());
    if (roll < 55) return subject_->Stop(RecentCoroutine());
    if (roll >= 70 && roll < 75 && owner != 0) return subject_->SetOwnerPaused(owner, roll < 72);
    if (roll < 75) return subject_->SetPaused(RecentCoroutine(), roll < 62);
    if (roll < 80) {
        // There a stopped coroutine is Stopping until its finally blocks have run: see docs/clean-up.md.
        const int status = subject_->Status(RecentCoroutine());
        return Note('?', MOVENEXT_DETAIL_SEES_HANDLER_WAITS ? status : std::min(status, 1));
    }
    if (roll < 87) return subject_->Raise();
    if (roll < 89) return subject_->StopAll(owner);
    if (owner != 0) {
        if (roll < 92) return subject_->Destroy(owner);
        if (roll < 96) return subject_->SetActive(owner, roll > 92);
        if (roll < 99) return subject_->SetEnabled(owner, roll > 96);
    }
    if (closing_ || sleepy_ || owners_.size() > 3) return;
    owners_.push_back(++owners_made_);
    subject_->Create(owners_made_);
}

int Script::Begin() {
    ++open_routines;
    return ++routines_;
}

Choice Script::Next(int routine) {
    Note('n', routine);
    Act(20);
    if (Below(4) == 0) return {Wait::Finish, MaybeFault(3)};
    return AnyWait();
}

Choice Script::AnyWait() {
    const int first = static_cast<int>(sleepy_ ? Wait::Fixed : Wait::Null);
    const int end = static_cast<int>(Below(2) == 0 ? Wait::Finish : Wait::All);
    const auto wait = static_cast<Wait>(first + Below(end - first));
    if (wait == Wait::Fixed && !fixed_steps_) return AnyWait();
    if (wait == Wait::Event) return {wait, raises};
    if (!IsRace(wait)) return {wait, wait == Wait::Join || wait == Wait::JoinAny ? RecentCoroutine() : Below(6) * 10};
    std::array<Choice, 2> branches = {};
    for (Choice& branch : branches) branch = Below(3) == 0 ? Choice{Wait::Child, 0} : AnyWait();
    if (wait == Wait::Timeout) branches[1] = {Wait::Game, Below(6) * 10};
    races.push_back(branches);
    return {wait, static_cast<int>(races.size()) - 1};
}

int Script::AnyScale() {
    const int halves[] = {2, 2, 2, 2, 0, 1, 4};
    return halves[Below(7)];
}

bool Script::Survives(int routine, Fault fault) {
    Note('c', routine);
    Note('c', fault);
    return Below(2) == 0;
}

Fault Script::Finally(int routine) {
    Note('f', routine);
    --open_routines;
    Act(20);
    return MaybeFault(20);
}

Answer Script::Poll(int routine) {
    Note('p', routine);
    Act(15);
    const bool done = Below(3) == 0;
    return {done, MaybeFault(25)};
}

Fault Script::OnHook(int owner, Hook hook) {
    if (hook == Hook::Fixed && !fixed_steps_) return 0;
    Note('h', owner * 4 + static_cast<int>(hook));
    Act(8);
    return MaybeFault(40);
}

void Script::OnDeleted(int owner) {
    Note('d', owner);
    owners_.erase(std::find(owners_.begin(), owners_.end(), owner));
}

}  // namespace model
