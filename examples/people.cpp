// One collection, enumerated in three ways.
#include <iostream>
#include <movenext/movenext.hpp>
#include <string>
#include <vector>

using namespace movenext;

using Names = std::vector<std::string>;

class PeopleEnumerator : public IEnumerator<std::string> {
public:
    explicit PeopleEnumerator(const Names& names) : names_(&names) {}
    bool MoveNext() override { return ++steps_ <= names_->size(); }
    std::string Current() const override { return names_->at(steps_ - 1); }
    void Reset() override { steps_ = 0; }

private:
    const Names* names_;
    std::size_t steps_ = 0;
};

struct People : IEnumerable<std::string> {
    Names names = {"Athos", "Porthos", "Aramis"};
};

struct PeopleByHand : People {
    Enumerator<std::string> GetEnumerator() const override { return PeopleEnumerator(names); }
};

struct PeopleByLoop : People {
    Enumerator<std::string> GetEnumerator() const override {
        CO_BEGIN(std::string, this)
        CO_FOREACH(name, names) CO_YIELD(name);
        CO_END
    }
};

struct PeopleByThreeYields : People {
    Enumerator<std::string> GetEnumerator() const override {
        CO_BEGIN(std::string, this)
        CO_YIELD(names[0]);
        CO_YIELD(names[1]);
        CO_YIELD(names[2]);
        CO_END
    }
};

void Show(const char* title, const People& people) {
    std::cout << title << '\n';
    for (const std::string& name : people) std::cout << "  " << name << '\n';

#if defined(__cpp_exceptions)  // without them, a refusal ends the program
    Enumerator<std::string> enumerator = people.GetEnumerator();
    enumerator.MoveNext();
    enumerator.MoveNext();
    try {
        enumerator.Reset();
        enumerator.MoveNext();
        std::cout << "  after Reset: " << enumerator.Current() << '\n';
    } catch (const Error& error) {
        std::cout << "  refused: " << error.what() << '\n';
    }
#endif
}

int main() {
    Show("by hand", PeopleByHand());
    Show("by a loop", PeopleByLoop());
    Show("by three yields", PeopleByThreeYields());
}
