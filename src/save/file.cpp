// C++11 cannot flush a file to the disk or replace one in a single step, so this asks the system.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <memory>
#include <movenext/support/error.hpp>
#include <system_error>
#include "file.hpp"

#ifdef _WIN32
#include <io.h>
// As in <windows.h>, whose macros would break the files that are compiled together with this one.
extern "C" {
__declspec(dllimport) int __stdcall MoveFileExW(const wchar_t* from, const wchar_t* to, unsigned long flags);
__declspec(dllimport) int __stdcall MultiByteToWideChar(unsigned page, unsigned long flags, const char* from, int bytes,
                                                        wchar_t* to, int room);
}
#else
#include <unistd.h>
#endif

namespace movenext {
namespace detail {
namespace {

#ifdef _WIN32

using FileStatus = struct _stat64;

// A path that is not UTF-8 is taken to be in the system's code page, as main()'s arguments are.
std::wstring Wide(const std::string& path) {
    const unsigned utf8 = 65001;
    const unsigned long refuse_invalid = 8;
    std::wstring wide(path.size() + 1, L'\0');
    const int room = static_cast<int>(wide.size());
    if (MultiByteToWideChar(utf8, refuse_invalid, path.c_str(), -1, &wide[0], room) == 0) {
        MultiByteToWideChar(0, 0, path.c_str(), -1, &wide[0], room);
    }
    return wide;
}

std::FILE* OpenToRead(const std::string& path) { return _wfopen(Wide(path).c_str(), L"rb"); }
std::FILE* CreateNew(const std::string& path, bool /*is_private*/) {
    const int file = _wopen(Wide(path).c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    return file >= 0 ? _fdopen(file, "wb") : nullptr;
}
bool FollowLinks(std::string& /*path*/) { return true; }
bool GetStatus(const std::string& path, FileStatus& status) { return _wstat64(Wide(path).c_str(), &status) == 0; }
bool IsWritable(const std::string& /*path*/, const FileStatus& status) { return (status.st_mode & _S_IWRITE) != 0; }
bool CopyOwnership(std::FILE* /*file*/, const FileStatus& /*from*/) { return true; }
bool FlushToDisk(std::FILE* file) { return _commit(_fileno(file)) == 0; }
bool MoveOver(const std::string& from, const std::string& to) {
    const unsigned long replace_and_write_through = 0x9;
    errno = EACCES;  // the usual reason; Windows does not set it
    return MoveFileExW(Wide(from).c_str(), Wide(to).c_str(), replace_and_write_through) != 0;
}
bool FlushFolderOf(const std::string& /*path*/) { return true; }
void RemoveFile(const std::string& path) { (void)_wremove(Wide(path).c_str()); }

#else

using FileStatus = struct stat;

// With its final slash, or empty.
std::string FolderOf(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

std::FILE* OpenToRead(const std::string& path) { return std::fopen(path.c_str(), "rb"); }
std::FILE* CreateNew(const std::string& path, bool is_private) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, is_private ? 0600 : 0666);
    return file >= 0 ? fdopen(file, "wb") : nullptr;
}

// Unlike realpath, this also follows a link whose target does not exist yet.
bool FollowLinks(std::string& path) {
    for (int links = 0; links < 40; ++links) {
        char target[4096];
        const ssize_t length = readlink(path.c_str(), target, sizeof target);
        if (length <= 0) return true;
        path = (target[0] == '/' ? "" : FolderOf(path)) + std::string(target, static_cast<size_t>(length));
    }
    errno = ELOOP;
    return false;
}

bool GetStatus(const std::string& path, FileStatus& status) { return stat(path.c_str(), &status) == 0; }
// A rename checks only the folder's permissions, so this checks the file's. The mode counts for root too, whom access()
// lets through.
bool IsWritable(const std::string& path, const FileStatus& status) {
    return (status.st_mode & 0222U) != 0 && access(path.c_str(), W_OK) == 0;
}

// Only what differs is set, since some file systems refuse both calls.
bool CopyOwnership(std::FILE* file, const FileStatus& from) {
    FileStatus now = {};
    if (fstat(fileno(file), &now) != 0) return false;
    const bool same_owner = now.st_uid == from.st_uid && now.st_gid == from.st_gid;
    return (same_owner || fchown(fileno(file), from.st_uid, from.st_gid) == 0) &&
           (now.st_mode == from.st_mode || fchmod(fileno(file), from.st_mode & 0777U) == 0);
}

// On macOS fsync leaves the data in the drive's cache. Some file systems there have nothing stronger.
bool Flush(int descriptor) {
#ifdef F_FULLFSYNC
    if (fcntl(descriptor, F_FULLFSYNC) == 0) return true;
    if (errno != ENOTSUP && errno != ENOTTY && errno != EINVAL) return false;
#endif
    return fsync(descriptor) == 0;
}

bool FlushToDisk(std::FILE* file) { return Flush(fileno(file)); }
bool MoveOver(const std::string& from, const std::string& to) { return std::rename(from.c_str(), to.c_str()) == 0; }

// A rename is on the disk only once its folder is. Some folders cannot be opened or flushed at all.
bool FlushFolderOf(const std::string& path) {
    const int folder = open((FolderOf(path) + '.').c_str(), O_RDONLY);
    if (folder < 0) return true;
    const int error = Flush(folder) ? 0 : errno;
    (void)close(folder);
    errno = error;
    return error != EIO && error != ENOSPC;
}

void RemoveFile(const std::string& path) { (void)std::remove(path.c_str()); }

#endif

struct FileCloser {
    void operator()(std::FILE* file) const { (void)std::fclose(file); }
};
using OwnedFile = std::unique_ptr<std::FILE, FileCloser>;

[[noreturn]] void RefuseFile(const char* action, const std::string& path, const std::string& why) {
    Refuse(Cause::FileError, (action + (' ' + path) + ": " + why).c_str());
}
[[noreturn]] void RefuseFile(const char* action, const std::string& path, int error) {
    RefuseFile(action, path, std::generic_category().message(error));
}

OwnedFile CreateDraft(const std::string& target, bool is_private, std::string& draft) {
    auto number = static_cast<uint32_t>(std::chrono::steady_clock::now().time_since_epoch().count());
    for (;; ++number) {
        draft = target + '.' + std::to_string(number) + ".tmp";
        OwnedFile file(CreateNew(draft, is_private));
        if (file != nullptr || errno != EEXIST) return file;
    }
}

}  // namespace

std::string ReadWholeFile(const std::string& path, size_t limit) {
    const OwnedFile file(OpenToRead(path));
    if (file == nullptr) RefuseFile("cannot read", path, errno);
    std::string text;
    FileStatus status = {};
    if (GetStatus(path, status) && static_cast<uint64_t>(status.st_size) <= limit) {
        text.reserve(static_cast<size_t>(status.st_size));
    }
    char block[16384];
    for (size_t count = sizeof block; count == sizeof block && text.size() <= limit; text.append(block, count)) {
        count = std::fread(block, 1, sizeof block, file.get());
        if (std::ferror(file.get()) != 0) RefuseFile("cannot read", path, errno);
    }
    return text;
}

void ReplaceWholeFile(const std::string& path, const std::string& text) {
    std::string target = path;
    if (!FollowLinks(target)) RefuseFile("cannot write", path, errno);
    FileStatus old = {};
    const bool exists = GetStatus(target, old);
    if (exists && (old.st_mode & S_IFMT) != S_IFREG) RefuseFile("cannot write", path, "it is not an ordinary file");
    if (exists && !IsWritable(target, old)) RefuseFile("cannot write", path, "it is read-only");

    std::string draft;
    OwnedFile file = CreateDraft(target, exists, draft);
    if (file == nullptr) RefuseFile("cannot write", path, errno);
    const bool owned = !exists || CopyOwnership(file.get(), old);
    if (owned && std::fwrite(text.data(), 1, text.size(), file.get()) == text.size() && std::fflush(file.get()) == 0 &&
        FlushToDisk(file.get()) && std::fclose(file.release()) == 0 && MoveOver(draft, target)) {
        if (!FlushFolderOf(target)) RefuseFile("cannot flush the folder of", path, errno);
        return;
    }
    const int error = errno;
    file.reset();
    RemoveFile(draft);
    RefuseFile(owned ? "cannot write" : "cannot keep the owner and permissions of", path, error);
}

}  // namespace detail
}  // namespace movenext

#endif
