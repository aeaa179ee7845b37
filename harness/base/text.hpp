// Text for people: names they typed, and text from drivers that must stay text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reference/formatting.hpp"

namespace clgauge {

std::string lowercase(std::string_view text);
std::string trimmed(std::string_view text);
// The trimmed pieces, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);

// The pieces between runs of white space.
std::vector<std::string> words_of(const std::string& text);

// The end of an error message about a name that is not in `known`: the nearest name, or all.
std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

// One line without control characters, which could otherwise steer a terminal.
std::string printable(std::string_view text);
// One word for a POSIX shell.
std::string shell_word(std::string_view text);
// `text` itself if it is only such words with spaces between them, and otherwise one such word.
std::string shell_words(std::string_view text);

// NaN unless all of `text` is a number as C writes them.
double parse_real(const std::string& text);

// Sixteen hexadecimal digits that change when `bytes` do.
std::string fingerprint(std::string_view bytes);

// "1 case", "4,096 cases".
std::string counted(std::uint64_t count, std::string_view noun);

// A count in decimal or hexadecimal, or a power such as 2^32. `what` names it in the error.
std::uint64_t parse_count(std::string_view text, std::string_view what, std::uint64_t least,
                          std::uint64_t most);

}  // namespace clgauge
