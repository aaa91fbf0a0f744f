// Writes a stage in terms of Kettle's rows and fields.
#pragma once

#include "frontend/lowering/field.h"
#include "ir/builder.h"

namespace ktrc::frontend {

class Step;

/// Streams of rows with the same layout, to be merged.
struct Rows {
  std::vector<ir::StreamId> streams;
  Layout layout;
};

/// What an error hop adds to a rejected row. Each is a value; the count is an Integer, the rest are Strings.
struct Rejection {
  ir::Ref count;
  ir::Ref description;
  ir::Ref fields;
  ir::Ref code;
};

class StageBuilder : public ir::Builder {
public:
  StageBuilder(Step &step, ir::Transformation &transformation, ir::Node &node, const Layout &input);

  /// The field of `row` that the setting names. If there is none, that is reported, and a null stands in.
  Field field(const Setting &name);
  /// The setting's text with its variables replaced when the step initialises.
  ir::Ref expanded(std::string_view text);

  /// Emits `row` on the stage's main stream. A stage is fused with the next only if it emits from one place.
  void emitRow();
  void emitRow(const Row &other);
  /// Emits on a further stream, which is made when `rows` is first used.
  void emitTo(Rows &rows, const Row &other);
  /// Makes the main stream's layout that of `row`, in a stage that emits nothing.
  void emitNothing();

  /// Sends a row down the step's error hop, which must exist, and enforces the hop's limits.
  void reject(const Row &rejected, const Rejection &why);
  /// Runs the code. If it fails and the step has an error hop, the input row goes there with this code.
  void guard(std::string_view errorCode, Code code);

  Step &step;
  /// The row as it arrived.
  const Row input;
  /// The row being made. It starts as the input.
  Row row;

private:
  friend class Step;

  void emitByDefault();
  void send(Rows &rows, const Row &sent);

  ir::Node &node;
  Rows main;
  bool choseOutput = false;
};

} // namespace ktrc::frontend
