// Saveable and SaveRegistry: docs/saving.md
#include <movenext/save/helpers.hpp>
#include <movenext/save/registry.hpp>
#include <movenext/save/saveable.hpp>
