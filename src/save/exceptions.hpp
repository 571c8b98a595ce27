// How a coroutine has ended, with the type and the message of its exception.
#ifndef MOVENEXT_SAVE_EXCEPTIONS_HPP
#define MOVENEXT_SAVE_EXCEPTIONS_HPP

#include "../snapshot/image.hpp"
#include "catalog.hpp"

namespace movenext {
namespace detail {

Json WriteEnding(const Ending& ending, const Catalog& catalog, Writer& writer);
Ending ReadEnding(const Json& saved, const Catalog& catalog, Reader& reader);

}  // namespace detail
}  // namespace movenext

#endif
