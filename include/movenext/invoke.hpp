// Invoke, InvokeRepeating and CO_METHOD: docs/calls.md
#include <movenext/calls/invoke.hpp>
