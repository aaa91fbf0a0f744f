// The settings that the text file steps have in common.
#pragma once

#include "frontend/lowering/step.h"

namespace ktrc::frontend {

/// Reads a field's length, precision, symbols and trim type, and its mask unless that is empty.
void readFieldFormat(const Setting &field, FieldMeta &meta);
/// Gives "gzip", "zip" or nothing. Kettle 3 had the flag `zipped` instead.
std::string readCompression(const Setting &compression, const Setting &zipped);
/// The date mask of what is added to the name of an output file.
std::string readTimeMask(const Setting &file);

} // namespace ktrc::frontend
