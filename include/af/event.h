/* Places in a device's queue. */
#pragma once

#include <af/defines.h>

#include <af/c/event.h>

#ifdef __cplusplus
namespace af {

class AFAPI event {
public:
    event();
    /** Takes over the handle. */
    event(af_event e);
    event(event &&other);

    event &operator=(event &&other);
    ~event();

    af_event get() const;
    /** Moves it to the present end of the active device's queue. */
    void mark();
    /** Makes the active device wait for it. */
    void enqueue();
    /** Makes this thread wait for it. */
    void block() const;

private:
    event(const event &);
    event &operator=(const event &);

    af_event e_;
};

}  // namespace af
#endif
