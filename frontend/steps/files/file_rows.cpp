#include "frontend/steps/files/file_rows.h"

#include "frontend/lowering/file_selections.h"
#include "frontend/lowering/values.h"
#include "frontend/steps/text/field_formats.h"

namespace ktrc::frontend {

using ir::Ref;

Rows listedFiles(Step &step, Attr settings) {
  if (!settings["files"].isSet())
    settings.set("files", readFileSelections(step["file"]));
  return step.source("files.list", std::move(settings), {step.newField("", Type::String)});
}

Rows namedFiles(Step &step, const Setting &field) {
  step["file"].ignore();
  return step.map(step.input(), [&](StageBuilder &b) {
    Ref path = b.call("file.local_path", {valueAs(b, b.field(field), Type::String)});
    b.row.fields.push_back({step.newField("", Type::String), path});
  });
}

Rows searchedFiles(Step &step, FunctionRef<Ref(StageBuilder &)> search) {
  step["file"].ignore();
  return step.map(step.input(), [&](StageBuilder &b) {
    Ref paths = search(b);
    b.repeat(b.call("pieces.count", {paths}), [&](Ref index) {
      b.row.fields.push_back({step.newField("", Type::String), b.call("pieces.at", {paths, index})});
      b.emitRow();
    });
  });
}

Ref expandedField(StageBuilder &b, const Setting &name) {
  return b.call("step.expand", {b.currentStep(), valueAs(b, b.field(name), Type::String)});
}

FileDescriber::FileDescriber(StageBuilder &b) : path(b.row.fields.back().value), b(b) {
  b.row.fields.pop_back();
}

void FileDescriber::add(std::string name, Ref value, int length) {
  FieldMeta meta = b.step.newField(std::move(name), b.typeOf(value));
  meta.length = length;
  if (meta.type == Type::Integer && length > 0)
    meta.precision = 0;
  b.row.add(std::move(meta), value);
}

void FileDescriber::addNamedFacts(bool withSize) {
  auto addIfNamed = [&](std::string_view tag, std::string_view builtin, int length) {
    if (std::string name = b.step.resolved(b.step[tag]); !name.empty())
      add(name, builtin, length);
  };
  addIfNamed("shortFileFieldName", "file.base_name", 100);
  addIfNamed("extensionFieldName", "file.extension", 100);
  addIfNamed("pathFieldName", "file.folder", 100);
  if (withSize)
    addIfNamed("sizeFieldName", "file.size", 9);
  addIfNamed("hiddenFieldName", "file.is_hidden", -1);
  addIfNamed("lastModificationTimeFieldName", "file.modified", -1);
  addIfNamed("uriNameFieldName", "file.uri", 100);
  if (std::string name = b.step.resolved(b.step["rootUriNameFieldName"]); !name.empty())
    add(name, b.string("file:///"), 100);
}

void FileDescriber::addToResult() { b.call("result.add_file", {b.currentStep(), path, b.string("GENERAL")}); }

void upToLimit(StageBuilder &b, Ref number, int64_t limit, ir::Builder::Code code) {
  if (limit > 0)
    b.when(b.call("integer.less_or_equal", {number, b.integer(limit)}), code);
  else
    code();
}

int64_t readListingLimit(const Setting &limit) {
  int64_t rows = limit.integer(0);
  return rows > 1 ? rows - 1 : rows;
}

FieldMeta readTargetField(const Step &step, const Setting &field, Type ifUntyped) {
  Type type = readType(field["type"]);
  FieldMeta meta = step.newField(step.resolved(field["name"]), type == Type::Void ? ifUntyped : type);
  meta.defaultMaskOf = Type::Void;
  readFieldFormat(field, meta);
  return meta;
}

} // namespace ktrc::frontend
