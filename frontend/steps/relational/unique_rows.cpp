// Unique rows, which compares neighbours, and Unique rows (HashSet), which remembers every key.
#include "frontend/steps/relational/keyed_rows.h"
#include "frontend/steps/rows/row_state.h"

namespace ktrc::frontend {

using ir::Ref;

/// The error hop alone decides whether duplicates are sent on, whatever the step's own flag says.
static void rejectDuplicate(StageBuilder &b, std::string_view code) {
  b.step.settings().ignore({"reject_duplicate_row", "error_description"});
  if (!b.step.hasErrorHop())
    return;
  std::string names, description = b.step["error_description"].text();
  for (const Setting &field : b.step["fields"].all("field"))
    names += (names.empty() ? "" : ",") + field["name"].text();
  b.reject(b.row, {b.integer(1), description.empty() ? b.null(Type::String) : b.expanded(description),
                   names.empty() ? b.null(Type::String) : b.string(names), b.string(code)});
}

/// A row comes out only when its run has ended, and its length is known.
static void emitWithCounts(StageBuilder &b, Ref isNew) {
  RowCount count(b);
  KeptRow first(b, b.row);
  auto release = [&] {
    b.when(count.isPositive(), [&] {
      Row row = first.get();
      FieldMeta &meta = addNamedField(b, row, b.step["count_field"], count.get());
      meta.length = 10;
      meta.precision = 0;
      b.emitRow(row);
    });
  };
  b.when(isNew, [&] {
    release();
    first.set(b.row);
    count.reset();
  });
  count.next();
  b.atFinish(release);
}

static void lowerUnique(Step &step) {
  step["count_field"].ignore();
  Rows keyed = withKey(step, step.input(), [&](StageBuilder &b) {
    std::vector<Field> key;
    for (const Setting &field : step["fields"].all("field"))
      if (bool ignoresCase = !sameName(field["case_insensitive"].text(), "N");
          std::optional<size_t> position = b.row.find(field["name"])) {
        b.row.fields[*position].meta.caseInsensitive = ignoresCase;
        key.push_back(b.row.fields[*position]);
      }
    return makeKey(b, key.empty() ? b.row.fields : key);
  });
  step.output(step.map(keyed, [&](StageBuilder &b) {
    dropFields(b, 1);
    Ref isNew = startsRun(b, b.input.fields.front().value);
    b.when(isNew, {}, [&] { rejectDuplicate(b, "UNR001"); });
    if (step["count_rows"].flag())
      emitWithCounts(b, isNew);
    else
      b.when(isNew, [&] { b.emitRow(); });
  }));
}
KTRC_STEP(Unique, lowerUnique);

/// Takes rows of a key, their number and whether they are known to be repeats. Gives them in the same order,
/// with only the last of these, which is now certain.
static Rows settleRepeats(Step &step, const Rows &rows) {
  Rows marked = withKey(step, sortByKey(step, rows), [&](StageBuilder &b) {
    std::span<const Field> fields = b.input.fields;
    Ref followsItsLike = b.call("boolean.not", {startsRun(b, fields[0].value)});
    dropFields(b, 2);
    b.row.fields.front().value = b.call("boolean.or", {fields[2].value, followsItsLike});
    return makeKey(b, {fields[1]});
  });
  return step.map(sortByKey(step, marked), [](StageBuilder &b) { dropFields(b, 1); });
}

/// Puts in front of each row whether an earlier one had its key.
static Rows markRepeats(Step &step, const Rows &keyed) {
  Rows twice = withKey(step, keyed, [](StageBuilder &b) { return b.row.fields.front().value; });
  FieldMeta flag = step.newField("", Type::Boolean);
  Rows marked =
      step.addOperator("rows.mark_repeats", Attr::dict({}), {{twice, 1}}, {{{flag, flag}, {0}}}).front();
  Rows uncertain;
  Rows certain = step.map(marked, [&](StageBuilder &b) {
    Field isRepeat = b.input.fields[0], isCertain = b.input.fields[1], key = b.input.fields[2];
    dropFields(b, 2);
    b.row.fields.front() = isRepeat;
    RowCount number(b);
    b.when(
        isCertain.value, [&] { b.emitRow(); },
        [&] {
          Row row = b.row;
          row.fields.insert(row.fields.begin(), {key, unnamed(b, number.next())});
          b.emitTo(uncertain, row);
        });
  });
  certain.streams.push_back(settleRepeats(step, uncertain).streams.front());
  return certain;
}

static void lowerUniqueRowsByHashSet(Step &step) {
  // Without its values, Kettle loses rows whose hashes collide.
  step["store_values"].ignore();
  Rows keyed = withKey(step, step.input(), [&](StageBuilder &b) {
    // Kettle hashes values as they are stored: untrimmed, and as text if they are lazy.
    std::vector<Field> stored;
    for (const Field &field : listedFieldsOrAll(b).fields)
      stored.push_back(unnamed(b, field.value));
    return makeIdentityKey(b, stored);
  });
  step.output(step.map(markRepeats(step, keyed), [&](StageBuilder &b) {
    dropFields(b, 1);
    auto drop = [&] {
      b.count(Counter::Rejected);
      rejectDuplicate(b, "UNRH001");
    };
    b.when(b.input.fields.front().value, drop, [&] { b.emitRow(); });
  }));
}
KTRC_STEP(UniqueRowsByHashSet, lowerUniqueRowsByHashSet);

} // namespace ktrc::frontend
