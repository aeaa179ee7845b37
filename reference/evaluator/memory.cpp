#include "reference/evaluator/memory.hpp"

namespace clgauge::evaluator {
namespace {

Value byte_of(const Cell& cell, std::size_t position) {
  Value byte = cell.value;
  if (byte.is_unwritten()) return byte;
  const std::optional<Bits> bits = cell.value.exact_bits(cell.type);
  byte.content =
      bits ? Integers{(*bits >> (8 * position)) & kByte.mask()} : Integers{0, kByte.mask()};
  return byte;
}

}  // namespace

const Layer::Cells::value_type* Layer::overlap(Address address, std::size_t bytes) const {
  const auto next = cells_.lower_bound(address);
  if (next != cells_.end() && next->first == address) return &*next;
  if (next != cells_.begin()) {
    const auto& before = *std::prev(next);
    if (before.first + before.second.type.bytes() > address) return &before;
  }
  return next != cells_.end() && next->first < address + bytes ? &*next : nullptr;
}

bool Layer::store(Address address, Cell cell) {
  const auto same = cells_.find(address);
  if (same != cells_.end() && same->second.type.bytes() == cell.type.bytes()) {
    same->second = std::move(cell);
    return false;
  }
  erase(address, cell.type.bytes());
  cells_.emplace(address, std::move(cell));
  return true;
}

void Layer::erase(Address address, std::size_t bytes) {
  while (const auto* const hit = overlap(address, bytes)) {
    const auto old = cells_.extract(hit->first);
    for (std::size_t i = 0; i < old.mapped().type.bytes(); ++i) {
      if (old.key() + i - address >= bytes)
        cells_.emplace(old.key() + i, Cell{byte_of(old.mapped(), i), kByte, old.mapped().writer});
    }
  }
}

void Layer::absorb(Layer& other) {
  if (cells_.empty()) return cells_.swap(other.cells_);
  for (auto& [address, cell] : other.cells_) store(address, std::move(cell));
  other.cells_.clear();
}

const Layer::Cells::value_type* MemoryView::overlap(Address address, std::size_t bytes) const {
  const auto* const hit = near.overlap(address, bytes);
  return hit != nullptr ? hit : far.overlap(address, bytes);
}

Value MemoryView::load(Address address, Scalar type, const Layer::Cells::value_type* hit) const {
  const std::size_t bytes = type.bytes();
  if (hit == nullptr) {
    if (initial.empty()) return {Unwritten{address}};
    Bits bits = 0;
    std::memcpy(&bits, &initial[offset_at(address)], bytes);
    return {Integers{bits}};
  }
  if (hit->first == address && hit->second.type.bytes() == bytes) return hit->second.value;
  if (bytes == 1) return byte_of(hit->second, address - hit->first);

  Value whole;
  Integers bits;
  for (std::size_t i = 0; i < bytes; ++i) {
    const Value byte = load(address + i, kByte);
    if (byte.is_unwritten()) return byte;
    whole.marks |= byte.marks;
    bits.first |= byte.exact_bits(kByte).value_or(0) << (8 * i);
    if (!byte.exact_bits(kByte)) bits.span = type.mask();
  }
  whole.content = bits;
  return whole;
}

Scalar MemoryView::piece_at(Address address, std::size_t room) const {
  constexpr Scalar kCommonest{32};
  const auto* const hit = overlap(address, kCommonest.bytes());
  const Scalar piece = hit == nullptr ? kCommonest : hit->second.type;
  const bool starts_here = hit == nullptr ? address % piece.bytes() == 0 : hit->first == address;
  return starts_here && piece.bytes() <= room ? piece : kByte;
}

}  // namespace clgauge::evaluator
