// Why a driver may be right not to build a user's kernel.
#pragma once

#include "harness/cases/kernel/model.hpp"
#include "harness/launch/session.hpp"

namespace clgauge {

// `log` is that of the driver's build, which failed or lacks the kernel. Nothing if the kernel is
// shown to be valid for the device.
std::optional<CaseResult> excuse_for_refusal(Session& session, const Task& task,
                                             const KernelModel& model, const std::string& log);

}  // namespace clgauge
