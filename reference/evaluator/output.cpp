#include "reference/evaluator/output.hpp"

#include <algorithm>

#include "reference/evaluator/conversions.hpp"

namespace clgauge::evaluator {

Marks Output::marks() const {
  Marks all = 0;
  for (const Value& choice : choices) all |= choice.marks;
  return all;
}

bool Output::permits(Bits got) const {
  return std::ranges::any_of(choices, [&](const Value& choice) {
    if (choice.is_unwritten()) return true;
    if (type.floating) return choice.floats(type).contains(type.format().decode(got));
    const Integers range = choice.integers(type);
    return ((got - range.first) & type.mask()) <= range.span;
  });
}

Real Output::number(Bits bits) const {
  return type.floating ? type.format().decode(bits) : integers_as_reals({Integers{bits}}, type).low;
}

Real number_at(const std::byte* bytes, Scalar type) {
  Bits bits = 0;
  std::memcpy(&bits, bytes, type.bytes());
  return Output{0, type, 0, {}}.number(bits);
}

Interval Output::bounds() const {
  Value all = choices.front();
  for (const Value& choice : choices) all = either(all, choice, type);
  if (!type.floating) return integers_as_reals(all, type);
  const Floats range = all.floats(type);
  return range.has_numbers() ? Interval{range.low, range.high} : Interval{kNan, kNan};
}

double Output::width() const {
  double widest = 0;
  for (const Value& choice : choices) {
    if (choice.is_unwritten()) continue;
    if (!type.floating) {
      // A branch or a truncation that rounding could send either way costs one.
      const Bits span = choice.integers(type).span;
      widest = std::max(widest,
                        span == type.mask() ? kInfinity : static_cast<double>(span > 1 ? span : 0));
    } else if (const Floats range = choice.floats(type);
               range.has_numbers() && (range.nan || range.low != range.high)) {
      widest = std::max(widest, range.nan ? kInfinity : range.high - range.low);
    }
  }
  return widest;
}

void Output::widen(Real margin, Bits got) {
  if (!type.floating) return;
  const Format& format = type.format();
  const Floats wide{format.round(bounds().low - margin), format.round(bounds().high + margin)};
  if (wide.has_numbers() && !wide.contains(format.decode(got))) choices = {{wide}};
}

OutputReader::OutputReader(const Program& program, const Launch& launch) : program_(program) {
  for (std::size_t i = 0; i < launch.arguments.size(); ++i)
    leaves_.push_back(leaves_of(program.signature.parameters[i].element()));
}

const Leaf* OutputReader::leaf_over(Address address) const {
  static const Leaf untyped{"", 0, kByte};
  const std::size_t size = program_.objects[object_at(address)].element->size;
  if (size == 0) return &untyped;
  const std::vector<Leaf>& leaves = leaves_[object_at(address) - 1];
  const std::size_t inside = offset_at(address) % size;
  const auto after = std::ranges::upper_bound(leaves, inside, {}, &Leaf::offset);
  const bool is_inside =
      after != leaves.begin() && inside < (after - 1)->offset + (after - 1)->scalar.bytes();
  return is_inside ? &*(after - 1) : nullptr;
}

void OutputReader::append(Address address, const Cell& cell, std::vector<Output>& outputs) const {
  const std::size_t bytes = cell.type.bytes();
  std::size_t declared = 0;
  for (std::size_t i = 0; i < bytes; ++i) declared += leaf_over(address + i) != nullptr ? 1 : 0;
  if (declared == bytes) {
    const Leaf& leaf = *leaf_over(address);
    const bool is_leaf = leaf.scalar.bytes() == bytes && &leaf == leaf_over(address + bytes - 1);
    outputs.push_back({address, is_leaf ? leaf.scalar : cell.type, cell.writer,
                       cell.choices.empty() ? std::vector{cell.value} : cell.choices});
  } else if (declared > 0) {
    Layer alone;
    alone.store(address, cell);
    for (std::size_t i = 0; i < bytes; ++i)
      append(address + i,
             {MemoryView{alone, alone, {}}.load(address + i, kByte), kByte, cell.writer}, outputs);
  }
}

void OutputReader::append(const Layer& written, std::vector<Output>& outputs) const {
  for (const auto& [address, cell] : written.cells()) {
    if (object_at(address) <= leaves_.size() &&
        program_.objects[object_at(address)].space == Space::Global)
      append(address, cell, outputs);
  }
}

}  // namespace clgauge::evaluator
