// The rows of Kettle's functions. Their built-ins are in kettle/, or are those of the Calculator.
#include "runtime/javascript/kettle_functions.h"

namespace ktrc::javascript {

using enum Gives;

/// The first argument is the value, and the others describe the mask.
static constexpr KettleFunction masked(KettleFunction row, std::string_view prepare,
                                       std::string_view prepared) {
  row.firstFixed = 1;
  row.prepare = prepare;
  row.prepared = prepared;
  return row;
}
static constexpr KettleFunction date2str(std::string_view parameters) {
  return masked({"date2str", parameters, String, "kettle.date2str"}, "kettle.date_mask",
                "kettle.format_date");
}
static constexpr KettleFunction str2date(std::string_view parameters) {
  return masked({"str2date", parameters, JavaDate, "kettle.str2date"}, "kettle.date_mask",
                "kettle.parse_date");
}
static constexpr KettleFunction num2str(std::string_view parameters) {
  return masked({"num2str", parameters, String, "kettle.num2str"}, "kettle.number_mask",
                "kettle.format_number");
}
static constexpr KettleFunction str2num(std::string_view parameters) {
  return masked({"str2num", parameters, Number, "kettle.str2num", NotANumber}, "kettle.number_mask",
                "kettle.parse_number");
}

static constexpr KettleFunction rows[] = {
    // Dates.
    date2str("d"),
    date2str("ds"),
    date2str("dss"),
    date2str("dsss"),
    str2date("s"),
    str2date("ss"),
    str2date("sss"),
    str2date("ssss"),
    {"dateAdd", "dsn", JavaDate, "kettle.date_add"},
    {"dateDiff", "dds", Number, "kettle.date_diff", NotANumber},
    {"getDayNumber", "dS", Number, "kettle.day_number", NotANumber},
    {"getFiscalDate", "ds", JavaDate, "kettle.fiscal_date"},
    {"getNextWorkingDay", "d", JavaDate, "kettle.next_working_day"},
    {"isWorkingDay", "d", Boolean, "kettle.is_working_day"},
    {"month", "d", Number, "kettle.month", NotANumber},
    {"quarter", "d", Number, "kettle.quarter", NotANumber},
    {"truncDate", "dN", JavaDate, "kettle.trunc_date"},
    {"week", "d", Number, "kettle.week", NotANumber},
    {"year", "d", Number, "kettle.year", NotANumber},

    // Numbers.
    num2str("n"),
    num2str("ns"),
    num2str("nss"),
    str2num("s"),
    str2num("ss"),
    str2num("sss"),
    {"abs", "n", Number, "number.abs", NotANumber},
    {"ceil", "n", Number, "number.ceil", NotANumber},
    {"floor", "n", Number, "number.floor", NotANumber},
    {"isNum", "n", Boolean, "kettle.is_num"},
    {"trunc", "n", Number, "number.floor"},

    // Text.
    {"escapeHtml", "S", String, "escape.html"},
    {"escapeSQL", "S", String, "escape.sql"},
    {"escapeXml", "S", String, "escape.xml"},
    {"fillString", "sn", String, "kettle.fill_string"},
    {"getDigitsOnly", "S", String, "string.keep_digits"},
    {"getOcuranceString", "oo", Number, "kettle.count_matches"},
    {"indexOf", "oo", Number, "kettle.index_of"},
    {"indexOf", "ooN", Number, "kettle.index_from"},
    {"initCap", "S", String, "string.init_cap"},
    {"isCodepage", "ss", Boolean, "kettle.is_codepage"},
    {"isEmpty", "o", Boolean, "kettle.is_empty"},
    {"isMailValid", "o", Boolean, "kettle.is_mail_valid"},
    {"isRegExp", "ssS*", Number, "kettle.is_reg_exp"},
    {"lower", "s", String, "string.lower"},
    {"lpad", "ssn", String, "kettle.lpad"},
    {"ltrim", "s", String, "kettle.ltrim"},
    {"LuhnCheck", "s", Boolean, "kettle.luhn_check", False, False},
    {"protectXMLCDATA", "S", String, "escape.cdata"},
    {"removeCRLF", "s", String, "kettle.remove_crlf"},
    {"removeDigits", "S", String, "string.remove_digits"},
    masked({"replace", "ssS", String, "kettle.replace"}, "kettle.replacement", "kettle.apply_replacement"),
    {"replace", "ssSSSS*", String, "kettle.replace"},
    {"rpad", "ssn", String, "kettle.rpad"},
    {"rtrim", "s", String, "kettle.rtrim"},
    {"str2RegExp", "ss", Strings, "kettle.groups"},
    {"substr", "sN", String, "kettle.substr"},
    {"substr", "sNN", String, "kettle.substr_of_length"},
    {"trim", "s", String, "string.trim"},
    {"unEscapeHtml", "S", String, "unescape.html"},
    {"unEscapeXml", "S", String, "unescape.xml"},
    {"upper", "s", String, "string.upper"},

    // The run.
    {"Alert", "S*", String, "kettle.alert"},
    {"getEnvironmentVar", "tS", String, "kettle.get_environment_variable"},
    {"getTransformationName", "t", String, "kettle.transformation_name"},
    {"getVariable", "tSS", String, "kettle.get_variable"},
    {"print", "S*", Undefined, "kettle.print"},
    {"println", "S*", Undefined, "kettle.print_line"},
    {"setEnvironmentVar", "SS", Undefined, "kettle.set_environment_variable"},
    {"setVariable", "tSSS", Undefined, "kettle.set_variable"},
    {"writeToLog", "ts", Undefined, "kettle.log_debug", Undefined},
    {"writeToLog", "tss", Undefined, "kettle.log_at", Undefined},

    // Files and programs.
    {"appendToFile", "oo", Undefined, "kettle.append_to_file"},
    {"copyFile", "ooB", Undefined, "kettle.copy_file"},
    {"createFolder", "o", Undefined, "kettle.create_folder"},
    {"deleteFile", "o", Undefined, "kettle.delete_file"},
    {"execProcess", "to", String, "kettle.exec_process"},
    {"fileExists", "o", Boolean, "kettle.is_file"},
    {"getFileExtension", "o", String, "kettle.file_extension"},
    {"getFileSize", "o", Number, "kettle.file_size"},
    {"getLastModifiedTime", "oo", String, "kettle.last_modified"},
    {"getParentFoldername", "o", String, "kettle.parent_folder"},
    {"getShortFilename", "o", String, "kettle.short_filename"},
    {"isFile", "o", Boolean, "kettle.is_file"},
    {"isFolder", "o", Boolean, "kettle.is_folder"},
    {"loadFileContent", "s", String, "kettle.load_file"},
    {"loadFileContent", "so", String, "kettle.load_encoded_file"},
    {"moveFile", "ooB", Undefined, "kettle.move_file"},
    {"touch", "o", Undefined, "kettle.touch"},

    // Refused.
    {"fireToDB", "S*", Undefined, "kettle.fire_to_db"},
    {"resolveIP", "S*", Undefined, "kettle.resolve_ip"},
    {"sendMail", "S*", Undefined, "kettle.send_mail"},
};

std::span<const KettleFunction> kettleFunctions() { return rows; }

} // namespace ktrc::javascript
