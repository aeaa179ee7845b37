#include "reference/evaluator/race_detector.hpp"

namespace clgauge::evaluator {
namespace {

bool is_unordered(const Access& earlier, const Access& later) {
  return earlier.item != Access::kNobody && earlier.item != later.item &&
         (earlier.group != later.group || earlier.epoch == later.epoch);
}

}  // namespace

std::optional<Race> RaceDetector::read(Address address, std::size_t bytes, const Access& access) {
  for (Address part = address; part < address + bytes; part += granule_) {
    History& history = histories_[part];
    if (is_unordered(history.writer, access) && history.repeater != access.item)
      return Race{history.writer};
    // A reader from another group stays unordered for good, so it is the one to keep.
    const bool keeps_other =
        history.other_reader.item != Access::kNobody && history.other_reader.group != access.group;
    if (!keeps_other && is_unordered(history.reader, access)) history.other_reader = history.reader;
    history.reader = access;
  }
  return std::nullopt;
}

std::optional<Race> RaceDetector::write(Address address, std::size_t bytes, const Access& access,
                                        Bits value) {
  std::optional<Race> harmless;
  for (Address part = address; part < address + bytes; part += granule_) {
    History& history = histories_[part];
    if (is_unordered(history.writer, access)) {
      if (history.value != value) return Race{history.writer};
      if (is_unordered(history.earlier_reader, access)) return Race{history.earlier_reader};
      history.repeater = access.item;
      harmless = Race{history.writer, true};
      continue;
    }
    for (const Access& reader : {history.reader, history.other_reader}) {
      if (is_unordered(reader, access)) return Race{reader};
    }
    history.writer = access;
    history.earlier_reader = history.reader;
    history.repeater = Access::kNobody;
    history.value = value;
  }
  return harmless;
}

}  // namespace clgauge::evaluator
