#pragma once

#include "core/inspect/snapshot/snapshot.h"

namespace sluice::inspect {

/// Replaces client ids, and every stored value that no reader uses, without changing the readings. Each instance has a
/// random secret, so ids cannot be recovered by brute force.
class Anonymizer {
public:
    Anonymizer();

    [[nodiscard]] ScanResult anonymize(ScanResult result) const;
    [[nodiscard]] ClientRecording anonymize(ClientRecording recording) const;

private:
    [[nodiscard]] std::string makePseudonym(std::string_view text) const;
    [[nodiscard]] std::string anonymizeVariable(const KeyPattern::Segment& segment, std::string_view text) const;
    [[nodiscard]] std::string anonymizeLiteral(std::string_view text) const;
    [[nodiscard]] std::shared_ptr<const KeyLayout> anonymize(const std::shared_ptr<const KeyLayout>& layout) const;
    [[nodiscard]] KeyMatch anonymize(const KeyMatch& keyMatch) const;
    void anonymizeKeys(const KeyMatch& keyMatch, std::vector<StoredKey>& keys) const;
    void anonymizeValue(const KeyLayout& layout, StoredKey& key) const;

    QByteArray m_secret;
};

} // namespace sluice::inspect
