#include "harness/base/text.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <charconv>
#include <cmath>
#include <iterator>
#include <numeric>
#include <optional>
#include <sstream>

#include "harness/base/errors.hpp"

namespace clgauge {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replacing = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replacing, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

bool needs_no_quotes(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
         std::string_view("_-+./:,=").contains(c);
}

std::optional<std::uint64_t> parse_whole(std::string_view text) {
  const bool hexadecimal = text.starts_with("0x");
  if (hexadecimal) text.remove_prefix(2);
  std::uint64_t value = 0;
  const auto [rest, error] =
      std::from_chars(text.begin(), text.end(), value, hexadecimal ? 16 : 10);
  return error == std::errc{} && rest == text.end() ? std::optional(value) : std::nullopt;
}

}  // namespace

std::string lowercase(std::string_view text) { return boost::to_lower_copy(std::string(text)); }
std::string trimmed(std::string_view text) { return boost::trim_copy(std::string(text)); }

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.push_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& known) {
  constexpr std::size_t kMostToList = 16;
  constexpr std::size_t kLongerThanAnyName = 100;
  typed = typed.substr(0, kLongerThanAnyName);
  const auto distance = [&](const std::string& name) { return edit_distance(typed, name); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest != known.end() && distance(*nearest) <= std::min<std::size_t>(2, typed.size() / 2)) {
    return formatted("did you mean '{}'?", *nearest);
  }
  if (known.size() > kMostToList) return "`clgauge list` shows the names";
  return formatted("choose from {}", join(known, ", "));
}

std::string printable(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, boost::is_cntrl(), ' ');
  return line;
}

std::string shell_word(std::string_view text) {
  if (!text.empty() && std::ranges::all_of(text, needs_no_quotes)) return std::string(text);
  return formatted("'{}'", boost::replace_all_copy(std::string(text), "'", R"('\'')"));
}

std::string shell_words(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    std::size_t length = rest.starts_with(' ') || needs_no_quotes(rest.front()) ? 1 : 0;
    if (rest.starts_with(R"(\')")) length = 2;
    if (rest.starts_with('\'') && rest.substr(1).contains('\'')) length = rest.find('\'', 1) + 1;
    if (length == 0) return shell_word(text);
    rest.remove_prefix(length);
  }
  return std::string(text);
}

double parse_real(const std::string& text) {
  char* rest = nullptr;
  const double value = std::strtod(text.c_str(), &rest);
  return !text.empty() && rest == text.c_str() + text.size() ? value : std::nan("");
}

std::string fingerprint(std::string_view bytes) {
  return formatted("{:016x}", std::hash<std::string_view>()(bytes));
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return formatted("{} {}{}", with_separators(count), noun, count == 1 ? "" : "s");
}

std::uint64_t parse_count(std::string_view text, std::string_view what, std::uint64_t least,
                          std::uint64_t most) {
  std::optional<std::uint64_t> count = parse_whole(text.starts_with("2^") ? text.substr(2) : text);
  if (count && text.starts_with("2^"))
    count = *count < 64 ? std::optional(std::uint64_t{1} << *count) : std::nullopt;
  if (!count || *count < least || *count > most) {
    throw UsageError(formatted("{} must be a whole number from {} to {}, not '{}'", what, least,
                               most, text.substr(0, 40)));
  }
  return *count;
}

}  // namespace clgauge
