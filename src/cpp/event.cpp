#include <af/event.h>

#include <utility>

#include "call.hpp"

namespace af {

event::event() : e_(query(af_create_event)) {}
event::event(af_event e) : e_(e) {}
event::event(event &&other) : e_(std::exchange(other.e_, nullptr)) {}

event &event::operator=(event &&other) {
    event taken(std::move(other));
    std::swap(e_, taken.e_);
    return *this;
}

event::~event() {
    if (e_) af_delete_event(e_);
}

af_event event::get() const { return e_; }
void event::mark() { call(af_mark_event, e_); }
void event::enqueue() { call(af_enqueue_wait_event, e_); }
void event::block() const { call(af_block_event, e_); }

}  // namespace af
