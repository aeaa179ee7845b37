#include "reference/evaluator/restrictions.hpp"

namespace clgauge::evaluator {

bool Restrictions::is_based_on(RestrictPointer pointer, RestrictPointer basis) const {
  while (pointer != basis && promises_.contains(pointer)) pointer = promises_.at(pointer).basis;
  return pointer == basis;
}

void Restrictions::assign(RestrictPointer pointer, Pointer& value) {
  const bool is_own = is_based_on(value.reach.basis, pointer);
  Promise& promise = promises_[pointer];
  if (!is_own) promise = {value.reach.basis};
  promise.object = object_at(value.address);
  value.reach.basis = pointer;
}

void Restrictions::release(RestrictPointer first) {
  for (auto entry = promises_.lower_bound(first); entry != promises_.end(); ++entry)
    entry->second = {entry->second.basis};
}

std::optional<Restrictions::Breach> Restrictions::access(const Pointer& through, bool writes,
                                                         Location location,
                                                         std::size_t& remembered) {
  std::optional<Breach> breach;
  for (auto& [pointer, promise] : promises_) {
    if (promise.object != object_at(through.address)) continue;
    const auto [entry, is_new] = promise.uses.try_emplace(through.address);
    remembered += is_new ? 1 : 0;
    Use& use = entry->second;
    const bool is_based = is_based_on(through.reach.basis, pointer);
    (is_based ? use.through : use.beside) = location;
    use.is_written |= writes;
    if (!breach && use.is_written && use.through != 0 && use.beside != 0)
      breach = {pointer, is_based ? use.beside : use.through};
  }
  return breach;
}

}  // namespace clgauge::evaluator
