#include "harness/repro/source_edits.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <regex>
#include <set>
#include <sstream>
#include <utility>

#include "harness/base/text.hpp"

namespace clgauge {
namespace {

// Of the comment, string or character constant that `code` starts with; otherwise 1.
std::size_t length_of_first(std::string_view code) {
  if (code.starts_with("/*")) return std::min(code.find("*/", 2), code.size()) + 2;
  const bool is_quoted = code.starts_with('"') || code.starts_with('\'');
  if (!is_quoted && !code.starts_with("//")) return 1;
  std::size_t end = 1;
  while (end < code.size() && code[end] != '\n' && !(is_quoted && code[end] == code[0])) {
    const std::string_view rest = code.substr(end);
    end += rest.starts_with("\\\n") || (is_quoted && rest.starts_with('\\')) ? 2 : 1;
  }
  if (!is_quoted) return end;
  // A lone apostrophe, as in an #error, opens nothing.
  return end < code.size() && code[end] == code[0] ? end + 1 : 1;
}

std::string without_comments(std::string_view source) {
  std::string code;
  while (!source.empty()) {
    const std::string_view first = source.substr(0, length_of_first(source));
    code += first.starts_with("//") || first.starts_with("/*") ? " " : first;
    source.remove_prefix(first.size());
  }
  return code;
}

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.';
}

// The parts of `inside` between the separators that no bracket encloses.
std::vector<std::string> outermost_parts(const std::string& inside, std::string_view separators) {
  std::vector<std::string> parts{""};
  int depth = 0;
  for (const char c : inside) {
    depth += static_cast<int>(c == '(' || c == '[' || c == '{') -
             static_cast<int>(c == ')' || c == ']' || c == '}');
    if (depth == 0 && separators.contains(c)) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

void add_edits(const std::string& line, std::size_t open, std::size_t close,
               std::set<std::string>& edits) {
  const std::string inside = line.substr(open + 1, close - open - 1);
  const std::string indent = line.substr(0, line.find_first_not_of(' '));
  if (line[open] == '{') {
    edits.insert({indent + trimmed(inside), line.substr(0, open + 1) + line.substr(close)});
    return;
  }
  std::size_t start = open;
  while (start > 0 && is_name_character(line[start - 1])) --start;
  std::vector<std::string> parts = outermost_parts(inside, ",+*/%?:^&");
  parts.emplace_back("1");
  for (const std::string& part : parts) {
    if (!trimmed(part).empty())
      edits.insert(line.substr(0, start) + trimmed(part) + line.substr(close + 1));
  }
}

// What follows the #; empty if the line is code.
std::string directive_of(const std::string& line) {
  const std::string text = trimmed(line);
  return text.starts_with('#') ? trimmed(text.substr(1)) : "";
}

bool is_conditional(const std::string& line) {
  const std::string directive = directive_of(line);
  return directive.starts_with("if") || directive.starts_with("el") ||
         directive.starts_with("endif");
}

// It gives the reference a macro that the driver has anyway, and stands inside an #ifndef.
bool is_pin(const std::string& line) {
  const std::vector<std::string> words = words_of(directive_of(line));
  return words.size() == 3 && words[0] == "define" && words[1] == words[2];
}

}  // namespace

std::vector<std::string> code_lines(const std::string& source) {
  std::vector<std::string> lines;
  std::istringstream text(without_comments(source));
  for (std::string line; std::getline(text, line);) {
    boost::trim_right(line);
    if (!lines.empty() && lines.back().ends_with('\\')) {
      lines.back() += '\n' + line;
    } else if (!line.empty() && !line.starts_with("#line ")) {
      lines.push_back(line);
    }
  }
  return lines;
}

bool must_stay(const std::string& line, const std::string& source) {
  const std::string directive = directive_of(line);
  return !directive.empty() &&
         (is_pin(line) || enables_extension(line) || is_conditional(line) ||
          directive.starts_with("undef") || directive.contains("M_PI") ||
          directive.contains("_VERSION__") || source.contains("CLGAUGE_REFERENCE"));
}

bool enables_extension(const std::string& line) {
  return directive_of(line).starts_with("pragma OPENCL EXTENSION");
}

std::vector<std::string> without_idle_macros(const std::vector<std::string>& lines) {
  std::vector<std::string> set_macros(lines.size());
  std::string rest;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::vector<std::string> words = words_of(directive_of(lines[i]));
    if (i + 2 < lines.size() && is_pin(lines[i + 1]) && lines[i].starts_with("#ifndef ") &&
        lines[i + 2] == "#endif") {
      std::fill_n(set_macros.begin() + i, 3, words[1]);
    } else if (words.size() > 1 && (words[0] == "undef" ||
                                    (words[0] == "define" && words[1].ends_with("_VERSION__")))) {
      set_macros[i] = words[1];
    }
    if (set_macros[i].empty()) rest += lines[i] + '\n';
  }
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (rest.contains(set_macros[i])) kept.push_back(lines[i]);
  }
  return kept;
}

std::vector<std::vector<std::string>> without_conditional(const std::vector<std::string>& lines,
                                                          std::size_t first) {
  if (!directive_of(lines[first]).starts_with("if")) return {};
  if (first + 1 < lines.size() && is_pin(lines[first + 1])) return {};
  std::vector<std::vector<std::string>> branches(2);  // the first stays empty
  std::size_t last = first + 1;
  for (int depth = 0; last < lines.size(); ++last) {
    const std::string directive = directive_of(lines[last]);
    depth += static_cast<int>(directive.starts_with("if")) -
             static_cast<int>(directive.starts_with("endif"));
    if (depth < 0) break;
    if (depth == 0 && directive.starts_with("el")) {
      branches.emplace_back();
    } else {
      branches.back().push_back(lines[last]);
    }
  }
  if (last == lines.size()) return {};
  const auto needed_in = [](const auto& part) {
    return std::ranges::count_if(part, [](const std::string& line) { return must_stay(line, ""); });
  };
  const auto needed = needed_in(lines);
  const auto boundaries = std::ssize(branches);
  for (std::vector<std::string>& branch : branches) {
    branch.insert(branch.begin(), lines.begin(), lines.begin() + first);
    branch.insert(branch.end(), lines.begin() + last + 1, lines.end());
  }
  std::erase_if(branches, [&](const auto& rest) { return needed_in(rest) + boundaries < needed; });
  return branches;
}

std::optional<std::string> without_parameter(const std::string& source, const std::string& kernel,
                                             std::size_t position, std::size_t count) {
  std::smatch header;
  if (!std::regex_search(
          source, header,
          std::regex(R"(\bvoid\s+)" + boost::replace_all_copy(kernel, "$", "\\$") + R"(\s*\()")))
    return std::nullopt;
  const std::string rest = header.suffix();
  const std::string list = outermost_parts('(' + rest, ")").front().substr(1);
  std::vector<std::string> parameters = outermost_parts(list, ",");
  if (parameters.size() != count) return std::nullopt;
  parameters.erase(parameters.begin() + position);
  return header.prefix().str() + header.str() + trimmed(join(parameters, ",")) +
         rest.substr(list.size());
}

std::vector<std::string> simpler_lines(const std::string& line) {
  if (trimmed(line).starts_with('#') || line.contains("__kernel")) return {};
  std::set<std::string> edits;
  std::vector<std::size_t> open;
  std::size_t statement = line.find_first_not_of(' ');
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '(' || line[at] == '{') open.push_back(at);
    if ((line[at] == ')' || line[at] == '}') && !open.empty()) {
      add_edits(line, open.back(), at, edits);
      open.pop_back();
    }
    if (line[at] == ';' && !open.empty() && line[open.back()] == '{')
      edits.insert(line.substr(0, line.find_last_of("{};:", at - 1) + 1) + line.substr(at + 1));
    if (line[at] == ';' && open.empty())
      edits.insert(line.substr(0, std::exchange(statement, at + 1)) + line.substr(at + 1));
  }
  std::vector<std::string> sorted(edits.begin(), edits.end());
  std::ranges::stable_sort(sorted, {}, &std::string::size);
  return sorted;
}

}  // namespace clgauge
