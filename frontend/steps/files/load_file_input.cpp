// Load file content in memory.
#include "frontend/lowering/encodings.h"
#include "frontend/lowering/value_text.h"
#include "frontend/lowering/values.h"
#include "frontend/steps/files/file_rows.h"
#include "frontend/steps/rows/row_state.h"

namespace ktrc::frontend {

using ir::Ref;

/// Drops the files that are skipped or past the limit, and puts a copy of the path first, for `files.load`.
static Rows chooseFiles(Step &step, const Rows &files) {
  return step.map(files, [&](StageBuilder &b) {
    Field path = b.row.fields.back();
    Ref isWanted = step["IsIgnoreMissingPath"].flag() ? b.call("file.exists", {path.value}) : b.boolean(true);
    if (step["IsIgnoreEmptyFile"].flag())
      isWanted = b.both(isWanted, [&] {
        return b.call("integer.less", {b.integer(0), b.call("file.size", {path.value})});
      });
    b.when(isWanted, [&] {
      Ref number = RowCount(b).next();
      b.row.fields.insert(b.row.fields.begin(), {path, {step.newField("", Type::Integer), number}});
      upToLimit(b, number, step["limit"].integer(0), [&] { b.emitRow(); });
    });
  });
}

static void lowerLoadFileInput(Step &step) {
  step.settings().ignore({"DynamicFilenameField", "include_field", "rownum_field"});
  std::string encoding = readEncoding(step.project(), step["encoding"]);
  Rows files = step["IsInFields"].flag() ? namedFiles(step, step["DynamicFilenameField"])
                                         : listedFiles(step, Attr::dict({}));
  Rows loaded = step.addOperator("files.load", Attr::dict({}), {{chooseFiles(step, files), 1}},
                                 {{{step.newField("", Type::Binary)}, {0}}})
                    .front();

  step.output(step.map(loaded, [&](StageBuilder &b) {
    Ref content = b.row.fields[0].value, number = b.row.fields[1].value;
    b.row.fields.erase(b.row.fields.begin(), b.row.fields.begin() + 2);
    FileDescriber file(b);
    if (step["addresultfile"].flag())
      file.addToResult();
    for (const Setting &field : step["fields"].all("field")) {
      // No value is ever missing, so none is repeated.
      field["repeat"].ignore();
      bool isSize = field["element_type"].choice({"content", "size"}) == 1;
      FieldMeta meta = readTargetField(step, field, isSize ? Type::Integer : Type::String);
      if (!isSize && meta.type == Type::Binary && meta.trim == Trim::None) {
        b.row.add(meta, content);
        continue;
      }
      Field text = {meta, isSize
                              ? b.call("integer.java_text", {b.call("file.size", {file.path})})
                              : trimText(b, b.call("file.decode", {file.path, content, b.expanded(encoding)}),
                                         meta.trim)};
      text.meta.type = Type::String;
      b.row.add(meta, convertTo(b, text, meta));
    }
    if (step["include"].flag())
      file.add(step["include_field"].text(), file.path, 250);
    if (step["rownum"].flag())
      file.add(step["rownum_field"].text(), number, 10);
    file.addNamedFacts(false);
    b.count(Counter::Input);
  }));
}
KTRC_STEP(LoadFileInput, lowerLoadFileInput);

} // namespace ktrc::frontend
