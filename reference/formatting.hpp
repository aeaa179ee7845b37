// Values, lists and numbers as text.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstdio>
#include <format>
#include <ranges>
#include <string>
#include <utility>

namespace clgauge {

std::string vformatted(std::string_view pattern, std::format_args arguments);

// std::format, compiled once. Its code would add a fifth to the time that each folder takes.
template <class... Arguments>
std::string formatted(std::format_string<Arguments...> pattern, Arguments&&... arguments) {
  return vformatted(pattern.get(), std::make_format_args(arguments...));
}

std::string join(std::ranges::input_range auto&& items, std::string_view separator) {
  std::string text;
  for (std::string_view before; const auto& item : items)
    text += formatted("{}{}", std::exchange(before, separator), item);
  return text;
}

// "4,096", in every locale.
inline std::string with_separators(std::uint64_t count) {
  return count < 1000 ? std::to_string(count)
                      : formatted("{},{:03}", with_separators(count / 1000), count % 1000);
}

// The fewest digits that give the value back. std::format would write 100000 as 1e+05; this has an
// exponent only below 1e-4 and from 1e16 up.
std::string decimal_text(std::floating_point auto value) {
  std::array<char, 64> text{};
  std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific);
  // In a wider type, so that the places beyond those digits are zeros.
  long double digits = 0;
  std::from_chars(text.begin(), text.end(), digits);
  if (digits != 0 && !(std::fabs(digits) >= 1e-4L && std::fabs(digits) < 1e16L)) return text.data();
  return {text.data(),
          std::to_chars(text.begin(), text.end(), digits, std::chars_format::fixed).ptr};
}

// As C reads it, such as "-0x1.8p+1".
inline std::string hex_float(double value) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%a", value);
  return text.data();
}

}  // namespace clgauge
