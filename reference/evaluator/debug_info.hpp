// What the debug information of a translation says about the source: names, lines and types.
#pragma once

#include <array>

#include "reference/evaluator/data_type.hpp"
#include "reference/evaluator/ir_text.hpp"

namespace clgauge::evaluator {

struct Parameter {
  std::string name;
  SharedType type;

  [[nodiscard]] bool is_pointer() const { return type->kind == DataType::Kind::Pointer; }
  // What a pointer points to, or else the type itself.
  [[nodiscard]] const DataType& element() const { return is_pointer() ? *type->element : *type; }
};

struct KernelSignature {
  std::string name;
  std::string location;
  std::vector<Parameter> parameters{};
  std::vector<std::size_t> required_group{};  // from reqd_work_group_size

  // Whether the same bytes serve as the arguments of both.
  [[nodiscard]] bool takes_the_same_as(const KernelSignature& other) const;
};

// Nodes are named as in the IR, such as "!12".
class DebugInfo {
 public:
  explicit DebugInfo(const IrText& text) : text_(text) {}

  std::vector<KernelSignature> kernels();
  // The named structs and unions, with the file that declares each, in the order of declaration.
  std::vector<std::pair<SharedType, std::string>> structs();

  // Such as "dct.cl:12".
  [[nodiscard]] std::string location(std::string_view node) const;
  // The node of the innermost braces around it; empty if those are its function's.
  [[nodiscard]] std::string block_around(std::string_view node) const;
  // The value of one of a node's attributes, without quotes; empty if it has none.
  [[nodiscard]] std::string attribute(std::string_view node, std::string_view key) const;
  SharedType type(const std::string& node);

 private:
  [[nodiscard]] std::string_view text_of(std::string_view node) const;
  [[nodiscard]] std::vector<std::string> list(std::string_view node) const;
  [[nodiscard]] std::size_t number(std::string_view node, std::string_view key) const;
  [[nodiscard]] std::string file_of(std::string node) const;
  DataType read_type(const std::string& node);
  DataType read_array(const std::string& node);
  DataType read_struct(const std::string& node, bool is_union);

  const IrText& text_;
  std::map<std::string, SharedType> types_;
};

}  // namespace clgauge::evaluator
