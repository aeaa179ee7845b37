#include "harness/cases/kernel/number_table.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <regex>
#include <sstream>

#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/inputs/extended.hpp"
#include "harness/system/files.hpp"
#include "reference/format.hpp"

namespace clgauge {
namespace {

// std::regex recurses on each character.
constexpr std::size_t kLongestGroupedNumber = 64;

std::vector<std::string> pieces_between(const std::string& line, const char* separators) {
  std::vector<std::string> pieces;
  boost::split(pieces, line, boost::is_any_of(separators), boost::token_compress_on);
  std::erase(pieces, "");
  return pieces;
}

// What spreadsheets, R and databases write for a missing value.
bool stands_for_nothing(const std::string& word) {
  static const std::regex marker(R"(na|n/a|null|none|#n/a|#[a-z/0]+[!?])", std::regex::icase);
  return word.size() < 10 && std::regex_match(word, marker);
}

// Such as 1,5 or 1.234,5 or 1,234.5. Three groups of three digits are more likely three numbers.
bool may_be_one_number(const std::string& word) {
  static const std::regex grouped(
      R"([-+]?(\d+(\.\d{3})*,\d+([eE][-+]?\d+)?|\d{1,3}(,\d{3})+\.\d+|\d{1,2}(,\d{3})+))");
  return word.size() <= kLongestGroupedNumber && std::regex_match(word, grouped);
}

// Such as 1 234.5.
bool may_have_spaced_thousands(const std::string& cell) {
  static const std::regex grouped(R"([-+]?\d{1,3}( \d{3})+(\.\d+)?)");
  return cell.size() <= kLongestGroupedNumber && std::regex_match(cell, grouped);
}

class NumberTableReader {
 public:
  void read_line(const std::string& line) {
    ++line_number_;
    const std::vector<std::string> words = pieces_between(line, " \t,;\"");
    if (words.empty() && line.contains('"')) refuse_empty_cell(line_number_);
    if (words.empty() || is_prose(words)) {
      commas_.is_certain |= numbers_.empty() && !words.empty() && line.contains(',') &&
                            !line.contains(", ") && line.find_first_of(";\t") == std::string::npos;
      return;
    }
    look_at_commas(line);
    look_at_spaces(line);
    look_at_cells(line, words.size());
    for (const std::string& word : words) {
      const std::optional<Real> number = c_number(word);
      if (!number)
        throw UsageError(formatted("line {}: '{:.40}' is not a number", line_number_, word));
      numbers_.push_back(*number);
    }
  }

  std::vector<Real> finish(std::size_t expected) && {
    if (numbers_.empty()) throw UsageError("it has no numbers");
    for (const Separator* separator : {&commas_, &spaces_}) {
      if (!separator->doubt.empty() && !separator->is_certain && numbers_.size() != expected)
        throw UsageError(separator->doubt);
    }
    if (shortest_open_row_.numbers < longest_full_row_) refuse_empty_cell(shortest_open_row_.line);
    return std::move(numbers_);
  }

 private:
  struct Row {
    std::size_t line = 0;
    std::size_t numbers = SIZE_MAX;
  };

  // A character that could also be a part of a number. If one must separate two, all do.
  struct Separator {
    bool is_certain = false;
    std::string doubt;
  };

  // A comment; or, above the numbers, a title or a header.
  [[nodiscard]] bool is_prose(const std::vector<std::string>& words) const {
    if (stands_for_nothing(words.front())) return false;
    if (words.front().starts_with('#')) return true;
    const auto starts_with_letter = [](const std::string& word) {
      return std::isalpha(static_cast<unsigned char>(word.front())) != 0;
    };
    return numbers_.empty() && std::ranges::any_of(words, starts_with_letter) &&
           std::ranges::none_of(words, [](const auto& word) { return c_number(word).has_value(); });
  }

  [[nodiscard]] std::string two_readings(const std::string& text) const {
    return formatted(
        "line {}: '{:.40}' could be one number or several; write 1234.5 for one, and put a comma "
        "and a space between two",
        line_number_, text);
  }

  void look_at_spaces(const std::string& line) {
    if (spaces_.is_certain) return;
    for (const std::string& piece : pieces_between(line, "\t,;\"")) {
      const std::string cell = trimmed(piece);
      if (!cell.contains(' ')) continue;
      spaces_.is_certain |= !may_have_spaced_thousands(cell);
      if (spaces_.doubt.empty()) spaces_.doubt = two_readings(cell);
    }
  }

  void look_at_commas(const std::string& line) {
    bool is_quoted = false;
    for (const std::string& part : split(line, '"')) {
      if (is_quoted && part.contains(',')) throw UsageError(two_readings(part));
      is_quoted = !is_quoted;
    }
    if (commas_.is_certain) return;
    for (const std::string& word : pieces_between(line, " \t;")) {
      if (!word.contains(',')) continue;
      commas_.is_certain |= !may_be_one_number(word);
      if (commas_.doubt.empty()) commas_.doubt = two_readings(word);
    }
  }

  // An empty cell would shift all that follow it. But a C array's lines end with a comma, and
  // tabs may only indent or align.
  void look_at_cells(const std::string& line, std::size_t numbers) {
    const auto has_empty = [](const std::string& text, const char* separators) {
      std::vector<std::string> cells;
      boost::split(cells, text, boost::is_any_of(separators));
      return std::ranges::any_of(cells, [](const std::string& cell) {
        return cell.find_first_not_of(" \t\"") == std::string::npos;
      });
    };
    if (has_empty(boost::trim_right_copy_if(line, boost::is_any_of(" \t,;")), ",;"))
      refuse_empty_cell(line_number_);
    if (!has_empty(line, line.find_first_of(",;") == std::string::npos ? "\t" : ",;")) {
      longest_full_row_ = std::max(longest_full_row_, numbers);
    } else if (numbers < shortest_open_row_.numbers) {
      shortest_open_row_ = {line_number_, numbers};
    }
  }

  [[noreturn]] static void refuse_empty_cell(std::size_t line) {
    throw UsageError(formatted("line {} has an empty cell; write a number there, or nan", line));
  }

  std::vector<Real> numbers_;
  std::size_t line_number_ = 0;
  Separator commas_;
  Separator spaces_;
  std::size_t longest_full_row_ = 0;
  Row shortest_open_row_;  // of those with a separator that has no number beside it
};

}  // namespace

std::optional<Real> c_number(const std::string& text) {
  char* rest = nullptr;
  const Real number = extended(std::strtold(text.c_str(), &rest), [] { return 0; });
  const std::string suffix = lowercase(rest);
  if (rest == text.c_str() || suffix.size() > 2 ||
      suffix.find_first_not_of("fulh") != std::string::npos)
    return std::nullopt;
  const Real value = suffix == "f" ? kFloat.round(number) : number;
  if (std::isinf(value) && !boost::icontains(text, "inf"))
    throw UsageError(
        formatted("'{}' is too large; an infinity is written inf", text.substr(0, 40)));
  return value;
}

std::vector<Real> read_number_table(const std::string& bytes, std::size_t expected) {
  std::istringstream lines(clean_text(bytes, "it"));
  NumberTableReader reader;
  for (std::string line; std::getline(lines, line);) reader.read_line(line);
  return std::move(reader).finish(expected);
}

}  // namespace clgauge
