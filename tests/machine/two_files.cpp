#include <movenext/machine/assumptions.hpp>

enum { kFirst = MOVENEXT_DETAIL_COUNTER, kSecond = MOVENEXT_DETAIL_COUNTER, kThird = MOVENEXT_DETAIL_COUNTER };

#include "two_files.hpp"

movenext::Enumerator<int> OtherFilesOwn() { return EachFilesOwn(); }
movenext::Enumerator<int> SharedFromOtherFile() { return SharedByBothFiles(); }
