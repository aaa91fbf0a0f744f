// Keeps a slowly changing dimension, and gives each row the key of its version.
//
// The first operands are the natural key, which has `keyParts` of them. The `key` conditions also pick the
// version that holds at the `date` operand. Each of the `fields` has a `role`, which says what a change in it
// does or what is written there. `start` says when a version starts, unless the operands `newFrom` and
// `oldTo` give its start and the end of the one before.
#include "runtime/database/keyed/key_maker.h"
#include "runtime/database/keyed/row_cache.h"
#include "runtime/time/time_zone.h"

#include <algorithm>

namespace ktrc::db {
namespace {

class Dimension final : public KeyMaker {
public:
  using KeyMaker::KeyMaker;

private:
  /// What follows the operands in the rows of changes.
  enum Extra : uint8_t { Key, Version, From, To, Now, IsLast, extraCount };
  /// The plan's changes.
  enum Action : uint8_t { Add, Close, Overwrite, PunchThrough };
  /// What a search gives. The compared fields follow.
  enum Found : uint8_t { FoundKey, FoundVersion, FoundFrom, FoundTo, firstField };

  struct Compared {
    size_t operand;
    bool addsVersion, punchesThrough;
  };

  static Value startOfYear(int64_t year, int64_t millisBefore) {
    return Value::ofInteger(TimeZone::byDefault().fromWall(
        daysOf({static_cast<int32_t>(year), 1, 1}) * millisPerDay - millisBefore));
  }

  TablePlan plan() override {
    using Kind = ChangePlan::Kind;
    TablePlan made = startPlan();
    auto extra = [&](Extra which) { return operandCount + which; };
    made.operandTypes.insert(made.operandTypes.end(), {Type::Integer, Type::Integer, Type::Date, Type::Date,
                                                       Type::Date, Type::Boolean});
    made.read = {column("keyColumn"), column("versionColumn"), column("fromColumn"), column("toColumn")};
    std::vector<Condition> member(made.key.begin(), made.key.begin() + settings["keyParts"].integer());

    std::vector<Slot> added = {{made.read[FoundVersion], extra(Version)},
                               {made.read[FoundFrom], extra(From)},
                               {made.read[FoundTo], extra(To)}};
    for (const Condition &part : member)
      added.push_back({part.column, part.operand});
    ChangePlan close{Kind::Update, {{made.read[FoundTo], extra(To)}}, member, false};
    close.conditions.push_back({made.read[FoundVersion], Comparison::Equal, extra(Version)});
    ChangePlan overwrite{Kind::Update, {}, {{made.read[FoundKey], Comparison::Equal, extra(Key)}}};
    ChangePlan punch{Kind::Update, {}, member};

    std::vector<Slot> fields = readSlots(settings["fields"], connection->settings);
    for (size_t i = 0; i < fields.size(); ++i) {
      const std::string &role = settings["fields"].items()[i]["role"].text(), &name = fields[i].column;
      if (role == "version" || role == "overwrite" || role == "punch") {
        compared.push_back({fields[i].operand, role == "version", role == "punch"});
        made.read.push_back(name);
        added.push_back(fields[i]);
        overwrite.values.push_back(fields[i]);
      }
      if (role == "punch")
        punch.values.push_back(fields[i]);
      if (role == "writtenAt" || role == "insertedAt")
        added.push_back({name, extra(Now)});
      if (role == "writtenAt" || role == "updatedAt") {
        close.values.push_back({name, extra(Now)});
        overwrite.values.push_back({name, date});
        punch.values.push_back({name, extra(Now)});
      }
      if (role == "isLast") {
        added.push_back({name, extra(IsLast)});
        close.values.push_back({name, extra(IsLast)});
      }
    }
    made.changes = {insertWithKey(added, extra(Key)), close, overwrite, punch};
    if (settings["cache"].isSet())
      cache.emplace(operandTypes(member.size()), settings["cache"].integer());
    return made;
  }

  /// Adds the row for unknown members.
  void prepare() override {
    const Dialect &dialect = connection->dialect();
    const int64_t unknown = unknownKey(settings, dialect),
                  key = dialect.family == Family::MySql ? unknown : 0;
    std::string keyColumn = column("keyColumn"), version = column("versionColumn");
    if (connection->queryInteger(fmt::format("SELECT count(*) FROM {} WHERE {} IN ({}, {})", table->name,
                                             keyColumn, key, unknown)) != 0)
      return;
    // SQL Server refuses a value for an identity column.
    connection->execute(
        dialect.family == Family::SqlServer && serverMakesKeys(settings, dialect)
            ? fmt::format("INSERT INTO {} ({}) VALUES (1)", table->name, version)
            : fmt::format("INSERT INTO {} ({}, {}) VALUES ({}, 1)", table->name, keyColumn, version, key));
  }

  void startWindow() override {
    if (cache)
      cache->trim();
  }

  /// The version that was last found for the member, if it holds at the row's date.
  const Value *recall(const Value *operands) override {
    const Value **entry = cache ? cache->find(operands) : nullptr, *version = entry ? *entry : nullptr;
    auto isTime = [&](Found at) {
      return !version[at].isNull() &&
             (table->readTypes[at] == Type::Date || table->readTypes[at] == Type::Timestamp);
    };
    int64_t time = operands[date].integer;
    return version && isTime(FoundFrom) && isTime(FoundTo) && version[FoundFrom].integer <= time &&
                   time < version[FoundTo].integer
               ? version
               : nullptr;
  }

  void decide(const Run &run, size_t row, const Value *found, bool wasSearched) override {
    const Value *operands = run.rows[row];
    const bool isNews = wasSearched && !recall(operands);
    run.work.count(Counter::Input, isNews);
    if (!found)
      return addVersion(run, row, {}, true);

    bool differs = false, addsVersion = false, punches = false;
    for (size_t i = 0; i < compared.size(); ++i)
      if (size_t operand = compared[i].operand, at = firstField + i;
          !isSameValue(run.work.context.arena, operands[operand], node.inputs[0].types[operand], found[at],
                       table->readTypes[at])) {
        differs = true;
        addsVersion |= compared[i].addsVersion;
        punches |= compared[i].punchesThrough;
      }
    *run.results(row) = keyOf(run, found);
    if (cache && (differs || isNews))
      (*cache)[operands] = differs ? nullptr : copyRow(cache->arena, found, table->readTypes);
    if (!differs)
      return;
    Value *changed = extend(run, row, extraCount);
    changed[operandCount + Key] = *run.results(row);
    changed[operandCount + Now] = Value::ofInteger(currentMillis());
    if (addsVersion)
      addVersion(run, row, integerAt(run, found, FoundVersion), false);
    else
      queue(run, row, Overwrite, changed);
    if (punches)
      queue(run, row, PunchThrough, changed);
  }

  void addVersion(const Run &run, size_t row, Value previous, bool isFirst) {
    const Value *operands = run.rows[row];
    Value now = Value::ofInteger(currentMillis());
    Value *added = extend(run, row, extraCount), *extras = added + operandCount;
    extras[Version] = Value::ofInteger(isFirst ? 1 : previous.integer + 1);
    extras[From] = start == "null"              ? Value()
                   : newFrom >= 0               ? operands[newFrom]
                   : isFirst && start == "none" ? earliest
                                                : operands[date];
    extras[To] = latest;
    extras[Now] = now;
    extras[IsLast] = Value::ofInteger(1);
    queue(run, row, Add, added);
    if (isFirst)
      return;
    extras[Version] = previous;
    extras[To] = start == "sysdate" ? now : oldTo >= 0 ? operands[oldTo] : extras[From];
    extras[IsLast] = Value::ofInteger(0);
    queue(run, row, Close, added);
  }

  const size_t operandCount = settings["operands"].integer();
  const size_t date = settings["date"].integer();
  const int64_t newFrom = settings["newFrom"].integer(-1), oldTo = settings["oldTo"].integer(-1);
  const std::string_view start = settings["start"].text();
  const Value earliest = startOfYear(settings["minYear"].integer(), 0);
  const Value latest = startOfYear(settings["maxYear"].integer() + 1, 1);
  std::vector<Compared> compared;
  std::optional<RowCache<const Value *>> cache;
};

} // namespace

KTRC_OPERATOR(db_dimension, Dimension);

} // namespace ktrc::db
