// The tokens of one line of LLVM IR.
#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string>
#include <string_view>

namespace clgauge::evaluator {

// Nothing unless the whole of `token` is such a number. `base` is for integers.
template <class Number>
std::optional<Number> whole_token_as(std::string_view token, std::same_as<int> auto... base) {
  Number value{};
  const auto [end, error] = std::from_chars(token.begin(), token.end(), value, base...);
  return error == std::errc{} && end == token.end() ? std::optional(value) : std::nullopt;
}

// Whether `word` is one of `words`, which have a space between them.
bool is_among(std::string_view word, std::string_view words);

// Each method throws Stop, naming the token, at one that it does not expect.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : line_(text), rest_(text) { next(); }

  // These are empty at the end of the line, and at a comment.
  std::string_view next();
  [[nodiscard]] std::string_view peek() const { return ahead_; }

  bool accept(std::string_view token);
  bool accept_among(std::string_view words);
  void expect(std::string_view token);
  void expect_end() const;
  // The next token, which must start with this sigil, such as '%'.
  std::string_view name(char sigil);
  // One of 0 or more.
  std::size_t count();
  // Moves past the next `token`, if there is one. This is for looking up debug information; a
  // program's own words are read one by one.
  bool skip_past(std::string_view token);

  [[noreturn]] void refuse(std::string_view token) const;

 private:
  std::string_view line_;
  std::string_view rest_;
  std::string_view ahead_;
};

// The bytes of a token such as c"a\0A". Throws Stop.
std::string unquoted(std::string_view token);

}  // namespace clgauge::evaluator
