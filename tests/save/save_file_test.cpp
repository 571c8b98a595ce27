// The file itself: damage, limits, and replacing one.
#include <movenext/save.hpp>

#include "common/refusal.hpp"
#include "forge.hpp"
#include "scratch.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <sys/resource.h>

#include <csignal>
#endif

using namespace movenext;
using testing::CheckRefused;
using testing::Contents;

namespace {

struct Note {
    Note() { save.AddVariable("text", text); }

    void CheckLoadRefused(Cause cause, const std::string& words, const std::string& file) {
        CheckRefused(cause, words, [&] { save.LoadText(file); });
        CHECK(text == "kept");
    }

    Scheduler scheduler;
    SaveRegistry save{scheduler};
    std::string text = "kept";
    testing::Scratch folder;
};

std::string Replaced(std::string text, const std::string& from, const std::string& to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

}  // namespace

TEST_CASE_FIXTURE(Note, "a save that is cut short anywhere is refused") {
    const std::string whole = save.SaveText();
    for (std::size_t length = 0; length + 1 < whole.size(); ++length) {
        CheckLoadRefused(Cause::BadSave, "cut short", whole.substr(0, length));
    }
}

TEST_CASE_FIXTURE(Note, "a save with one bit flipped anywhere is refused") {
    text = "lost";
    const std::string whole = save.SaveText();
    text = "kept";
    for (std::size_t at = 0; at < whole.size(); ++at) {
        std::string damaged = whole;
        damaged[at] = static_cast<char>(damaged[at] ^ 1);
        if (damaged.find("\"version\":2") != std::string::npos) continue;  // which reads as the same game
        CHECK(testing::RefusalOf([&] { save.LoadText(damaged); }) != Cause::None);
    }
    CHECK(text == "kept");
}

TEST_CASE_FIXTURE(Note, "what is no save of this version says so") {
    CheckLoadRefused(Cause::BadSave, "not a MoveNext save", "[1, 2]");
    CheckLoadRefused(Cause::BadSave, "not JSON in UTF-8", std::string("\xFF\xFE{\0", 4));
    CheckLoadRefused(Cause::BadSave, "checksum", Replaced(save.SaveText(), "kept", "lost"));
    CheckLoadRefused(Cause::SaveOutOfDate, "version 5", Replaced(save.SaveText(), "\"version\":4", "\"version\":5"));
}

TEST_CASE("a save's keys may be in any order, but none twice") {
    const std::string text = testing::Contents(FIXTURES "/market.json");
    const std::string swapped =
        Replaced(text, R"("paused":false,"place":"Elsewhere")", R"("place":"Elsewhere","paused":false)");
    CHECK(testing::Unseal(swapped) == testing::Unseal(text));
    CheckRefused(Cause::BadSave, R"("paused" is there twice)",
                 [&] { testing::Unseal(Replaced(text, R"("paused":false,)", R"("paused":true,"paused":false,)")); });
}

TEST_CASE_FIXTURE(Note, "a save may be laid out anew, with CRLF, a byte order mark, and 1 for 1.0") {
    const std::string pretty =
        "\xEF\xBB\xBF" + Replaced(nlohmann::json::parse(save.SaveText()).dump(1, '\t'), "\n", "\r\n");
    text = "changed";
    REQUIRE(pretty.find(": 1.0") != std::string::npos);
    save.LoadText(Replaced(pretty, ": 1.0", ": 1"));
    CHECK(text == "kept");
}

TEST_CASE_FIXTURE(Note, "a file past a limit is refused") {
    CheckLoadRefused(Cause::BadSave, "256 levels", std::string(1000000, '['));
    CheckLoadRefused(Cause::BadSave, "64 MiB", std::string((std::size_t{64} << 20U) + 1, ' '));
    std::string many(8000002, ',');
    for (std::size_t i = 1; i < many.size(); i += 2) many[i] = '0';
    many[0] = '[';
    CheckLoadRefused(Cause::BadSave, "4,000,000 values", many);
}

TEST_CASE_FIXTURE(Note, "a game that could not be loaded is not saved") {
    nlohmann::json deep;
    for (int level = 0; level < 256; ++level) deep = nlohmann::json::array({deep});
    save.AddVariable("deep", deep);
    CheckRefused(Cause::CannotSave, "256 levels", [&] { save.SaveText(); });
}

TEST_CASE_FIXTURE(Note, "a path that cannot be used is named") {
    CheckRefused(Cause::FileError, "absent: No such file", [&] { save.Load(folder.Path("absent")); });
    CheckRefused(Cause::FileError, "no/game: No such file", [&] { save.Save(folder.Path("no/game")); });
    CheckRefused(Cause::FileError, "not an ordinary file", [&] { save.Save(folder.Path(".")); });
    CheckRefused(Cause::FileError, "cannot read", [&] { save.Load(folder.Path(".")); });
    CHECK(folder.Remove());
}

TEST_CASE_FIXTURE(Note, "a save is refused at the variable that passes a limit") {
    std::vector<bool> many(4000001);
    save.AddVariable("many", many);
    CheckRefused(Cause::CannotSave, "variable \"many\": the save is past the limit of 4,000,000",
                 [&] { save.SaveText(); });
    many.clear();
    text.assign((std::size_t{64} << 20U) + 1, 'x');
    CheckRefused(Cause::CannotSave, "variable \"text\": the save is past the limit of 64 MiB",
                 [&] { save.SaveText(); });
}

TEST_CASE_FIXTURE(Note, "a path is UTF-8") {
    save.Save(folder.Path("\xE5\xAD\x98\xE6\xA1\xA3.json"));
    save.Save(folder.Path("\xE5\xAD\x98\xE6\xA1\xA3.json"));
    text = "changed";
    save.Load(folder.Path("\xE5\xAD\x98\xE6\xA1\xA3.json"));
    CHECK(text == "kept");
#ifdef _WIN32
    const std::string ascii = folder.Path("");
    CHECK(_wremove((std::wstring(ascii.begin(), ascii.end()) + L"\u5B58\u6863.json").c_str()) == 0);
#endif
    CHECK(folder.Remove());
}

TEST_CASE_FIXTURE(Note, "a read-only save is not replaced") {
    save.Save(folder.Path("game"));
    REQUIRE(chmod(folder.Path("game").c_str(), 0444) == 0);
    text = "new";
    CheckRefused(Cause::FileError, "it is read-only", [&] { save.Save(folder.Path("game")); });
    save.Load(folder.Path("game"));
    CHECK(text == "kept");
    chmod(folder.Path("game").c_str(), 0644);
    CHECK(folder.Remove());
}

#ifndef _WIN32

TEST_CASE_FIXTURE(Note, "saving follows links to a file that does not exist yet, but not in a circle") {
    REQUIRE(symlink("second", folder.Path("first").c_str()) == 0);
    REQUIRE(symlink("game", folder.Path("second").c_str()) == 0);
    save.Save(folder.Path("first"));
    CHECK(Contents(folder.Path("game")) == save.SaveText());

    REQUIRE(symlink("circle", folder.Path("circle").c_str()) == 0);
    CheckRefused(Cause::FileError, "cannot write", [&] { save.Save(folder.Path("circle")); });
    CHECK(folder.Remove());
}

// Only root can give a file away.
TEST_CASE_FIXTURE(Note, "saving over a file keeps its owner" * doctest::skip(geteuid() != 0)) {
    save.Save(folder.Path("game"));
    REQUIRE(chown(folder.Path("game").c_str(), 1234, 4321) == 0);
    save.Save(folder.Path("game"));
    struct stat status = {};
    stat(folder.Path("game").c_str(), &status);
    CHECK(status.st_uid == 1234);
    CHECK(status.st_gid == 4321);
}

TEST_CASE_FIXTURE(Note, "a write that fails half way leaves the old save, and nothing else") {
    save.Save(folder.Path("game"));
    const std::string old = Contents(folder.Path("game"));
    text.assign(100000, 'x');
    rlimit usual = {};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small = {50000, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const Cause cause = testing::RefusalOf([&] { save.Save(folder.Path("game")); });
    setrlimit(RLIMIT_FSIZE, &usual);
    (void)std::signal(SIGXFSZ, handler);

    CHECK(cause == Cause::FileError);
    CHECK(Contents(folder.Path("game")) == old);
    CHECK(folder.Remove());
}

TEST_CASE_FIXTURE(Note, "saving over a file keeps its permissions, and a link to it") {
    save.Save(folder.Path("game"));
    REQUIRE(chmod(folder.Path("game").c_str(), 0600) == 0);
    REQUIRE(symlink("game", folder.Path("link").c_str()) == 0);
    text = "new";
    save.Save(folder.Path("link"));

    CHECK(Contents(folder.Path("game")) == save.SaveText());
    struct stat status = {};
    stat(folder.Path("game").c_str(), &status);
    CHECK((status.st_mode & 0777U) == 0600);
}

#endif
