// The Writer: it gives routines, references and handles their names.
#ifndef MOVENEXT_SAVE_PATH_WRITER_HPP
#define MOVENEXT_SAVE_PATH_WRITER_HPP

#include <movenext/save/path.hpp>
#include <movenext/save/writer.hpp>

namespace movenext {
namespace detail {

class PathWriter final : public Writer, public Path {
public:
    PathWriter(const Catalog& its_catalog, const Image& image);

    Datum WriteReference(const void* address, const Wanted& wanted) override;
    Datum WriteHandle(const Coroutine& handle) override;
    Datum WriteRequest(const Request& request, const void* head) override;
    void WriteFields(SavedMachine& saved, int state, const FieldEntry* entries) override;
    void NowAt(const KnownRoutine& routine, const char* part) override { At(routine, part); }
    size_t BeginNested() override { return Nest(); }
    void EndNested(size_t nested) override;

    // Its position in the image, or kNotListed.
    size_t IndexOf(const Record* record) const;
    Datum WriteEnded();
    Datum WriteOutlines();

    enum : size_t { kNotListed = ~size_t{0} };
    const void* scheduled_top = nullptr;  // the head whose wait the scheduler holds

private:
    // An added object or variable. They are sorted by address, and each knows the one that it lies in.
    struct Outside {
        uintptr_t start;
        const Target* target;
        const std::string* name;
        bool is_variable;
        size_t around;
    };
    struct Inside {
        const void* address;  // of the field, to tell whether its machine is still on the path
        size_t level;
        size_t field;
    };
    struct Written {
        const KnownRoutine* routine;
        bool met;
    };

    Datum WriteMachine(void* node, const SaveFunctions& functions, bool wrapped) override;
    void Transfer(Level level, size_t index) override;

    void SortOutside();
    size_t LastOutsideFrom(const void* address) const;
    Datum ReferOutside(const void* address, const Wanted& wanted);
    Datum ReferInside(const void* address, const Wanted& wanted);
    Datum ReferToMember(const void* address, const Wanted& wanted);

    std::map<const SaveFunctions*, Written> routines_;
    std::vector<Outside> outside_;
    std::multimap<const void*, Inside> inside_;
    std::vector<std::pair<const Record*, size_t>> live_;  // sorted
    std::map<const Record*, size_t> ended_indices_;
    std::vector<Coroutine> ended_;
};

}  // namespace detail
}  // namespace movenext

#endif
