#include "frontend/steps/formats/document_rows.h"

#include "frontend/lowering/values.h"

namespace ktrc::frontend {

using ir::Ref;

static Ref repeated(StageBuilder &b, Ref value, Ref isMissing) {
  Ref last = b.state([&] { return b.null(b.typeOf(value)); });
  b.when(b.either(b.call("boolean.not", {isMissing}), [&] { return b.call("value.is_null", {b.get(last)}); }),
         [&] { b.set(last, value); });
  return b.get(last);
}

namespace {

/// Between its stages a row holds the cells, perhaps an error, the step's input, and a path or null.
class DocumentLowering {
public:
  DocumentLowering(Step &step, DocumentFormat format)
      : step(step), format(std::move(format)), cellCount(this->format.settings["fields"].items().size()),
        limit(step["limit"].integer(0)), carriesErrors(this->format.rejectsDocuments && step.hasErrorHop()) {}

  Rows readCells() {
    step.settings().ignore({"IsAFile", "readurl", "IsIgnoreEmptyFile", "doNotFailIfNoFile", "addresultfile"});
    format.sourceField.ignore();
    if (!step["IsInFields"].flag()) {
      bool mayBeEmpty = step["doNotFailIfNoFile"].flag();
      return fromFiles(listedFiles(step, Attr::dict({{"needsFile", !mayBeEmpty}, {"late", true}})), false);
    }
    step["file"].ignore();
    if (step["IsAFile"].flag())
      return fromFiles(step.input(), true);
    if (step["readurl"].flag())
      step["readurl"].unsupported("a URL as its source");
    return step.map(step.input(), [&](StageBuilder &b) { fromField(b); });
  }

  void convert(StageBuilder &b, CellConverter convertCell) {
    const Row raw = b.row;
    b.row.fields.erase(b.row.fields.begin(), b.row.fields.begin() + cellCount + carriesErrors);
    FileDescriber file(b);
    const Row input = b.row;
    if (std::optional<size_t> source = b.row.indexOf(format.sourceField.text());
        source && format.removesSourceField)
      b.row.fields.erase(b.row.fields.begin() + static_cast<ptrdiff_t>(*source));
    std::vector<Setting> fields = step["fields"].all("field");
    std::vector<Ref> converted;
    for (size_t i = 0; i < cellCount && step.hasErrorHop() && !carriesErrors; ++i)
      converted.push_back(b.variable(b.null(readTargetField(step, fields[i], Type::String).type)));

    bool isCounted = limit > 0 || step["rownum"].flag();
    Ref done = isCounted ? b.state([&] { return b.integer(0); }) : Ref::None;
    Ref number = isCounted ? b.call("integer.add", {b.get(done), b.integer(1)}) : Ref::None;
    auto makeRow = [&] {
      if (Ref problem = raw.fields[cellCount].value; carriesErrors)
        b.when(b.call("value.is_present", {problem}), [&] { b.call("run.fail", {problem}); });
      for (size_t i = 0; i < cellCount; ++i) {
        auto [field, isMissing] = convertCell(b, fields[i], raw.fields[i].value);
        b.row.add(field.meta, isMissing != Ref::None && fields[i]["repeat"].flag(true)
                                  ? repeated(b, field.value, isMissing)
                                  : field.value);
        if (!converted.empty())
          b.set(converted[i], b.row.fields.back().value);
      }
      addExtraFields(file, number);
      if (isCounted)
        b.set(done, number);
      b.count(Counter::Input);
      b.emitRow();
    };
    upToLimit(b, number, limit, [&] {
      if (step.hasErrorHop())
        b.attempt(makeRow, [&](Ref error) { reject(b, input, converted, error); });
      else
        makeRow();
    });
  }

private:
  Field unnamed(Ref value) const { return {step.newField("", Type::String), value}; }

  void reject(StageBuilder &b, Row rejected, const std::vector<Ref> &converted, Ref error) const {
    for (size_t i = 0; !carriesErrors && rejected.fields.size() < b.row.fields.size(); ++i) {
      const FieldMeta &meta = b.row.fields[rejected.fields.size()].meta;
      rejected.fields.push_back({meta, i < cellCount ? b.get(converted[i]) : b.null(meta.type)});
    }
    Ref culprit = carriesErrors && step["IsInFields"].flag() ? b.string(format.sourceField.text())
                                                             : b.null(Type::String);
    b.reject(rejected, {b.integer(1), b.call("error.message", {error}), culprit, b.string(format.errorCode)});
  }

  /// Rejected rows do not count towards the limit, so with an error hop only the last stage can tell.
  int64_t earlyLimit() const { return step.hasErrorHop() ? 0 : limit; }

  Rows fromFiles(const Rows &rows, bool isNamedByField) {
    Rows files = step.map(rows, [&](StageBuilder &b) {
      if (isNamedByField)
        b.row.fields.push_back(unnamed(b.call("file.local_path", {expandedField(b, format.sourceField)})));
      Ref path = b.row.fields.back().value;
      b.row.fields.insert(b.row.fields.begin(), unnamed(path));
      Ref isWanted = b.boolean(true);
      if (step["IsIgnoreEmptyFile"].flag())
        isWanted = b.call("boolean.not", {b.both(b.call("file.exists", {path}), [&] {
                            return b.call("integer.equal", {b.call("file.size", {path}), b.integer(0)});
                          })});
      b.when(isWanted, [&] {
        if (!format.check.empty())
          b.call(format.check, {path, b.boolean(true)});
        if (step["addresultfile"].flag())
          b.call("result.add_file", {b.currentStep(), path, b.string("GENERAL")});
        b.emitRow();
      });
    });
    format.settings.set("cells", cellCount).set("errorsAsRows", carriesErrors).set("limit", earlyLimit());
    Layout cells(cellCount + carriesErrors, step.newField("", Type::String));
    return step.addOperator(format.name + ".read", format.settings, {{files, 1}}, {{cells, {0}}}).front();
  }

  void fromField(StageBuilder &b) {
    Ref query = b.once(
        [&] { return b.call(format.name + ".query", {b.currentStep(), b.settings(format.settings)}); });
    Ref made = earlyLimit() > 0 ? b.state([&] { return b.integer(1); }) : Ref::None;
    upToLimit(b, earlyLimit() > 0 ? b.get(made) : Ref::None, earlyLimit(), [&] {
      Ref document = valueAs(b, b.field(format.sourceField), Type::String);
      if (!format.check.empty())
        b.call(format.check, {document, b.boolean(false)});
      Ref table = b.variable(b.null(Type::Object)), problem = b.variable(b.null(Type::String));
      auto select = [&] { b.set(table, b.call(format.name + ".select", {query, document})); };
      if (carriesErrors)
        b.attempt(select, [&](Ref error) {
          b.set(problem, b.call("error.message", {error}));
          b.set(table, b.call("table.of_nulls", {b.integer(static_cast<int64_t>(cellCount))}));
        });
      else
        select();
      Ref count = b.call("table.rows", {b.get(table)});
      if (earlyLimit() > 0)
        b.set(made, b.call("integer.add", {b.get(made), count}));
      b.repeat(count, [&](Ref index) {
        Row row;
        for (size_t i = 0; i < cellCount; ++i)
          row.fields.push_back(unnamed(b.callAs(Type::String, "table.cell",
                                                {b.get(table), index, b.integer(static_cast<int64_t>(i))})));
        if (carriesErrors)
          row.fields.push_back(unnamed(b.get(problem)));
        row.fields.insert(row.fields.end(), b.input.fields.begin(), b.input.fields.end());
        row.fields.push_back(unnamed(b.null(Type::String)));
        b.emitRow(row);
      });
    });
  }

  void addExtraFields(FileDescriber &file, Ref number) {
    step.settings().ignore({"include_field", "rownum_field"});
    if (step["include"].flag())
      file.add(step.resolved(step["include_field"]), file.path, 250);
    if (step["rownum"].flag())
      file.add(step.resolved(step["rownum_field"]), number, 10);
    file.addNamedFacts(true);
  }

  Step &step;
  DocumentFormat format;
  const size_t cellCount;
  const int64_t limit;
  const bool carriesErrors;
};

} // namespace

void readDocuments(Step &step, DocumentFormat format, CellConverter convertCell) {
  DocumentLowering lowering(step, std::move(format));
  step.output(step.map(lowering.readCells(), [&](StageBuilder &b) { lowering.convert(b, convertCell); }));
}

} // namespace ktrc::frontend
