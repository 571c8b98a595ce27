// The cursors of the steps that keep copies of elements or keys. cursor.hpp says what a cursor is.
#ifndef MOVENEXT_QUERY_BUFFERING_HPP
#define MOVENEXT_QUERY_BUFFERING_HPP

#include <movenext/query/lazy.hpp>
#include <movenext/query/reductions.hpp>

#if !MOVENEXT_FREESTANDING

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>
#include <utility>
#include <vector>

namespace movenext {

// The elements that GroupBy has found for one key, in their order.
template <class TheKey, class T>
class Grouping : public std::vector<T> {
public:
    explicit Grouping(TheKey key) : key_(std::move(key)) {}
    // What GroupBy's function gave for each of them.
    const TheKey& Key() const { return key_; }

private:
    TheKey key_;
};

namespace detail {

struct InOrder {
    template <class T>
    bool operator()(const T& a, const T& b) const {
        return detail::IsLess(a, b);
    }
};

template <class Key>
using StandardHash = Require<(std::is_integral<Key>::value || is_enum<Key>::value || std::is_pointer<Key>::value ||
                              !is_scalar<Key>::value) &&
                             is_same<decltype(std::hash<Key>()(declval<const Key&>())), size_t>::value>;

// Numbers keys as they are first seen. A key needs std::hash, or else operator<, which also makes all NaNs one key.
template <class Key>
class KeyNumbers {
public:
    // The key's number, and whether the key is new.
    std::pair<size_t, bool> Add(const Key& key) {
        const auto found = numbers_.find(key);
        if (found != numbers_.end()) return {found->second, false};
        const size_t number = numbers_.size();
        return {numbers_.emplace(key, number).first->second, true};
    }

private:
    If<Has<StandardHash, Key>::value, std::unordered_map<Key, size_t>, std::map<Key, size_t, InOrder>> numbers_;
};

template <class Source, class Selector>
struct DistinctCursor : ChainedCursor<Source, Selector> {
    using ChainedCursor<Source, Selector>::ChainedCursor;
    using Element = ElementOfStep<Source>;

    template <class Sink>
    bool Run(Sink sink) {
        return this->source.Run([&](Element element) {
            return !seen.Add(this->argument(element)).second || sink(std::forward<Element>(element));
        });
    }

    KeyNumbers<ValueFrom<Selector, Source>> seen;
};

template <class Source, class Size>
struct ChunkCursor : ChainedCursor<Source, Size> {
    using ChainedCursor<Source, Size>::ChainedCursor;
    using Element = std::vector<Bare<ElementOfStep<Source>>>&&;

    template <class Sink>
    bool Run(Sink sink) {
        while (has_more) {
            Bare<Element> chunk;
            has_more = this->source.Run([&](ElementOfStep<Source> element) {
                chunk.push_back(static_cast<ElementOfStep<Source>>(element));
                return chunk.size() < this->argument;
            });
            if (!chunk.empty() && !sink(std::move(chunk))) return true;
        }
        return false;
    }

    bool has_more = true;
};

template <class Source, class Selector>
struct GroupByCursor : ChainedCursor<Source, Selector> {
    using ChainedCursor<Source, Selector>::ChainedCursor;
    using Key = ValueFrom<Selector, Source>;
    using Element = Grouping<Key, Bare<ElementOfStep<Source>>>&&;

    template <class Sink>
    bool Run(Sink sink) {
        if (next == 0) ReadAll();
        while (next < groups.size()) {
            if (!sink(std::move(groups[next++]))) return true;
        }
        return false;
    }

    void ReadAll() {
        KeyNumbers<Key> numbers;
        this->source.Run([&](ElementOfStep<Source> element) {
            Key key = this->argument(element);
            const std::pair<size_t, bool> found = numbers.Add(key);
            if (found.second) groups.emplace_back(std::move(key));
            groups[found.first].push_back(static_cast<ElementOfStep<Source>>(element));
            return true;
        });
    }

    std::vector<Bare<Element>> groups;
    size_t next = 0;
};

// An order: by one key, after the order `Earlier`. Each key is computed once for each element.
template <class Earlier, class Selector, bool Descending>
struct Order {
    template <class T>
    using Keys = std::pair<typename Earlier::template Keys<T>,
                           typename decay<decltype(declval<Selector&>()(declval<T&>()))>::type>;

    template <class T>
    Keys<T> KeysOf(T& element) {
        return {earlier.KeysOf(element), selector(element)};
    }

    // Negative if `a` comes first, and 0 for a tie.
    template <class Pair>
    static int Compare(const Pair& a, const Pair& b) {
        if (const int order = Earlier::Compare(a.first, b.first)) return order;
        const int order = detail::IsLess(a.second, b.second) ? -1 : detail::IsLess(b.second, a.second) ? 1 : 0;
        return Descending ? -order : order;
    }

    Earlier earlier;
    Selector selector;
};

struct NoOrder {
    template <class T>
    using Keys = NoOrder;
    template <class T>
    static NoOrder KeysOf(T& /*element*/) {
        return {};
    }
    static int Compare(NoOrder /*a*/, NoOrder /*b*/) { return 0; }
};

// A merge sort. With libstdc++ 12, std::stable_sort draws a deprecation warning from clang in C++17 and later.
template <class Less>
void StableSort(std::vector<size_t>& all, Less less) {
    std::vector<size_t> merged(all.size());
    const auto at = [&all](size_t index) { return all.data() + (index < all.size() ? index : all.size()); };
    for (size_t run = 1; run < all.size(); run *= 2) {
        for (size_t i = 0; i < all.size(); i += 2 * run)
            std::merge(at(i), at(i + run), at(i + run), at(i + 2 * run), merged.data() + i, less);
        all.swap(merged);
    }
}

// Gives its copies as const, so that nobody changes a copy in mistake for the original.
template <class Source, class TheOrder>
struct OrderByCursor : ChainedCursor<Source, TheOrder> {
    using ChainedCursor<Source, TheOrder>::ChainedCursor;
    using Value = Bare<ElementOfStep<Source>>;
    using Element = If<is_lvalue_reference<ElementOfStep<Source>>::value, const Value&, Value&&>;
    struct Entry {
        Value value;  // a vector<bool> would have no element to refer to
    };

    template <class Sink>
    bool Run(Sink sink) {
        if (next == 0) ReadAll();
        while (next < order.size()) {
            if (!sink(std::forward<Element>(entries[order[next++]].value))) return true;
        }
        return false;
    }

    void ReadAll() {
        this->source.Run([this](ElementOfStep<Source> element) {
            return entries.push_back(Entry{static_cast<ElementOfStep<Source>>(element)}), true;
        });
        std::vector<typename TheOrder::template Keys<Value>> keys;
        keys.reserve(entries.size());
        for (Entry& entry : entries) keys.push_back(this->argument.KeysOf(entry.value));
        order.resize(entries.size());
        std::iota(order.begin(), order.end(), size_t{0});
        StableSort(order, [&keys](size_t a, size_t b) { return TheOrder::Compare(keys[a], keys[b]) < 0; });
    }

    std::vector<Entry> entries;
    std::vector<size_t> order;
    size_t next = 0;
};

template <class Step>
struct Ordered {
    static_assert(Never<Step>::value, "ThenBy follows an OrderBy or another ThenBy");
};

template <class Source, class Earlier>
struct Ordered<ChainedStep<OrderByCursor, Source, Earlier>> {
    template <class Selector, bool Descending>
    using Then = ChainedStep<OrderByCursor, Source, Order<Earlier, Selector, Descending>>;
};

template <class Number>
size_t ChunkSize(Number size) {
    if (size < 1) Refuse(Cause::BadRange, "Chunk(size) needs a size of 1 or more");
    return static_cast<size_t>(size);
}

}  // namespace detail
}  // namespace movenext

#endif

#endif
