// Turns one variable's declaration into the code that starts its life in its new home.
#ifndef MOVENEXT_LOWER_INITIALISERS_HPP
#define MOVENEXT_LOWER_INITIALISERS_HPP

#include "fields.hpp"
#include "homes.hpp"
#include "lifetimes.hpp"
#include "patch.hpp"

namespace lower {

// What takes the place of a declarator: `before`, then the tokens of `value`, then `after`. The value stays in
// place, since it may need changes of its own. With no `before`, nothing is left.
struct Rewriting {
    std::string before;
    Argument value;
    std::string after;
};

class Initialisers {
public:
    Initialisers(const Program& program, const Coroutine& coroutine, const Survey& survey, Fields& fields, Patch& patch)
        : program_(program),
          code_(program.GetCode()),
          coroutine_(coroutine),
          survey_(survey),
          fields_(fields),
          patch_(patch) {}

    // Also adds the field, and renames the variable's uses. Call it in the order of the file.
    // `statement` is the variable's scope. `element` is the value of a range-for's variable, which has no tokens.
    Rewriting For(const Declarator& declarator, const Home& home, const Node& statement,
                  const std::string& element = "");

    // Call it after the last For().
    void RestoreCapturedReferences();
    [[nodiscard]] bool HasCapturedReferences() const { return !captured_.empty(); }

    bool may_leave_unused = false;      // a constant or a type of the body, which only a hoisted declaration named
    std::vector<HoistedLocal> hoisted;  // those that For() has been given

private:
    Rewriting AsUsing(const Declarator& declarator, const std::string& known_type, const std::string& element);
    Rewriting AsPointerInUsing(const Declarator& declarator, const std::string& type);
    Rewriting AsArray(const Declarator& declarator, const std::string& type, Range scope);
    [[nodiscard]] std::string TypeOfValue(const Declarator& declarator, const std::string& element) const;
    [[nodiscard]] std::string BoundsOf(const Declarator& declarator, const std::string& numbers) const;
    [[nodiscard]] bool RunsOnce(const Node& variable) const;
    void Rename(const Node& variable, Range scope, const std::string& name, bool is_pointer);

    const Program& program_;
    const Code& code_;
    const Coroutine& coroutine_;
    const Survey& survey_;
    Fields& fields_;
    Patch& patch_;
    std::map<size_t, std::string> renamed_;                               // by token
    std::map<const Node*, std::map<std::string, std::string>> captured_;  // by lambda: each reference, and its pointer
};

}  // namespace lower

#endif
