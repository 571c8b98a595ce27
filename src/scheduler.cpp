#include <movenext/movenext.hpp>
