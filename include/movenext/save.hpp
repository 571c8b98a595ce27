// Saveable and SaveRegistry: docs/saving.md
#include <movenext/save/helpers.hpp>
#include <movenext/save/registry.hpp>
#include <movenext/save/saveable.hpp>

#ifdef MOVENEXT_DETAIL_NO_CLASS_NAMES
#error "saves need the names of classes: define MOVENEXT_HAS_PRETTY_FUNCTION if this compiler has __PRETTY_FUNCTION__"
#endif
