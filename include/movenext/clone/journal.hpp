// Replaces live values in a way that can be undone, so that a restore or a load is all or nothing.
#ifndef MOVENEXT_CLONE_JOURNAL_HPP
#define MOVENEXT_CLONE_JOURNAL_HPP

#include <algorithm>
#include <movenext/clone/nodes.hpp>
#include <movenext/reflect/parts.hpp>
#include <movenext/support/allocator.hpp>
#include <utility>

namespace movenext {
namespace detail {

struct Layout;

class PartVisitor {
public:
    // `counterpart` is null if the other value has no such part.
    virtual void Visit(void* part, void* counterpart, const Layout& layout, bool shared) = 0;

protected:
    ~PartVisitor() = default;
};

// What destroying a value does to the coroutines that wait for it. The scheduler's events and channels specialise this.
template <class T>
struct SignalEnd {
    static constexpr void (*Function())(void* signal) { return nullptr; }
};

// The parts of a type, at any depth, for code that does not know the type.
struct Layout {
    size_t size;
    void (*parts)(void* value, void* other, PartVisitor& visitor);
    void (*end)(void* signal);
};

template <class T>
struct LayoutOf {
    MOVENEXT_DETAIL_PER_MODULE static const Layout kLayout;

private:
    struct Erase {
        template <class Key, class Part>
        void operator()(Key key, Part& part, Part* other) const {
            visitor.Visit(RawAddressOf(part), static_cast<void*>(const_cast<Bare<Part>*>(other)),
                          LayoutOf<Bare<Part>>::kLayout, IsShared(key));
        }
        template <class Key>
        static bool IsShared(Key /*key*/) {
            return false;
        }
        static bool IsShared(ByPointer pointer) { return pointer.shared; }

        PartVisitor& visitor;
    };

    static void Each(void* value, void* other, PartVisitor& visitor) {
        Erase erase = {visitor};
        ValueParts<T>::Each(*static_cast<T*>(value), static_cast<T*>(other), erase);
    }
};
template <class T>
const Layout LayoutOf<T>::kLayout = {sizeof(T), Each, SignalEnd<T>::Function()};  // NOLINT(bugprone-sizeof-*)

namespace swapping {
using std::swap;

template <class T>
void Swap(T& a, T& b) {
    swap(a, b);
}

template <class T>
struct IsSafe
    : BoolConstant<noexcept(swap(declval<T&>(), declval<T&>())) || IsStdContainer<T>::value || IsAdapter<T>::value> {};
}  // namespace swapping

// The game may have reserved room so that references to the elements last.
template <class Element, class Allocator>
void KeepCapacity(std::vector<Element, Allocator>& fresh, const std::vector<Element, Allocator>& live) {
    fresh.reserve(live.capacity());
}
template <class T>
void KeepCapacity(T& /*fresh*/, const T& /*live*/) {}

// A log of replaced values. The destructor puts the old values back, unless Commit() has been called.
class Journal {
public:
    // A value that has been replaced.
    struct Entry {
        virtual void Destroy() noexcept = 0;
        // Swaps the live value and the kept value. A swap that could throw is done only if `is_final`.
        virtual void Exchange(bool is_final) noexcept = 0;

        void* live;
        void* old;
        const Layout* layout;

    protected:
        ~Entry() = default;
    };

    Journal() = default;
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;
    ~Journal() {
        if (!committed_) Exchange(false, true);
        const SkipFinallyBlocks skip_finally;
        for (; !entries_.empty(); entries_.pop_back()) entries_.back()->Destroy();
    }

    template <class T, class Fresh>
    void Replace(T& live, Fresh&& fresh) {
        if (entries_.size() == entries_.capacity()) entries_.reserve(2 * entries_.size() + 8);
        Replace(live, static_cast<Fresh&&>(fresh), BoolConstant<swapping::IsSafe<T>::value>());
    }

    void ReplaceBytes(void* live, const void* fresh, size_t size) {
        char* const first = static_cast<char*>(live);
        if (spans_.empty() || spans_.back().first + spans_.back().size != first ||
            spans_.back().entries != entries_.size())
            spans_.push_back({first, 0, entries_.size()});
        bytes_.insert(bytes_.end(), first, first + size);
        spans_.back().size += size;
        std::memmove(live, fresh, size);
    }

    // These show the old values for a while, and then the new ones again.
    void ShowOld() noexcept { Exchange(false, false); }
    void ShowNew() noexcept { Exchange(true, false); }

    // The live values stay as they are now.
    void Commit() noexcept { committed_ = true; }

    const std::vector<Entry*>& Entries() const { return entries_; }

private:
    template <class T, bool Safe>
    struct EntryOf final : Entry {
        template <class From>
        EntryOf(T& variable, From&& from) : kept(static_cast<From&&>(from)) {
            if (Safe) KeepCapacity(kept, variable);
            live = RawAddressOf(variable);
            old = RawAddressOf(kept);
            layout = &LayoutOf<T>::kLayout;
        }
        void Destroy() noexcept override { Delete(this); }
        void Exchange(bool is_final) noexcept override {
            if (Safe) return swapping::Swap(*static_cast<T*>(live), kept);
            MOVENEXT_DETAIL_TRY {
                if (is_final) *static_cast<T*>(live) = std::move(kept);
            } MOVENEXT_DETAIL_CATCH_ALL {  // the first exception is already on its way out
            }
        }

        T kept;
    };

    template <class T, class Fresh>
    void Replace(T& live, Fresh&& fresh, true_type /*safe*/) {
        entries_.push_back(NotNull(New<EntryOf<T, true>>(live, static_cast<Fresh&&>(fresh))));
        entries_.back()->Exchange(false);
    }
    template <class T, class Fresh>
    void Replace(T& live, Fresh&& fresh, false_type /*safe*/) {
        entries_.push_back(NotNull(New<EntryOf<T, false>>(live, std::move(live))));
        live = static_cast<Fresh&&>(fresh);
    }

    static void SwapBytes(char* a, char* b, size_t size) noexcept {
        for (char word[4]; size >= sizeof word; size -= sizeof word, a += sizeof word, b += sizeof word) {
            std::memcpy(word, a, sizeof word);
            std::memcpy(a, b, sizeof word);
            std::memcpy(b, word, sizeof word);
        }
        std::swap_ranges(a, a + size, b);
    }

    // Going to the old values runs backwards through the log, since a value may have been replaced twice.
    void Exchange(bool to_new, bool is_final) noexcept {
        if (detail::Exchange(shows_new_, to_new) == to_new) return;
        size_t entry = to_new ? 0 : entries_.size();
        const auto exchange_until = [&](size_t end) {
            while (entry != end) entries_[to_new ? entry++ : --entry]->Exchange(is_final);
        };
        char* kept = bytes_.data() + (to_new ? 0 : bytes_.size());
        for (size_t i = 0; i < spans_.size(); ++i) {
            const Span& span = spans_[to_new ? i : spans_.size() - 1 - i];
            exchange_until(span.entries);
            char* const first = to_new ? detail::Exchange(kept, kept + span.size) : kept -= span.size;
            SwapBytes(first, span.first, span.size);
        }
        exchange_until(to_new ? entries_.size() : 0);
    }

    struct Span {
        char* first;
        size_t size;
        size_t entries;  // how many entries came before this span
    };

    std::vector<Entry*> entries_;
    std::vector<Span> spans_;
    std::vector<char> bytes_;
    bool shows_new_ = true;
    bool committed_ = false;
};

}  // namespace detail
}  // namespace movenext

#endif
