// The conditions that entries put on numbers and dates.
#pragma once

#include "runtime/job/entry.h"

namespace ktrc {

/// The items between commas. As in Java's `split`, empty ones at the end are dropped.
std::vector<std::string_view> listItems(std::string_view list);

/// Reads decimal text, whatever the locale, as Java's Double.parseDouble does.
double parseNumber(std::string_view given);

/// Judges by the entry's `condition`, and its `value` or `minimum` and `maximum`, which `parse` reads.
bool meetsCondition(const EntryRun &run, double number, FunctionRef<double(std::string_view)> parse);

} // namespace ktrc
