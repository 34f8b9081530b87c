#include "tests/support/suite.h"

#include <QCoreApplication>
#include <QTemporaryDir>

#ifdef __SANITIZE_THREAD__
#include <cstdarg>
#include <sched.h>

extern "C" decltype(clone) __interceptor_clone;

/// QProcess clones with shared memory. ThreadSanitizer treats every clone as a fork, and so would reset the parent's
/// state.
extern "C" int clone(int (*function)(void*), void* stack, int flags, void* argument, ...) noexcept
{
    va_list rest;
    va_start(rest, argument);
    auto* processDescriptor = va_arg(rest, pid_t*);
    va_end(rest);
    return __interceptor_clone(function, stack, flags & ~CLONE_VM, argument, processDescriptor, nullptr, nullptr);
}
#endif

int main(int argc, char** argv)
{
    // Isolates the tests from the user's own format files.
    const QTemporaryDir configDirectory;
    qputenv("XDG_CONFIG_HOME", configDirectory.path().toUtf8());
    const QCoreApplication application(argc, argv);
    return sluice::testing::runSuite();
}
