#pragma once

// What a program outside this project includes. docs/library.md describes it.
#include "core/base/input_error.h"
#include "core/limiter/limiter.h"
