#pragma once

#include <exception>
#include <stop_token>

// Each thread has a current stop token, so that a replay can be cancelled without a parameter in each of its callers.
namespace sluice::concurrency {

/// Thrown by a cancelled operation.
struct Cancelled : std::exception { };

/// Makes `token` the calling thread's stop token while in scope.
class ScopedStopToken {
public:
    explicit ScopedStopToken(std::stop_token token);
    ~ScopedStopToken();
    ScopedStopToken(const ScopedStopToken&) = delete;
    ScopedStopToken& operator=(const ScopedStopToken&) = delete;

private:
    std::stop_token m_previousToken;
};

/// Outside any ScopedStopToken, a token that is never stopped.
std::stop_token getStopToken();
/// Throws Cancelled if a stop was requested on the calling thread's token.
void throwIfCancelled();

} // namespace sluice::concurrency
