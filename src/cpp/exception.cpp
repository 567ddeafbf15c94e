#include "call.hpp"

#include <cstdarg>
#include <cstdio>

namespace af {

exception::exception() : exception("unknown exception") {}

exception::exception(const char *msg) : m_err(AF_ERR_UNKNOWN) {
    std::snprintf(m_msg, sizeof m_msg, "%s", msg ? msg : "");
}

exception::exception(const char *file, unsigned line, af_err err) : exception(nullptr, nullptr, file, line, err) {}

exception::exception(const char *msg, const char *file, unsigned line, af_err err)
    : exception(msg, nullptr, file, line, err) {}

exception::exception(const char *msg, const char *func, const char *file, unsigned line, af_err err) : m_err(err) {
    size_t length = 0;
    const auto append = [&](const char *format, auto... values) {
        if (length < sizeof m_msg) length += std::snprintf(m_msg + length, sizeof m_msg - length, format, values...);
    };
    append("ArrayFire Exception (%s:%d):", af_err_to_string(err), static_cast<int>(err));
    if (msg) append("\n%s", msg);
    if (func) append("\nIn function %s", func);
    if (file && *file) append(func ? "\nIn file %s:%u" : "\nIn %s:%u", file, line);
}

exception::~exception() noexcept = default;

const char *exception::what() const noexcept { return m_msg; }

void refuse(af_err code, const char *format, ...) {
    char message[256];
    va_list values;
    va_start(values, format);
    std::vsnprintf(message, sizeof message, format, values);
    va_end(values);
    throw exception(message, nullptr, 0, code);
}

}  // namespace af
