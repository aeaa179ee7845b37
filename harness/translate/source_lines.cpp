#include "harness/translate/source_lines.hpp"

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <utility>

#include "reference/formatting.hpp"

namespace clgauge {
namespace {

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$';
}

// Clang takes some characters beyond ASCII for spaces.
bool may_be_blank(char c) {
  return c != '\n' && (static_cast<unsigned char>(c) <= ' ' || static_cast<unsigned char>(c) > '~');
}

// A source after C's first two phases of translation.
struct Spliced {
  std::string text;
  std::vector<std::size_t> offsets;  // of each character in the source, and then of its end

  explicit Spliced(std::string_view source) {
    for (std::size_t at = 0; at < source.size();) {
      const std::string_view rest = source.substr(at);
      const bool is_backslash = rest.starts_with('\\') || rest.starts_with("?\?/");
      const bool is_hash = rest.starts_with("?\?=") || rest.starts_with("%:");
      std::size_t length = 1;
      if (is_backslash || is_hash) length = rest[0] == '?' ? 3 : 1 + static_cast<int>(is_hash);
      const std::size_t next = is_backslash ? rest.find_first_not_of(" \t\f\v", length) : 0;
      if (is_backslash && next < rest.size() && (rest[next] == '\n' || rest[next] == '\r')) {
        const std::string_view ending = rest.substr(next, 2);
        at += next + (ending == "\r\n" || ending == "\n\r" ? 2 : 1);
        continue;
      }
      text += is_backslash ? '\\' : rest[0];
      if (is_hash) text.back() = '#';
      offsets.push_back(std::exchange(at, at + length));
    }
    offsets.push_back(source.size());
  }

  // Of the comment, quoted text, word or other character that starts there.
  [[nodiscard]] std::string_view token_at(std::size_t at) const {
    const std::string_view rest = std::string_view(text).substr(at);
    if (rest.starts_with("/*"))
      return rest.substr(0, std::min(rest.find("*/", 2), rest.size()) + 2);
    if (rest.starts_with("//")) return rest.substr(0, rest.find('\n'));
    if (is_word_character(rest[0]))
      return {rest.begin(), std::ranges::find_if_not(rest, is_word_character)};
    if (rest[0] != '"' && rest[0] != '\'') return rest.substr(0, 1);
    std::size_t end = 1;
    while (end < rest.size() && rest[end] != '\n' && rest[end] != rest[0])
      end += rest[end] == '\\' ? 2 : 1;
    return rest.substr(0, end < rest.size() && rest[end] == rest[0] ? end + 1 : end);
  }

  // Compilers differ on where comments and lines end, so this asks only what comes just before.
  [[nodiscard]] bool may_start_line(std::size_t at) const {
    for (; at > 0 && offsets[at] == offsets[at - 1] + 1; --at) {
      if (text[at - 1] == '\n' || text[at - 1] == '\r' || text[at - 1] == '/') return true;
      if (!may_be_blank(text[at - 1])) return false;
    }
    return true;
  }
};

void name_directive(SourceLine& line) {
  if (line.tokens.size() < 2 || line.tokens[0] != "#") return;
  line.directive = line.tokens[1];
  line.tokens.erase(line.tokens.begin(), line.tokens.begin() + 2);
}

std::string escaped_beyond_utf8(std::string_view text) {
  using Utf8 = boost::locale::utf::utf_traits<char>;
  std::string escaped;
  for (const auto* at = text.begin(); at != text.end();) {
    const auto* next = at;
    if (boost::locale::utf::is_valid_codepoint(Utf8::decode(next, text.end()))) {
      escaped.append(std::exchange(at, next), next);
    } else {
      escaped += formatted("\\{:o}", static_cast<unsigned char>(*at++));
    }
  }
  return escaped;
}

}  // namespace

std::vector<SourceLine> source_lines(std::string_view source) {
  const Spliced spliced(source);
  std::vector<SourceLine> lines;
  SourceLine line;
  std::size_t start = 0;
  std::size_t number = 0;
  for (std::size_t at = 0; at < spliced.text.size();) {
    const std::string_view token = spliced.token_at(at);
    at += token.size();
    if (token[0] != '\n' && !may_be_blank(token[0]) && !(token[0] == '/' && token.size() > 1))
      line.tokens.emplace_back(token);
    if (token[0] != '\n' && at < spliced.text.size()) continue;
    const std::size_t end = at < spliced.text.size() ? spliced.offsets[at - 1] + 1 : source.size();
    line.text = source.substr(start, end - start);
    start = end;
    number += std::ranges::count(line.text, '\n') + static_cast<int>(!line.text.ends_with('\n'));
    line.last_number = number;
    name_directive(line);
    lines.push_back(std::exchange(line, {}));
  }
  return lines;
}

bool is_identifier(std::string_view token) {
  return !token.empty() && std::isdigit(static_cast<unsigned char>(token[0])) == 0 &&
         std::ranges::all_of(token, is_word_character);
}

std::string without_file_access(std::string_view source) {
  constexpr std::array<std::string_view, 5> kReadsFile{"include", "include_next", "import", "embed",
                                                       "__include_macros"};
  const Spliced spliced(source);
  const std::string& text = spliced.text;
  // From each position, where the blanks and block comments end.
  std::vector<std::size_t> after_blanks(text.size() + 3, text.size());
  std::size_t comment_end = text.size();
  for (std::size_t at = text.size(); at-- > 0;) {
    if (at + 2 < text.size() && text.compare(at + 2, 2, "*/") == 0) comment_end = at + 4;
    after_blanks[at] = may_be_blank(text[at]) ? after_blanks[at + 1] : at;
    if (text.compare(at, 2, "/*") == 0) after_blanks[at] = after_blanks[comment_end];
  }
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < text.size(); ++at) {
    // The last is a digraph that a backslash has split.
    if (text[at] != '#' && text.compare(at, 2, "%:") != 0) continue;
    const std::size_t word = after_blanks[at + (text[at] == '#' ? 1 : 2)];
    if (word < text.size() && spliced.may_start_line(at) &&
        std::ranges::contains(kReadsFile, spliced.token_at(word)))
      places.push_back(spliced.offsets[word]);
  }
  std::ranges::sort(places);
  std::string safe;
  std::size_t copied = 0;
  for (const std::size_t place : places) {
    safe.append(source.substr(copied, place - copied)) += "error clgauge took no file along for #";
    copied = place;
  }
  return safe.append(source.substr(copied));
}

std::string with_bytes_escaped(std::string_view source) {
  const Spliced spliced(source);
  std::string escaped;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < spliced.text.size();) {
    const std::string_view token = spliced.token_at(at);
    at += token.size();
    const std::string_view written = source.substr(copied, spliced.offsets[at] - copied);
    escaped += token[0] == '"' || token[0] == '\'' ? escaped_beyond_utf8(written) : written;
    copied += written.size();
  }
  return escaped.append(source.substr(copied));
}

}  // namespace clgauge
