// Kettle's cube files: a gzip of Java's DataOutputStream, with the fields' descriptions and then the rows.
#pragma once

#include "runtime/base/attr.h"
#include "runtime/base/value.h"

namespace ktrc::cube {

/// By Kettle's numbers for them. Void stands for those that ktrc lacks.
constexpr Type storedTypes[] = {Type::Void,    Type::Number,    Type::String, Type::Date,   Type::Boolean,
                                Type::Integer, Type::BigNumber, Type::Void,   Type::Binary, Type::Timestamp};

/// A field's description is these members, in this order, after its `type` and, if it is lazy, its `source`.
/// The letter says how each is stored: as text, a four-byte integer or a flag.
constexpr std::pair<std::string_view, char> members[] = {
    {"name", 't'},    {"length", 'i'},      {"precision", 'i'},   {"origin", 't'},   {"comments", 't'},
    {"mask", 't'},    {"decimal", 't'},     {"grouping", 't'},    {"currency", 't'}, {"trim", 'i'},
    {"anyCase", 'f'}, {"collator", 't'},    {"collatorOff", 'f'}, {"strength", 'i'}, {"descending", 'f'},
    {"padded", 'f'},  {"lenientDate", 'f'}, {"locale", 't'},      {"zone", 't'},     {"lenientNumber", 'f'}};

/// The list of the file's fields. Throws if it is no cube file.
Attr readFields(const std::string &path);

} // namespace ktrc::cube
