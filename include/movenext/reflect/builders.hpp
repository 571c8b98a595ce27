// The places in which a copy or a load builds a value. Each is called with the arguments of the value's constructor,
// since the value may be impossible to move.
#ifndef MOVENEXT_REFLECT_BUILDERS_HPP
#define MOVENEXT_REFLECT_BUILDERS_HPP

#include <movenext/support/slot.hpp>
#include <tuple>

namespace movenext {
namespace detail {

template <class T>
struct BuildOnHeap {
    template <class... Arguments>
    void operator()(Arguments&&... arguments) const {
        made = static_cast<void*>(new T(static_cast<Arguments&&>(arguments)...));
    }

    void*& made;
};

template <class T>
struct BuildInSlot {
    template <class... Arguments>
    void operator()(Arguments&&... arguments) const {
        slot.Emplace(static_cast<Arguments&&>(arguments)...);
    }

    Slot<T>& slot;
};

template <class Sequence>
struct BuildAtEnd {
    template <class... Arguments>
    void operator()(Arguments&&... arguments) const {
        sequence.emplace_back(static_cast<Arguments&&>(arguments)...);
    }

    Sequence& sequence;
};

// The key is moved unless it is const.
template <class Map, class Key>
struct BuildAtKey {
    template <class... Arguments>
    void operator()(Arguments&&... arguments) const {
        position = map.emplace_hint(map.end(), std::piecewise_construct, std::forward_as_tuple(std::move(key)),
                                    std::forward_as_tuple(static_cast<Arguments&&>(arguments)...));
    }

    Map& map;
    Key& key;
    typename Map::iterator& position;
};

}  // namespace detail
}  // namespace movenext

#endif
