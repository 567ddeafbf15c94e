/* Error messages, and the exception that carries them in C++. */
#pragma once

#include <af/defines.h>

#include <af/c/exception.h>

#ifdef __cplusplus
#include <af/device.h>

#include <exception>
#include <ostream>

namespace af {

/** What every C++ function and operator throws when it fails. */
class AFAPI exception : public std::exception {
public:
    exception();
    exception(const char *msg);
    /** A null or empty `file` leaves the place out of the message. */
    exception(const char *file, unsigned line, af_err err);
    exception(const char *msg, const char *file, unsigned line, af_err err);
    exception(const char *msg, const char *func, const char *file, unsigned line, af_err err);
    ~exception() noexcept override;

    /** The code that the C function returned. */
    af_err err() const { return m_err; }
    af_err err() { return m_err; }
    /** The message. */
    const char *what() const noexcept override;

    friend std::ostream &operator<<(std::ostream &stream, const exception &e) { return stream << e.what(); }

private:
    char m_msg[1024];
    af_err m_err;
};

namespace detail {

/** Throws `code` with this thread's last message. */
[[noreturn]] inline void throwLastError(af_err code) {
    char *message = NULL;
    af_get_last_error(&message, NULL);
    const exception error(message, "", 0, code);
    af_free_host(message);
    throw error;
}

inline void check(af_err code) {
    if (code != AF_SUCCESS) throwLastError(code);
}

}  // namespace detail
}  // namespace af
#endif
