#include "reference/evaluator/tokens.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "reference/evaluator/stop.hpp"
#include "reference/formatting.hpp"

namespace clgauge::evaluator {
namespace {

bool ends_word(char c) { return std::string_view(" \n;()[]{}<>,=:*|").contains(c); }

}  // namespace

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::any_of(words | std::views::split(' '),
                             [&](const auto& each) { return std::string_view(each) == word; });
}

std::string_view Tokens::next() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \n"), rest_.size()));
  if (rest_.starts_with(';')) rest_ = {};
  std::size_t length = 0;
  for (bool quoted = false; length < rest_.size() && (quoted || !ends_word(rest_[length]));
       ++length)
    quoted ^= rest_[length] == '"';
  const std::string_view token = rest_.substr(0, std::max<std::size_t>(length, 1));
  rest_.remove_prefix(token.size());
  return std::exchange(ahead_, token);
}

bool Tokens::accept(std::string_view token) {
  const bool present = ahead_ == token;
  if (present) next();
  return present;
}

bool Tokens::accept_among(std::string_view words) {
  return is_among(ahead_, words) && accept(ahead_);
}

void Tokens::expect(std::string_view token) {
  if (!accept(token)) refuse(ahead_);
}

void Tokens::expect_end() const {
  if (!ahead_.empty()) refuse(ahead_);
}

std::string_view Tokens::name(char sigil) {
  if (!ahead_.starts_with(sigil)) refuse(ahead_);
  return next();
}

std::size_t Tokens::count() {
  const std::string_view token = next();
  const std::optional value = whole_token_as<std::size_t>(token);
  if (!value) refuse(token);
  return *value;
}

bool Tokens::skip_past(std::string_view token) {
  Tokens ahead = *this;
  for (std::string_view seen = ahead.next(); seen != token; seen = ahead.next()) {
    if (seen.empty()) return false;
  }
  *this = ahead;
  return true;
}

void Tokens::refuse(std::string_view token) const {
  const std::string_view line = line_.substr(std::min(line_.find_first_not_of(' '), line_.size()));
  throw Stop(Stop::Kind::Unsupported,
             formatted("{} Clang's `{:.120}`",
                       token.empty() ? "the end of" : formatted("'{:.80}' in", token), line));
}

std::string unquoted(std::string_view token) {
  std::string bytes;
  for (std::size_t i = token.find('"') + 1; i + 1 < token.size(); ++i) {
    std::optional<unsigned char> byte = token[i];
    if (token.substr(i).starts_with(R"(\\)")) {
      ++i;
    } else if (token[i] == '\\') {
      byte = whole_token_as<unsigned char>(token.substr(i + 1, 2), 16);
      i += 2;
    }
    if (!byte) Tokens(token).refuse(token);
    bytes += static_cast<char>(*byte);
  }
  return bytes;
}

}  // namespace clgauge::evaluator
