#pragma once

#include "core/base/input_error.h"

#include <QObject>
#include <QTest>

namespace sluice::testing {

bool registerTestClass(const QMetaObject& type, QObject* (*create)()) noexcept;

template <class Test> QObject* createTest()
{
    return new Test;
}

/// Runs every test class, or the one named by the first argument. Other arguments go to Qt Test.
int runSuite();

/// The message of the InputError that `action` throws, or an empty string.
template <class Action> QString captureInputError(const Action& action)
{
    try {
        action();
    } catch (const InputError& error) {
        return QString::fromUtf8(error.what());
    }
    return {};
}

} // namespace sluice::testing

#define SLUICE_TEST(Class)                                                                                             \
    [[maybe_unused]] const bool isRegistered##Class =                                                                  \
        sluice::testing::registerTestClass(Class::staticMetaObject, sluice::testing::createTest<Class>)

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString& whole = (text);                                                                                 \
        QVERIFY2(whole.contains(part), qPrintable("Found instead: " + whole));                                         \
    } while (false)
