// From(source), and the calls that chain on it: docs/queries.md
#include <movenext/query/query.hpp>
