#include "runtime/database/keyed/table_traits.h"

#include "runtime/database/keyed/many_rows.h"

namespace ktrc::db {

// Each gives nothing unless the table is plain, and else for each column its name and whether it is unique,
// loose and counting.

static constexpr const char *postgreSqlQuery = R"(
SELECT attname,
  EXISTS (SELECT 1 FROM pg_index WHERE indrelid = c.oid AND (indisunique OR indisexclusion)
          AND (attnum = ANY (indkey) OR indexprs IS NOT NULL OR indpred IS NOT NULL)),
  attgenerated <> '' OR attcollation IN (SELECT oid FROM pg_collation WHERE NOT collisdeterministic),
  false
FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0
WHERE c.oid = to_regclass(?) AND (relkind = 'p' OR relkind = 'r' AND NOT relhassubclass)
  AND NOT (relhasrules OR relrowsecurity)
  AND NOT EXISTS (SELECT 1 FROM pg_trigger WHERE NOT tgisinternal
                  AND (tgrelid = c.oid OR tgrelid IN (SELECT relid FROM pg_partition_tree(c.oid))))
  AND NOT EXISTS (SELECT 1 FROM pg_constraint WHERE c.oid = conrelid AND c.oid = confrelid))";

static constexpr const char *mySqlQuery = R"(
SELECT column_name,
  column_name IN (SELECT column_name FROM information_schema.statistics
                  WHERE table_schema = COALESCE(?, DATABASE()) AND table_name = ? AND non_unique = 0),
  extra LIKE '%GENERATED%' OR collation_name NOT REGEXP '_bin$|_(general|unicode|swedish)_|mb4_(0900|uca1400)_a',
  extra LIKE '%auto_increment%'
FROM information_schema.columns WHERE table_schema = COALESCE(?, DATABASE()) AND table_name = ?
  AND EXISTS (SELECT 1 FROM information_schema.tables
              WHERE table_schema = COALESCE(?, DATABASE()) AND table_name = ? AND engine = 'InnoDB')
  AND NOT EXISTS (SELECT 1 FROM information_schema.triggers
                  WHERE event_object_schema = COALESCE(?, DATABASE()) AND event_object_table = ?)
  AND NOT EXISTS (SELECT 1 FROM information_schema.key_column_usage
                  WHERE table_schema = COALESCE(?, DATABASE()) AND table_name = ?
                  AND referenced_table_name = table_name))";

TableTraits inspectTable(Connection &connection, const std::string &schema, const std::string &table) {
  const ConnectionSettings &database = connection.settings;
  if (batchingOf(database) == Batching::None)
    return {};
  const bool isMySql = database.dialect->family == Family::MySql;
  const std::string quoted = database.quoteTable(schema, table);
  const std::string &owner = schema.empty() ? database.preferredSchema : schema;
  std::vector<Value> parameters = {Value::ofText(quoted)};
  if (isMySql) {
    constexpr size_t mentions = 5;
    parameters.clear();
    for (size_t i = 0; i < mentions; ++i)
      parameters.insert(parameters.end(),
                        {owner.empty() ? Value() : Value::ofText(owner), Value::ofText(table)});
  }

  TableTraits traits;
  auto read = [&](Cursor &result) {
    Arena arena;
    for (Value row[4];
         result.next(arena, {{Type::String, Type::Boolean, Type::Boolean, Type::Boolean}}, row);) {
      traits.isPlain = true;
      if (row[1].integer)
        traits.unique.emplace(row[0].text());
      if (row[2].integer)
        traits.loose.emplace(row[0].text());
      if (row[3].integer)
        traits.counting.emplace(row[0].text());
    }
  };
  // An old server lacks some of these columns.
  bool isKnown = attempt(connection, [&] {
    connection.execute(isMySql ? mySqlQuery : postgreSqlQuery, read,
                       std::vector(parameters.size(), Type::String), parameters.data());
  });
  return isKnown ? traits : TableTraits();
}

} // namespace ktrc::db
