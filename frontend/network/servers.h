// Reads the settings that a network step shares with other steps, or with its job entry.
#pragma once

#include "frontend/source/setting.h"
#include "runtime/base/attr.h"

namespace ktrc::frontend {

class Project;

/// Pairs of a setting's key and the tag that gives its text.
using TagNames = std::initializer_list<std::pair<std::string_view, std::string_view>>;
void copyTexts(const Setting &element, TagNames names, Attr &settings);

void linkCurl(Project &project);

/// The time-outs of the step and the entry that check a web service.
Attr readAvailabilityCheck(Project &project, const Setting &element);

/// The server and the login.
Attr readSftpServer(Project &project, const Setting &element);
/// The same, with what happens before and after a file is put.
Attr readSftpPut(Project &project, const Setting &element);

/// All that is not an address, a login or a text.
Attr readMailOptions(Project &project, const Setting &element);
/// Those others, which are texts in the entry and fields in the step.
extern const TagNames mailTexts;
/// Reports the check that asks the recipient's server.
void refuseSmtpCheck(const Setting &element);

} // namespace ktrc::frontend
