#include "harness/layout/layout.hpp"

#include <algorithm>

#include "reference/evaluator/debug_info.hpp"
#include "reference/formatting.hpp"

namespace clgauge {
namespace {

using evaluator::DataType;

// The host's half is an integer.
bool is_float_or_double(const evaluator::Leaf& leaf) {
  return leaf.scalar.floating && leaf.scalar.bits > 16;
}

bool holds_floats(const DataType& type) {
  return type.kind == DataType::Kind::Array
             ? holds_floats(*type.element)
             : std::ranges::any_of(evaluator::leaves_of(type), is_float_or_double);
}

// The host's vector types are unions, so a union is one field.
void add_fields(const DataType& type, const std::string& path, std::size_t offset,
                std::vector<PlacedField>& fields) {
  if (type.kind == DataType::Kind::Array && type.element->kind == DataType::Kind::Struct &&
      type.count > 0)
    return add_fields(*type.element, path + "[0]", offset, fields);
  if (type.kind != DataType::Kind::Struct && !path.empty())
    return fields.push_back({path, type.name, offset, type.size, holds_floats(type)});
  for (const evaluator::Field& field : type.fields)
    add_fields(*field.type, path + (path.empty() || field.name.empty() ? "" : ".") + field.name,
               offset + field.offset, fields);
}

// For each field of `reference`, the one of `other` that stands for it: by name if `other` has all
// the names, so that it may add padding of its own, and otherwise by position.
std::vector<const PlacedField*> counterparts(const StructLayout& reference,
                                             const StructLayout& other) {
  const auto namesake = [&](const PlacedField& field) {
    return std::ranges::find(other.fields, field.path, &PlacedField::path);
  };
  const bool by_name = std::ranges::all_of(reference.fields, [&](const PlacedField& field) {
    return namesake(field) != other.fields.end();
  });
  std::vector<const PlacedField*> found;
  for (const PlacedField& field : reference.fields) {
    const PlacedField* const in_turn =
        found.size() < other.fields.size() ? &other.fields[found.size()] : nullptr;
    found.push_back(by_name ? &*namesake(field) : in_turn);
  }
  return found;
}

}  // namespace

std::vector<StructLayout> structs_in(const Translation& translation,
                                     bool (*wanted_file)(const std::string&)) {
  const evaluator::IrText text(translation.code);
  std::vector<StructLayout> layouts;
  for (const auto& [type, file] : evaluator::DebugInfo(text).structs()) {
    if (!wanted_file(file)) continue;
    StructLayout& layout = layouts.emplace_back(StructLayout{type->name, type->size, {}});
    add_fields(*type, "", 0, layout.fields);
    if (type->size > evaluator::kLargestElement) continue;
    for (const evaluator::Leaf& leaf : evaluator::leaves_of(*type))
      layout.numbers +=
          formatted("{}+{}:{} ", leaf.offset, leaf.scalar.bytes(), is_float_or_double(leaf));
  }
  return layouts;
}

std::optional<std::string> first_difference(const StructLayout& reference,
                                            const StructLayout& other) {
  const std::vector<const PlacedField*> twins = counterparts(reference, other);
  for (std::size_t i = 0; i < twins.size(); ++i) {
    const PlacedField& field = reference.fields[i];
    const std::string start = formatted("the first field that differs is {}: ", field.path);
    if (twins[i] == nullptr) return start + "it is missing";
    if (twins[i]->offset != field.offset)
      return start + formatted("it is at {}, but at {} by the specification", twins[i]->offset,
                               field.offset);
    if (twins[i]->size != field.size)
      return start + formatted("it takes {} bytes, but {} by the specification", twins[i]->size,
                               field.size);
    if (twins[i]->floating != field.floating)
      return start + formatted("it is {}, but {} in the kernel", twins[i]->type, field.type);
  }
  if (other.size == reference.size) return std::nullopt;
  return formatted(
      "the fields agree, but the size is {}, and {} by the specification, so arrays differ from "
      "their second element on",
      other.size, reference.size);
}

std::string layout_table(const std::vector<StructLayout>& layouts) {
  const StructLayout& reference = layouts.front();
  std::vector<std::string> rows{reference.name};
  for (const PlacedField& field : reference.fields)
    rows.push_back(formatted("  {} {}", field.type, field.path));
  rows.emplace_back("  size");
  const std::size_t width = std::ranges::max_element(rows, {}, &std::string::size)->size();
  for (std::string& row : rows) row.resize(width, ' ');
  for (const StructLayout& layout : layouts) {
    const auto add = [&](std::string& row, const std::string& cell) {
      row += formatted("{:>{}}", cell, std::max<std::size_t>(layout.title.size(), 5) + 2);
    };
    add(rows.front(), layout.title);
    const std::vector<const PlacedField*> twins = counterparts(reference, layout);
    for (std::size_t i = 0; i < twins.size(); ++i)
      add(rows[i + 1], twins[i] == nullptr ? "-" : std::to_string(twins[i]->offset));
    add(rows.back(), std::to_string(layout.size));
  }
  std::string table;
  for (const std::string& row : rows) table += row + '\n';
  return table;
}

}  // namespace clgauge
