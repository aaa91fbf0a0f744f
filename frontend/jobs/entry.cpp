#include "frontend/jobs/entry.h"

#include "frontend/lowering/values.h"

namespace ktrc::frontend {

KTRC_DEFINE_TABLE(allJobEntryKinds, ktrc_job_entries, JobEntryKind)

Entry &Entry::call(std::string_view kind) {
  lowered.kind = kind;
  return *this;
}

Entry &Entry::set(std::string_view key, Attr value) {
  lowered.settings.set(key, std::move(value));
  return *this;
}

Entry &Entry::text(std::string_view key, std::string_view tag) {
  std::string text = element[tag].text();
  return text.empty() ? *this : set(key, std::move(text));
}

Entry &Entry::flag(std::string_view key, std::string_view tag, bool ifEmpty) {
  return element[tag].flag(ifEmpty) ? set(key, true) : *this;
}

Entry &Entry::choice(std::string_view key, std::string_view tag,
                     std::initializer_list<std::string_view> options) {
  return set(key, options.begin()[element[tag].choice(options)]);
}

Entry &Entry::fields(std::string_view key,
                     std::initializer_list<std::pair<std::string_view, std::string_view>> columns) {
  Attr lines = Attr::list();
  for (const Setting &field : element["fields"].all("field")) {
    Attr line = Attr::dict({});
    for (auto [column, tag] : columns)
      line.set(column, field[tag].text());
    lines.add(std::move(line));
  }
  return set(key, std::move(lines));
}

Entry &Entry::fileLines() {
  return fields("lines", {{"name", "name"}, {"wildcard", "filemask"}})
      .flag("fromRows", "arg_from_previous")
      .flag("subfolders", "include_subfolders");
}

Entry &Entry::transferLines() {
  Attr lines = Attr::list();
  for (const Setting &field : element["fields"].all("field")) {
    // Spoon marks some names with their line, and keeps a label for the kind of location.
    auto unmarked = [&](std::string_view tag, std::string mark) {
      std::string name = field[tag].text();
      mark += std::to_string(lines.items().size()) + "-";
      return name.starts_with(mark) ? name.substr(mark.size()) : name;
    };
    field.ignore({"source_configuration_name", "destination_configuration_name"});
    lines.add(Attr::dict({{"source", unmarked("source_filefolder", "EMPTY_SOURCE_URL-")},
                          {"destination", unmarked("destination_filefolder", "EMPTY_DEST_URL-")},
                          {"wildcard", field["wildcard"].text()}}));
  }
  return set("lines", lines)
      .flag("fromRows", "arg_from_previous")
      .flag("subfolders", "include_subfolders")
      .flag("toFile", "destination_is_a_file")
      .flag("createFolder", "create_destination_folder")
      .flag("addToResult", "add_result_filesname");
}

Entry &Entry::comparison() {
  return choice("condition", "successnumbercondition",
                {"equal", "different", "smaller", "smallequal", "greater", "greaterequal", "between",
                 "inlist", "notinlist"})
      .text("value", "comparevalue")
      .text("minimum", "minvalue")
      .text("maximum", "maxvalue");
}

Entry &Entry::successCondition(std::string_view limitTag, std::string_view errorsLess) {
  constexpr std::string_view conditions[] = {"no_errors", "errors_less", "at_least"};
  size_t chosen =
      element["success_condition"].choice({"success_if_no_errors", errorsLess, "success_when_at_least"});
  return set("successCondition", conditions[chosen]).text("limit", limitTag);
}

Entry &Entry::stamp(std::string_view key, const StampTags &tags) {
  std::string mask = std::string(element[tags.date].flag() ? "_yyyyMMdd" : "") +
                     (element[tags.time].flag() ? "_HHmmssSSS" : "");
  if (std::string format = element[tags.format].text(); element[tags.useFormat].flag() && !format.empty())
    checkMask(element[tags.format], mask = format, Type::Date);
  bool beforeExtension = tags.beforeExtension.empty() || element[tags.beforeExtension].flag();
  return set(key, Attr::dict({{"mask", mask}, {"beforeExtension", beforeExtension}}));
}

Entry &Entry::archiveOptions(std::string_view afterwardsTag, std::string_view createTag) {
  int64_t action = element[afterwardsTag].integer(0);
  return set("afterwards", action == 1   ? "delete"
                           : action == 2 ? "move"
                                         : "keep")
      .text("doneFolder", "movetodirectory")
      .flag("createDoneFolder", createTag)
      .flag("fromRows", "isfromprevious")
      .flag("addToResult", "addfiletoresult")
      .stamp("stamp", {.date = "adddate", .time = "addtime", .beforeExtension = {}});
}

Entry &Entry::sortingOptions(std::string_view errorsLess, std::string_view onlyGood,
                             std::string_view onlyBad) {
  size_t added = element["resultfilenames"].choice({"nothing", onlyGood, onlyBad, "all_filenames"});
  return set("addGood", added == 1 || added == 3)
      .set("addBad", added >= 2)
      .flag("fromRows", "arg_from_previous")
      .flag("subfolders", "include_subfolders")
      .successCondition("nr_errors_less_than", errorsLess);
}

Entry &Entry::invocation() {
  Attr arguments = Attr::list();
  // As in Kettle, an empty argument ends the list.
  for (std::string text;
       !(text = element["argument" + std::to_string(arguments.items().size())].text()).empty();)
    arguments.add(text);
  for (const Setting &child : element.children())
    if (child.tag().starts_with("argument"))
      child.ignore();
  set("arguments", arguments).flag("argumentsFromRows", "arg_from_previous").flag("perRow", "exec_per_row");

  Attr log = Attr::dict({{"file", element["logfile"].text()},
                         {"extension", element["logext"].text()},
                         {"date", element["add_date"].flag()},
                         {"time", element["add_time"].flag()},
                         {"level", element["loglevel"].text()},
                         {"append", element["set_append_logfile"].flag()},
                         {"createFolder", element["create_parent_folder"].flag()}});
  return element["set_logfile"].flag() ? set("log", log) : *this;
}

} // namespace ktrc::frontend
