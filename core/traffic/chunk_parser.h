#pragma once

#include "core/traffic/import.h"
#include "core/traffic/import_plan.h"
#include "core/traffic/key_index.h"
#include "core/traffic/raw_key_table.h"

#include <deque>

namespace sluice::traffic {

/// Parses chunks of complete records into columns. Each thread has its own parser; results are appended in file order.
class ChunkParser {
public:
    explicit ChunkParser(const ImportPlan& plan);

    void parse(std::string_view text);
    /// Appends the last chunk's events to `builder`. `indexes` has one element for each of its key columns.
    void appendTo(TraceBuilder& builder, std::deque<KeyIndex>& indexes);

    [[nodiscard]] std::uint64_t getLineCount() const { return m_lineCount; }
    /// Statistics of the last chunk. Line numbers are relative to the chunk.
    [[nodiscard]] const ImportStatistics& getStatistics() const { return m_statistics; }

    /// The chunk-relative line number of a header that differs from the file's first header.
    [[nodiscard]] std::optional<std::uint64_t> getConflictingHeaderLine() const { return m_conflictingHeaderLine; }

private:
    /// Looks up raw keys without a lock. Only new keys are formatted and added to the shared index.
    struct KeyCache {
        RawKeyTable rawKeys;
        std::vector<KeyId> ids;
        KeyNames newNames;
        std::vector<KeyId> sharedIds;
    };

    void addRecord();
    Micros readTime();
    Cost readCosts();
    void recordKey(KeyCache& keys, const KeyRule& rule);
    void resolveKeyIds(KeyCache& keys, const KeyRule& rule) const;
    void skipRecord(std::string_view reason, std::string_view text);

    const ImportPlan& m_plan;
    std::unique_ptr<RecordReader> m_reader;
    TimeReader m_timeReader;
    TimeReader m_arrivalReader;
    std::string m_joined;
    std::vector<Micros> m_times;
    std::vector<Cost> m_costs;
    std::vector<KeyCache> m_keys;
    const char* m_chunkEnd = nullptr;
    std::uint64_t m_lineCount = 0;
    ImportStatistics m_statistics;
    std::optional<std::uint64_t> m_conflictingHeaderLine;
};

} // namespace sluice::traffic
