#include "core/base/whitespace.h"

namespace sluice {

std::string normalizeWhitespace(std::string_view input)
{
    std::string text(input);
    for (const std::string_view sequence : {"\uFEFF", "\u00A0", "\u3000"}) {
        for (auto offset = text.find(sequence); offset != std::string::npos; offset = text.find(sequence, offset))
            text.replace(offset, sequence.size(), sequence.size(), ' ');
    }
    return text;
}

} // namespace sluice
