#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace sluice {

/// An IPv4 or IPv6 address. An IPv4-mapped IPv6 address is stored as IPv4.
class IpAddress {
public:
    /// Ignores any port and brackets.
    static std::optional<IpAddress> parse(std::string_view text);
    /// Accepts no port or brackets.
    static std::optional<IpAddress> parseHostOnly(std::string_view text);

    /// The canonical form or, if the prefix is shorter than the address, the network in CIDR form: "2001:db8:1:2::/64".
    [[nodiscard]] std::string toString(int ipv4Prefix = 32, int ipv6Prefix = 128) const;
    /// Loopback, link-local, or in a range for private networks.
    [[nodiscard]] bool isPrivate() const;

private:
    friend class IpNetwork;

    std::array<unsigned char, 16> m_bytes{};
    bool m_isIpv4 = false;
};

/// A range of addresses in CIDR notation. A single address is the range of its full length.
class IpNetwork {
public:
    /// Accepts "192.0.2.0/24" and "192.0.2.1". Bits after the prefix are ignored.
    static std::optional<IpNetwork> parse(std::string_view text);
    /// Like parse(), but throws InputError for a malformed network such as "192.0.2.0/33" or "192.0.2/24".
    static std::optional<IpNetwork> parseChecked(std::string_view text);

    /// Whether `text` is an address, with or without a port, or a network that lies within this one.
    [[nodiscard]] bool contains(std::string_view text) const;
    [[nodiscard]] bool contains(const IpNetwork& other) const;
    /// Whether any address that stands in `text` between separators lies within this network.
    [[nodiscard]] bool occursIn(std::string_view text) const;
    /// The canonical spelling, which for a single address has no prefix length.
    [[nodiscard]] std::string format() const { return m_address.toString(m_prefixLength, m_prefixLength); }

private:
    IpNetwork(const IpAddress& address, int prefixLength);

    IpAddress m_address;
    int m_prefixLength;
};

inline bool isIpAddress(std::string_view text)
{
    return IpAddress::parseHostOnly(text).has_value();
}

/// Splits a list such as X-Forwarded-For, with any separators or quoting. Skips "-" entries.
std::vector<std::string_view> splitAddressList(std::string_view list);
/// Returns `list` unchanged if it has no entries.
std::string_view getFirstListEntry(std::string_view list);

} // namespace sluice
