// Opening and sealing saves, for the tests that look inside one or forge one.
#ifndef MOVENEXT_TESTS_SAVE_FORGE_HPP
#define MOVENEXT_TESTS_SAVE_FORGE_HPP

#include <movenext/save.hpp>
#include "../../src/save/envelope.hpp"

namespace testing {

inline nlohmann::json Unseal(const std::string& text) {
    const movenext::detail::SavedGame checked(text);
    return nlohmann::json::parse(text).at("game");
}

inline std::string Seal(const nlohmann::json& game) {
    movenext::detail::EnvelopeWriter envelope;
    envelope.Add("", game);
    return envelope.Finish();
}

}  // namespace testing

#endif
