#include "core/base/ip_address.h"

#include "core/base/ascii.h"
#include "core/base/input_error.h"
#include "core/base/text.h"

#include <algorithm>
#include <arpa/inet.h>
#include <bit>
#include <charconv>

namespace sluice {

std::optional<IpAddress> IpAddress::parse(std::string_view text)
{
    const std::size_t colon = text.rfind(':');
    const bool endsInPort = colon != std::string_view::npos && colon + 1 < text.size()
        && text.find_first_not_of("0123456789", colon + 1) == std::string_view::npos;
    if (endsInPort && (text.find(':') == colon || text[colon - 1] == ']'))
        text = text.substr(0, colon);
    if (text.starts_with('[') && text.ends_with(']'))
        text = text.substr(1, text.size() - 2);
    return parseHostOnly(text);
}

std::optional<IpAddress> IpAddress::parseHostOnly(std::string_view text)
{
    std::array<char, INET6_ADDRSTRLEN> terminated{};
    if (text.size() >= terminated.size() || text.contains('\0'))
        return std::nullopt;
    std::ranges::copy(text, terminated.begin());
    IpAddress address;
    address.m_isIpv4 = inet_pton(AF_INET, terminated.data(), address.m_bytes.data()) == 1;
    if (address.m_isIpv4)
        return address;
    in6_addr ipv6{};
    if (inet_pton(AF_INET6, terminated.data(), &ipv6) != 1)
        return std::nullopt;
    address.m_isIpv4 = IN6_IS_ADDR_V4MAPPED(&ipv6);
    std::copy(std::begin(ipv6.s6_addr) + (address.m_isIpv4 ? 12 : 0), std::end(ipv6.s6_addr), address.m_bytes.begin());
    return address;
}

std::string IpAddress::toString(int ipv4Prefix, int ipv6Prefix) const
{
    const int prefix = m_isIpv4 ? ipv4Prefix : ipv6Prefix;
    std::array<unsigned char, 16> network = m_bytes;
    for (int byte = 0; byte < 16; ++byte)
        network[static_cast<std::size_t>(byte)] &=
            static_cast<unsigned char>(0xFF00U >> std::clamp(prefix - 8 * byte, 0, 8));
    std::string formatted;
    if (m_isIpv4) {
        // inet_ntop uses printf, which would dominate the import of a log with millions of clients.
        for (std::size_t byte = 0; byte < 4; ++byte)
            formatted.append(byte > 0 ? "." : "").append(std::to_string(network[byte]));
    } else {
        std::array<char, INET6_ADDRSTRLEN> buffer{};
        formatted = inet_ntop(AF_INET6, network.data(), buffer.data(), buffer.size());
    }
    return prefix < (m_isIpv4 ? 32 : 128) ? formatted + "/" + std::to_string(prefix) : formatted;
}

bool IpAddress::isPrivate() const
{
    const int firstByte = m_bytes[0];
    const int secondByte = m_bytes[1];
    if (!m_isIpv4)
        return (firstByte & 0xFE) == 0xFC || (firstByte == 0xFE && (secondByte & 0xC0) == 0x80) || toString() == "::1";
    return firstByte == 10 || firstByte == 127 || (firstByte == 172 && (secondByte & 0xF0) == 16)
        || (firstByte == 192 && secondByte == 168) || (firstByte == 169 && secondByte == 254)
        || (firstByte == 100 && (secondByte & 0xC0) == 64);
}

IpNetwork::IpNetwork(const IpAddress& address, int prefixLength)
    : m_address(address)
    , m_prefixLength(std::min(prefixLength, address.m_isIpv4 ? 32 : 128))
{
}

std::optional<IpNetwork> IpNetwork::parse(std::string_view text)
{
    const std::size_t slash = text.find('/');
    const auto address = IpAddress::parseHostOnly(text.substr(0, slash));
    if (!address || slash == std::string_view::npos)
        return address.transform([](const IpAddress& single) { return IpNetwork(single, 128); });
    int prefixLength = -1;
    const auto [end, error] = std::from_chars(text.data() + slash + 1, text.data() + text.size(), prefixLength);
    // The prefix length of an IPv4-mapped network includes the 96 bits of the mapping.
    prefixLength -= address->m_isIpv4 && text.contains(':') ? 96 : 0;
    if (end != text.data() + text.size() || prefixLength < 0 || prefixLength > (address->m_isIpv4 ? 32 : 128))
        return std::nullopt;
    return IpNetwork(*address, prefixLength);
}

std::optional<IpNetwork> IpNetwork::parseChecked(std::string_view text)
{
    const auto network = parse(text);
    const std::string_view host = text.substr(0, text.find('/'));
    const bool isDottedDecimal = host.contains('.') && host.find_first_not_of("0123456789.") == std::string_view::npos;
    if (!network && host != text && (isDottedDecimal || isIpAddress(host))
        && text.find_first_not_of("0123456789.", host.size() + 1) == std::string_view::npos)
        throw InputError(
            formatMessage("%1 is not a valid network. Give a full address and a prefix length of at most 32 for "
                          "IPv4 or 128 for IPv6, as in 192.0.2.0/24.",
                          quoteText(text)));
    return network;
}

bool IpNetwork::contains(std::string_view text) const
{
    if (const auto address = IpAddress::parse(text))
        return contains(IpNetwork(*address, 128));
    const auto network = text.contains('/') ? parse(text) : std::nullopt;
    return network && contains(*network);
}

bool IpNetwork::occursIn(std::string_view text) const
{
    const std::string_view alphabet = m_address.m_isIpv4 ? "0123456789." : "0123456789abcdefABCDEF:";
    const auto isSeparator = [](char c) { return !isDigit(c) && (toLower(c) < 'a' || toLower(c) > 'z'); };
    for (std::size_t start = 0; start < text.size(); ++start) {
        if (start > 0 && !isSeparator(text[start - 1]))
            continue;
        std::string_view candidate = text.substr(start, INET6_ADDRSTRLEN);
        candidate = candidate.substr(0, candidate.find_first_not_of(alphabet));
        // The segments that follow an address in a key name may be in its alphabet too.
        while (!candidate.empty()) {
            if (const auto address = IpAddress::parseHostOnly(candidate); address && contains(IpNetwork(*address, 128)))
                return true;
            const std::size_t separator = candidate.rfind(alphabet.back());
            candidate = candidate.substr(0, separator == std::string_view::npos ? 0 : separator);
        }
    }
    return false;
}

bool IpNetwork::contains(const IpNetwork& other) const
{
    if (other.m_address.m_isIpv4 != m_address.m_isIpv4 || other.m_prefixLength < m_prefixLength)
        return false;
    const auto [own, theirs] = std::ranges::mismatch(m_address.m_bytes, other.m_address.m_bytes);
    return own == m_address.m_bytes.end()
        || 8 * (own - m_address.m_bytes.begin()) + std::countl_zero(static_cast<unsigned char>(*own ^ *theirs))
        >= m_prefixLength;
}

std::vector<std::string_view> splitAddressList(std::string_view list)
{
    std::vector<std::string_view> entries;
    while (!list.empty()) {
        std::string_view entry = list.substr(0, list.find_first_of(", \"+"));
        list.remove_prefix(std::min(entry.size() + 1, list.size()));
        // CloudFront escapes the space after a comma.
        for (const std::string_view space : {"\\x20", "%20"})
            entry.remove_prefix(entry.starts_with(space) ? space.size() : 0);
        if (!entry.empty() && entry != "-")
            entries.push_back(entry);
    }
    return entries;
}

std::string_view getFirstListEntry(std::string_view list)
{
    const std::vector<std::string_view> entries = splitAddressList(list);
    return entries.empty() ? list : entries.front();
}

} // namespace sluice
