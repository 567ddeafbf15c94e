/* Generated from src/capi by `make headers`. Include the header of the same name in af/, not this one. */

#pragma once

/**
 * A handle to an event.
 */
typedef void *af_event;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * An event that is not marked, and so makes nobody wait.
 */
AFAPI af_err af_create_event(af_event *eventHandle);

/**
 * Ends an event's handle.
 */
AFAPI af_err af_delete_event(af_event eventHandle);

/**
 * Moves the event to the present end of the active device's queue.
 */
AFAPI af_err af_mark_event(af_event eventHandle);

/**
 * Holds back the active device's later work until the event has come.
 */
AFAPI af_err af_enqueue_wait_event(af_event eventHandle);

/**
 * Waits until the event has come.
 */
AFAPI af_err af_block_event(af_event eventHandle);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
