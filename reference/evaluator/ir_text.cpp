#include "reference/evaluator/ir_text.hpp"

#include <algorithm>

#include "reference/evaluator/tokens.hpp"

namespace clgauge::evaluator {
namespace {

// The lines that concern only a linker or a code generator, as do those that start with `$`.
constexpr std::string_view kIdleLines = "source_filename target declare attributes module";

std::string_view take_line(std::string_view& text) {
  std::size_t end = std::min(text.find('\n'), text.size());
  // A switch lists its cases on further lines.
  if (text.starts_with("  switch "))
    end = std::min(text.find('\n', text.find("\n  ]") + 1), text.size());
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return line;
}

}  // namespace

IrText::IrText(std::string_view text) {
  FunctionText* open = nullptr;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    Tokens tokens(line);
    const std::string_view first = tokens.next();
    if (first.empty()) continue;
    if (line == "}") {
      open = nullptr;
    } else if (open != nullptr) {
      open->body.push_back(line);
    } else if (first == "define") {
      const std::string_view from_name = line.substr(std::min(line.find('@'), line.size()));
      open = &(functions[Tokens(from_name).next()] = {line});
    } else if (std::string_view("%@!").contains(first[0])) {
      tokens.expect("=");
      auto& parts = first[0] == '%' ? types : variables;
      (first[0] == '!' ? metadata : parts)[first] = line.substr(line.find('=', first.size()) + 1);
    } else if (first[0] != '$' && !is_among(first, kIdleLines)) {
      tokens.refuse(first);
    }
  }
}

}  // namespace clgauge::evaluator
