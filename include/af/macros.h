/* Debugging aids that print where they were called from. */
#pragma once

#include <af/device.h>

#include <stdio.h>

/** `printf`, after the file and line. The final semicolon is part of the interface. */
#ifndef AF_MSG
#define AF_MSG(fmt, ...) \
    do { \
        printf("%s:%d: " fmt "\n", __FILE__, __LINE__, ##__VA_ARGS__); \
    } while (0);
#endif

/** Prints a string literal and the active device's memory counters. */
#define AF_MEM_INFO(msg) \
    do { \
        size_t af_counts_[4] = {0, 0, 0, 0}; \
        af_err af_code_ = af_device_mem_info(af_counts_, af_counts_ + 1, af_counts_ + 2, af_counts_ + 3); \
        fprintf(af_code_ ? stderr : stdout, "AF Memory at %s:%d: " msg "\n", __FILE__, __LINE__); \
        if (af_code_) { \
            fprintf(stderr, "AF Error %d\n", (int)af_code_); \
            break; \
        } \
        printf("Allocated [ Bytes | Buffers ] = [ %zu | %zu ]\n", af_counts_[0], af_counts_[1]); \
        printf("In Use    [ Bytes | Buffers ] = [ %zu | %zu ]\n", af_counts_[2], af_counts_[3]); \
    } while (0)
