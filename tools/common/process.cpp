#include "process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <memory>

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it

namespace lower {
namespace {

// Unlike a pipe it never fills, so neither process has to wait for the other.
class TemporaryFile {
public:
    explicit TemporaryFile(const std::string& text = "") : file_(std::tmpfile()) {
        if (file_ == nullptr || std::fwrite(text.data(), 1, text.size(), file_) != text.size() ||
            std::fseek(file_, 0, SEEK_SET) != 0) {
            Fail(Cat("cannot write a temporary file: ", std::strerror(errno)));
        }
    }
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile() { (void)std::fclose(file_); }

    [[nodiscard]] int Descriptor() const { return fileno(file_); }
    [[nodiscard]] std::string Text() const {
        std::string text(static_cast<size_t>(lseek(Descriptor(), 0, SEEK_END)), '\0');
        if (pread(Descriptor(), text.data(), text.size(), 0) < 0) Fail("cannot read a temporary file");
        return text;
    }

private:
    std::FILE* file_;
};

// Gives its exit status, or -1 if a signal ended it.
int Spawn(std::vector<std::string>& words, const posix_spawn_file_actions_t* streams) {
    std::vector<char*> argv(words.size() + 1);
    std::transform(words.begin(), words.end(), argv.begin(), [](std::string& each) { return each.data(); });
    pid_t child = 0;
    const int error = posix_spawnp(&child, argv[0], streams, nullptr, argv.data(), environ);
    if (error != 0) Fail(Cat("cannot run ", words[0], ": ", std::strerror(error)));
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace

int RunInForeground(std::vector<std::string> words) { return Spawn(words, nullptr); }

ProcessResult RunProcess(std::vector<std::string> words, const std::string& input) {
    const TemporaryFile in(input);
    const TemporaryFile out;
    const TemporaryFile errors;

    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, in.Descriptor(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&streams, out.Descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&streams, errors.Descriptor(), STDERR_FILENO);
    const std::shared_ptr<posix_spawn_file_actions_t> guard(&streams, posix_spawn_file_actions_destroy);
    const int status = Spawn(words, &streams);
    return {status, out.Text(), errors.Text()};
}

}  // namespace lower
