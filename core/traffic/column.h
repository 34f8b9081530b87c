#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace sluice::traffic {

/// Immutable values that are cheap to copy and safe to share between threads.
template <class T> class Column : public std::span<const T> {
public:
    Column() = default;

    explicit Column(std::vector<T> values)
        : Column(std::make_shared<const std::vector<T>>(std::move(values)))
    {
    }

    explicit Column(std::shared_ptr<const std::vector<T>> owner)
        : std::span<const T>(*owner)
        , m_owner(std::move(owner))
    {
    }

    /// An empty column stays empty.
    [[nodiscard]] Column slice(std::size_t start, std::size_t count) const
    {
        Column result = *this;
        if (!this->empty())
            static_cast<std::span<const T>&>(result) = this->subspan(start, count);
        return result;
    }

    [[nodiscard]] Column getPrefix(std::size_t count) const { return slice(0, count); }

    /// Copies the values at `indexes`. An empty column stays empty.
    [[nodiscard]] Column gather(std::span<const std::uint32_t> indexes) const
    {
        std::vector<T> values(this->empty() ? 0 : indexes.size());
        std::ranges::transform(indexes.first(values.size()), values.begin(),
                               [this](std::uint32_t index) { return (*this)[index]; });
        return Column(std::move(values));
    }

private:
    std::shared_ptr<const void> m_owner;
};

/// Appends values while other threads read earlier snapshots, which are neither copied nor moved.
template <class T> class GrowingColumn {
public:
    GrowingColumn() = default;
    GrowingColumn(GrowingColumn&&) noexcept = default;
    GrowingColumn& operator=(GrowingColumn&&) noexcept = default;

    void append(T value)
    {
        if (m_values->size() == m_values->capacity()) {
            auto larger = std::make_shared<std::vector<T>>();
            larger->reserve(std::max<std::size_t>(1024, m_values->size() * 2));
            larger->assign(m_values->begin(), m_values->end());
            m_values = std::move(larger);
        }
        m_values->push_back(value);
    }

    [[nodiscard]] const std::vector<T>& getValues() const { return *m_values; }
    [[nodiscard]] Column<T> getSnapshot() const { return Column<T>(m_values); }

private:
    std::shared_ptr<std::vector<T>> m_values = std::make_shared<std::vector<T>>();
};

} // namespace sluice::traffic
