// A text that few objects have, such as the name of an event. Without one it is a null pointer.
#ifndef MOVENEXT_SCHEDULER_LABEL_HPP
#define MOVENEXT_SCHEDULER_LABEL_HPP

#include <movenext/support/meta.hpp>

#if !MOVENEXT_FREESTANDING

#include <cstring>
#include <new>
#include <string>

namespace movenext {
namespace detail {

class Label {
public:
    Label() = default;
    explicit Label(const std::string& text) : text_(CopyOf(text.c_str())) {}
    Label(const Label& other) noexcept : text_(other.text_ != nullptr ? CopyOf(other.text_) : nullptr) {}
    Label& operator=(Label other) noexcept {
        other.text_ = Exchange(text_, other.text_);
        return *this;
    }
    ~Label() { delete[] text_; }

    const char* Get() const { return text_; }

private:
    // Not from the allocator, which cannot be set once a global has used it. With no memory, the text is lost.
    static char* CopyOf(const char* text) noexcept {
        const size_t size = std::strlen(text) + 1;
        char* const copy = new (std::nothrow) char[size];
        if (copy != nullptr) std::memcpy(copy, text, size);
        return copy;
    }

    char* text_ = nullptr;
};

}  // namespace detail
}  // namespace movenext

#endif

#endif
