#include "core/concurrency/cancellation.h"

#include <utility>

namespace sluice::concurrency {
namespace {

thread_local std::stop_token currentToken;

} // namespace

ScopedStopToken::ScopedStopToken(std::stop_token token)
    : m_previousToken(std::exchange(currentToken, std::move(token)))
{
}

ScopedStopToken::~ScopedStopToken()
{
    currentToken = std::move(m_previousToken);
}

std::stop_token getStopToken()
{
    return currentToken;
}

void throwIfCancelled()
{
    if (currentToken.stop_requested())
        throw Cancelled();
}

} // namespace sluice::concurrency
