#include "runtime/engine/stage_support.h"

#include "runtime/engine/morsel.h"

#include <cxxabi.h>
#include <typeinfo>

using namespace ktrc;

void ktrc_stage_make_room(Context &context, Batch &batch) {
  if (isOverfull(batch))
    context.morsel->flush();
  else
    batch.reserve(size_t{batch.size} + 1);
}

Error *ktrc_stage_catch(Context &context, void *exception) {
  void *thrown = abi::__cxa_begin_catch(exception);
  struct EndCatch {
    ~EndCatch() { abi::__cxa_end_catch(); }
  } endCatch;
  if (*abi::__cxa_current_exception_type() != typeid(Error) ||
      static_cast<Error *>(thrown)->severity != Severity::Catchable)
    throw;
  return &context.arena.make<Error>(std::move(*static_cast<Error *>(thrown)));
}
