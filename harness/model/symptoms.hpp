// Each way in which a case is wrong: what kind of failure, where it occurs, and how large it is.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clgauge {

// An argument's values fall into zones, numbered upward: a binade each near 1, and ever wider away
// from it. Each zero, each infinity and the NaNs have their own.
int zone_of(double value);

struct Place {
  enum class Axis : std::uint8_t {
    Argument,  // from zone to zone
    Buffer,    // from element to element
    LaterSamples,
    Anywhere,
  };

  Axis axis = Axis::Anywhere;
  std::string name{};
  std::int64_t first = 0;
  std::int64_t last = 0;

  [[nodiscard]] bool is_along(const Place& other) const {
    return axis == other.axis && name == other.name;
  }
  [[nodiscard]] bool contains(const Place& other) const {
    return axis == Axis::Anywhere ||
           (is_along(other) && first <= other.first && other.last <= last);
  }
  auto operator<=>(const Place&) const = default;
};

// Such as "x=-8..-4", "y=nan" or "out[3..7]".
std::string place_text(const Place& place);
// Widens a range of numbers to whole zones.
std::optional<Place> parse_place(const std::string& text);

// A failure of a call counts once along each of its arguments.
struct PlacedSymptom {
  std::string kind;  // such as "nan", or "second nan" for a call's second result
  Place place;
  std::optional<std::uint64_t> count{};  // only a baseline may leave it open
  std::optional<int> off{};              // the largest relative error is about 2 to this power

  auto operator<=>(const PlacedSymptom&) const = default;
};

// Lower-case words, so that a kind from someone else's results is safe in a baseline.
bool is_kind_name(std::string_view text);

}  // namespace clgauge
