// The text of a module of LLVM IR, divided into its named parts.
#pragma once

#include <map>
#include <string_view>
#include <vector>

namespace clgauge::evaluator {

struct FunctionText {
  std::string_view header;
  std::vector<std::string_view> body{};  // an instruction or a label each
};

// Refers to the text, which must outlive it.
struct IrText {
  // Throws Stop at a line of a kind that it does not know.
  explicit IrText(std::string_view text);

  // By name, with its sigil. All but the functions hold what follows the `=`.
  std::map<std::string_view, FunctionText> functions;
  std::map<std::string_view, std::string_view> types;
  std::map<std::string_view, std::string_view> variables;
  std::map<std::string_view, std::string_view> metadata;
};

}  // namespace clgauge::evaluator
