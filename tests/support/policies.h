#pragma once

#include "core/traffic/trace.h"

#include <QStringList>

namespace sluice::testing {

/// Every algorithm and option, slow enough that no key in Redis expires while a test runs.
QStringList getSlowPolicies();
/// A `key=` that would break out of a comment, a string or a directive in some target.
constexpr std::string_view injectionField = "a\"b'c\\d$e{f}#g]]*/%1`\x1b\xe2\x80\xa8<b>coding:utf-7";

/// Bursts and idle periods from three keys, at multiples of 125 ms. Costs are from 0 to `maxCost`, or all 1 if
/// `maxCost` is 1. The keys are also the values of the field `tenant`.
traffic::Trace makeBurstyTrace(std::size_t count, Cost maxCost = 1);

} // namespace sluice::testing
