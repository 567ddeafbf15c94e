/* The macros, types and enumerations that every other header uses. */
#pragma once

#include <af/version.h>

#include <stdbool.h>
#include <stdlib.h>

#ifndef AF_API_VERSION
#define AF_API_VERSION AF_API_VERSION_CURRENT
#endif

/* AFDLL is defined while the library itself is being compiled. */
#if !defined(_WIN32)
#define AFAPI __attribute__((visibility("default")))
#elif defined(AFDLL)
#define AFAPI __declspec(dllexport)
#else
#define AFAPI __declspec(dllimport)
#endif

#ifdef _MSC_VER
#define AF_DEPRECATED(message) __declspec(deprecated(message))
#else
#define AF_DEPRECATED(message) __attribute__((deprecated(message)))
#endif

#define SIZE_T_FRMT_SPECIFIER "%zu"

/** The most dimensions that an array has. */
#define AF_MAX_DIMS 4

typedef AF_DEPRECATED("use long long") long long intl;
typedef AF_DEPRECATED("use unsigned long long") unsigned long long uintl;

#include <af/c/defines.h>
