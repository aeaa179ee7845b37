#include "harness/model/symptoms.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <limits>

#include "harness/base/text.hpp"

namespace clgauge {
namespace {

// The exponents at which zones of magnitudes meet. Baselines hold these edges, so they must stay.
constexpr auto kZoneEdges = std::to_array<int>(
    {-1074, -1022, -512, -256, -149, -126, -96, -64, -48, -32, -24, -16, -14, -12, -10,
     -8,    -7,    -6,   -5,   -4,   -3,   -2,  -1,  0,   1,   2,   3,   4,   5,   6,
     7,     8,     9,    10,   12,   16,   24,  32,  48,  64,  96,  128, 256, 512, 1024});

// +0 is zone 0, and the zone of -x is ~zone_of(x).
constexpr int kInfiniteZone = static_cast<int>(kZoneEdges.size());
// Far from the others, so that no summary joins it to them.
constexpr int kNanZone = 1000;

constexpr auto kZoneOfExponentField = [] {
  std::array<std::uint8_t, 2048> zones{};
  for (int field = 0; field < std::ssize(zones); ++field) {
    zones[field] = static_cast<std::uint8_t>(std::ranges::upper_bound(kZoneEdges, field - 1023) -
                                             kZoneEdges.begin());
  }
  return zones;
}();

constexpr std::string_view kLaterSamples = "later-samples";
constexpr std::string_view kAnywhere = "anywhere";

std::string zone_edge_text(std::int64_t zone, bool upper) {
  if (zone == kNanZone) return "nan";
  if (zone < 0) return "-" + zone_edge_text(~zone, !upper);
  if (zone == 0 || zone == kInfiniteZone) return zone == 0 ? "0" : "inf";
  const int exponent = kZoneEdges.at(upper ? zone : zone - 1);
  return exponent >= -2 && exponent <= 12 ? decimal_text(std::ldexp(1.0, exponent))
                                          : formatted("2^{}", exponent);
}

// An edge belongs to the zone that lies inside the range.
std::optional<std::int64_t> parse_zone(const std::string& text, std::optional<bool> upper) {
  if (text == "nan") return kNanZone;
  const bool negative = text.starts_with('-');
  const std::string digits = text.substr(negative ? 1 : 0);
  const bool is_power = digits.starts_with("2^");
  double magnitude = parse_real(is_power ? "0x1p" + digits.substr(2) : digits);
  if (!(magnitude >= 0)) return std::nullopt;
  if (is_power) magnitude = std::min(magnitude, std::numeric_limits<double>::max());
  if (upper == !negative && std::isfinite(magnitude)) magnitude = std::nextafter(magnitude, 0);
  return zone_of(negative ? -magnitude : magnitude);
}

std::optional<std::int64_t> parse_element(const std::string& text) {
  std::int64_t index = -1;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  return index >= 0 && end == text.data() + text.size() ? std::optional(index) : std::nullopt;
}

bool is_place_name(std::string_view name) {
  return !name.empty() && printable(name) == name &&
         name.find_first_of(" ,#") == std::string_view::npos;
}

}  // namespace

int zone_of(double value) {
  if (std::isnan(value)) return kNanZone;
  const int zone =
      value == 0 ? 0 : kZoneOfExponentField[std::bit_cast<std::uint64_t>(value) >> 52U & 0x7ffU];
  return std::signbit(value) ? ~zone : zone;
}

std::string place_text(const Place& place) {
  if (place.axis == Place::Axis::Anywhere) return std::string(kAnywhere);
  if (place.axis == Place::Axis::LaterSamples) return std::string(kLaterSamples);
  const bool is_argument = place.axis == Place::Axis::Argument;
  std::string range =
      is_argument ? zone_edge_text(place.first, false) : std::to_string(place.first);
  const std::string end =
      is_argument ? zone_edge_text(place.last, true) : std::to_string(place.last);
  if (end != range) range += ".." + end;
  return is_argument ? place.name + "=" + range : formatted("{}[{}]", place.name, range);
}

std::optional<Place> parse_place(const std::string& text) {
  if (text == kAnywhere) return Place{};
  if (text == kLaterSamples) return Place{Place::Axis::LaterSamples};
  const bool is_buffer = text.ends_with(']');
  const std::size_t start = text.find(is_buffer ? '[' : '=');
  if (start == std::string::npos || !is_place_name(text.substr(0, start))) return std::nullopt;
  const std::string range = text.substr(start + 1, text.size() - start - (is_buffer ? 2 : 1));
  const std::size_t dots = range.find("..");
  const auto parse_end = [&](const std::string& end, bool upper) {
    if (is_buffer) return parse_element(end);
    return parse_zone(end, dots == std::string::npos ? std::nullopt : std::optional(upper));
  };
  const auto first = parse_end(range.substr(0, dots), false);
  const auto last = dots == std::string::npos ? first : parse_end(range.substr(dots + 2), true);
  if (!first || !last || *first > *last) return std::nullopt;
  return Place{is_buffer ? Place::Axis::Buffer : Place::Axis::Argument, text.substr(0, start),
               *first, *last};
}

bool is_kind_name(std::string_view text) {
  return !text.empty() && trimmed(text) == text &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz- ") == std::string_view::npos;
}

}  // namespace clgauge
