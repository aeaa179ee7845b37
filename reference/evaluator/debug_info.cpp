#include "reference/evaluator/debug_info.hpp"

#include <algorithm>
#include <ranges>

#include "reference/evaluator/tokens.hpp"
#include "reference/formatting.hpp"

namespace clgauge::evaluator {
namespace {

using TypeKind = DataType::Kind;

// The node that follows a marker such as "!dbg" in a function's header.
std::string_view attached(std::string_view header, std::string_view marker) {
  Tokens tokens(header);
  return tokens.skip_past(marker) ? tokens.next() : "";
}

}  // namespace

bool KernelSignature::takes_the_same_as(const KernelSignature& other) const {
  const auto shape = [](const Parameter& parameter) {
    std::vector<std::pair<std::size_t, std::size_t>> places{{0, parameter.element().size}};
    for (const Leaf& leaf : leaves_of(parameter.element()))
      places.emplace_back(leaf.offset, leaf.scalar.bytes());
    return std::pair(parameter.name, places);
  };
  return std::ranges::equal(parameters, other.parameters, {}, shape, shape);
}

std::string_view DebugInfo::text_of(std::string_view node) const {
  const auto found = text_.metadata.find(node);
  return found == text_.metadata.end() ? "" : found->second;
}

std::string DebugInfo::attribute(std::string_view node, std::string_view key) const {
  Tokens tokens(text_of(node));
  if (!tokens.skip_past(key) || !tokens.accept(":")) return "";
  const std::string_view value = tokens.next();
  return value.starts_with('"') ? unquoted(value) : std::string(value);
}

std::size_t DebugInfo::number(std::string_view node, std::string_view key) const {
  const std::string value = attribute(node, key);
  // An array without a length has the count -1.
  return value.empty() || value == "-1" ? 0 : Tokens(value).count();
}

std::vector<std::string> DebugInfo::list(std::string_view node) const {
  std::vector<std::string> entries;
  Tokens tokens(text_of(node));
  if (!tokens.skip_past("{")) return entries;
  for (std::string_view token = tokens.next(); !token.empty() && token != "}";
       token = tokens.next()) {
    if (token != "," && token != "i32") entries.emplace_back(token);
  }
  return entries;
}

std::string DebugInfo::file_of(std::string node) const {
  if (attribute(node, "file").empty()) node = attribute(node, "scope");
  return attribute(attribute(node, "file"), "filename");
}

std::string DebugInfo::location(std::string_view node) const {
  return formatted("{}:{}", file_of(std::string(node)), number(node, "line"));
}

std::string DebugInfo::block_around(std::string_view node) const {
  std::string scope = attribute(node, "scope");
  // That only says that another file begins.
  for (std::size_t i = 0; i < text_.metadata.size() && text_of(scope).contains("BlockFile("); ++i)
    scope = attribute(scope, "scope");
  return text_of(scope).contains("!DILexicalBlock(") ? scope : "";
}

SharedType DebugInfo::type(const std::string& node) {
  // A struct that points to itself meets the empty type.
  const auto [entry, is_new] = types_.try_emplace(node, std::make_shared<DataType>());
  if (is_new) entry->second = std::make_shared<DataType>(read_type(node));
  return entry->second;
}

DataType DebugInfo::read_type(const std::string& node) {
  const std::string tag = attribute(node, "tag");
  const std::string name = attribute(node, "name");
  const std::size_t bits = number(node, "size");
  if (const std::string encoding = attribute(node, "encoding"); !encoding.empty()) {
    return {.kind = TypeKind::Scalar,
            .name = name,
            .size = bits / 8,
            .scalar = {static_cast<std::uint8_t>(bits), encoding == "DW_ATE_float",
                       encoding.starts_with("DW_ATE_signed")},
            .has_open_size = encoding == "DW_ATE_boolean"};
  }
  if (tag.empty()) return {.name = "void"};
  if (tag == "DW_TAG_array_type") return read_array(node);
  if (!attribute(node, "elements").empty() && tag != "DW_TAG_enumeration_type")
    return read_struct(node, tag == "DW_TAG_union_type");
  if (tag == "DW_TAG_structure_type") return {.name = name};
  const SharedType base = type(attribute(node, "baseType"));
  if (tag == "DW_TAG_pointer_type") {
    const std::size_t space = number(node, "dwarfAddressSpace");
    return {.kind = TypeKind::Pointer,
            .name = base->name + "*",
            .size = bits / 8,
            .element = base,
            .space = space <= 3 ? static_cast<Space>(space) : Space::Private};
  }
  DataType derived = *base;
  if (!name.empty()) derived.name = name;
  derived.is_const |= tag == "DW_TAG_const_type";
  derived.is_restrict |= tag == "DW_TAG_restrict_type";
  derived.has_open_size |= tag == "DW_TAG_enumeration_type";
  return derived;
}

DataType DebugInfo::read_array(const std::string& node) {
  const bool is_vector = attribute(node, "flags") == "DIFlagVector";
  DataType array = *type(attribute(node, "baseType"));
  const std::string element_name = array.name;
  std::string extents;
  std::vector<std::string> ranges = list(attribute(node, "elements"));
  std::ranges::reverse(ranges);
  for (const std::string& range : ranges) {
    const std::size_t count = number(range, "count");
    extents.insert(0, is_vector ? std::to_string(count) : formatted("[{}]", count));
    array = {.kind = is_vector ? TypeKind::Vector : TypeKind::Array,
             .name = element_name + extents,
             .size = is_vector ? number(node, "size") / 8 : count * array.size,
             .is_const = array.is_const,
             .count = count,
             .element = std::make_shared<DataType>(array)};
  }
  return array;
}

DataType DebugInfo::read_struct(const std::string& node, bool is_union) {
  const std::string name = attribute(node, "name");
  DataType record{is_union ? TypeKind::Union : TypeKind::Struct,
                  name.empty() ? "" : (is_union ? "union " : "struct ") + name,
                  number(node, "size") / 8};
  for (const std::string& member : list(attribute(node, "elements"))) {
    const std::string tag = attribute(member, "tag");
    const bool is_static = text_of(member).contains("DIFlagStaticMember");
    if ((tag == "DW_TAG_member" && !is_static) || tag == "DW_TAG_inheritance")
      record.fields.push_back({attribute(member, "name"), number(member, "offset") / 8,
                               type(attribute(member, "baseType"))});
  }
  return record;
}

std::vector<KernelSignature> DebugInfo::kernels() {
  std::vector<KernelSignature> kernels;
  for (const auto& [name, function] : text_.functions) {
    if (!Tokens(function.header).skip_past("spir_kernel")) continue;
    const std::string_view subprogram = attached(function.header, "!dbg");
    KernelSignature& kernel =
        kernels.emplace_back(KernelSignature{std::string(name.substr(1)), location(subprogram)});
    const std::vector<std::string> types = list(attribute(attribute(subprogram, "type"), "types"));
    for (const std::string& parameter : list(attached(function.header, "!kernel_arg_name")))
      kernel.parameters.push_back(
          {unquoted(parameter), type(types.at(kernel.parameters.size() + 1))});
    for (const std::string& extent : list(attached(function.header, "!reqd_work_group_size")))
      kernel.required_group.push_back(Tokens(extent).count());
  }
  return kernels;
}

std::vector<std::pair<SharedType, std::string>> DebugInfo::structs() {
  // A struct that has a typedef goes by both names.
  std::map<std::tuple<std::string, std::size_t, std::string>, SharedType> by_place;
  for (const std::string_view node : text_.metadata | std::views::keys) {
    const std::string tag = attribute(node, "tag");
    const std::string_view scope = text_of(attribute(node, "scope"));
    const bool is_local = scope.contains("!DISubprogram") || scope.contains("!DILexicalBlock");
    if (is_local || tag.empty() || tag == "DW_TAG_member" || attribute(node, "name").empty())
      continue;
    const SharedType found = type(std::string(node));
    if (!found->fields.empty())
      by_place[{file_of(std::string(node)), number(node, "line"), found->name}] = found;
  }
  std::vector<std::pair<SharedType, std::string>> structs;
  structs.reserve(by_place.size());
  for (const auto& [place, found] : by_place) structs.emplace_back(found, std::get<0>(place));
  return structs;
}

}  // namespace clgauge::evaluator
