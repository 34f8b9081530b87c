#pragma once

#include "core/inspect/layout/key_layout.h"

// Built-in and user-defined key layouts.
namespace sluice::inspect {

constexpr int maxLayoutsPerFile = 5000;

const Layouts& getPresetLayouts();

/// Returns the user's layouts, followed by the presets. Each invalid file adds an entry to `errorMessages`.
Layouts loadLayouts(std::vector<std::string>& errorMessages);

/// Saves a user layout, replacing any with the same name, and returns the file's path. Throws InputError.
QString saveLayout(const KeyLayout& layout);

} // namespace sluice::inspect
