// The settings of Text file input that say which lines hold rows, and how to cut them into fields.
#pragma once

#include "frontend/steps/text/record_fields.h"

namespace ktrc::frontend {

/// Gives them as the operator `text.read` takes them, and sets the record's enclosure.
Attr readTextFileLayout(Step &step, RecordFields &record);

} // namespace ktrc::frontend
