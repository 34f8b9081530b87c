#pragma once

#include "core/limiter/decision.h"
#include "core/traffic/trace.h"

#include <ostream>

namespace sluice::analysis {

/// Writes `time_us,key,cost,outcome,delay_us,remaining,retry_after_us`. The destructor flushes the buffered rows.
class DecisionCsvWriter {
public:
    DecisionCsvWriter(std::ostream& out, const traffic::Trace& trace);
    DecisionCsvWriter(const DecisionCsvWriter&) = delete;
    DecisionCsvWriter& operator=(const DecisionCsvWriter&) = delete;
    ~DecisionCsvWriter();

    void writeRow(std::size_t event, const Decision& decision);

private:
    std::ostream& m_out;
    const traffic::Trace& m_trace;
    std::string m_buffer;
};

/// Writes `time_us,key,cost`.
void writeTraceCsv(std::ostream& out, const traffic::Trace& trace);

/// Quotes a cell if necessary, and prefixes an apostrophe if a spreadsheet would evaluate it as a formula.
std::string escapeCsvCell(std::string_view text);

} // namespace sluice::analysis
