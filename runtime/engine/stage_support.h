// What the code of stages calls, besides built-ins.
#pragma once

#include "runtime/base/context.h"
#include "runtime/base/error.h"
#include "runtime/engine/batch.h"

namespace ktrc {

/// Whether an output holds so many rows that they should be sent on. Only a stage that multiplies rows gets
/// there.
inline bool isOverfull(const Batch &batch) {
  return size_t{batch.size} * (batch.width + 1) >= size_t{1} << 18;
}

} // namespace ktrc

extern "C" {

/// Makes room in a full output batch, by growing it or by sending its rows on.
void ktrc_stage_make_room(ktrc::Context &context, ktrc::Batch &batch);

/// Takes what a landing pad received, and gives the Error for the handler. Rethrows what no handler may
/// catch.
ktrc::Error *ktrc_stage_catch(ktrc::Context &context, void *exception);
}
