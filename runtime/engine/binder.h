// The way from the runtime to the front end and the interpreter, which only some executables hold. The
// folder tools/binder implements it.
#pragma once

#include "runtime/engine/program.h"
#include "runtime/engine/transformation_run.h"

namespace ktrc {

class Binder {
public:
  /// Executes the scope's document. It is lowered for this run first, unless it has hints and they hold.
  virtual TransformationResult execute(Scope &scope) = 0;
  /// Reads a job or transformation that was not compiled in. Throws if it is faulty.
  virtual const Document &load(const Program &program, const std::string &path) = 0;

protected:
  ~Binder() = default;
};

/// A module that lists this symbol among its `links` gets the binder.
constexpr std::string_view binderSymbol = "ktrc_binder";

} // namespace ktrc

extern "C" [[gnu::weak]] ktrc::Binder *ktrc_binder();
