// Microsoft Excel output: always xls, with a choice of fonts and colours.
#include "frontend/steps/sheets/sheet_writing.h"

namespace ktrc::frontend {

/// Kettle's names, and their positions in the standard palette.
static constexpr std::pair<std::string_view, int> colours[] = {{"none", 0},
                                                               {"black", 8},
                                                               {"white", 9},
                                                               {"red", 10},
                                                               {"bright_green", 11},
                                                               {"blue", 12},
                                                               {"yellow", 13},
                                                               {"pink", 14},
                                                               {"turquoise", 15},
                                                               {"dark_red", 16},
                                                               {"green", 17},
                                                               {"dark_blue", 18},
                                                               {"dark_yellow", 19},
                                                               {"violet", 20},
                                                               {"teal", 21},
                                                               {"grey_25pct", 22},
                                                               {"grey_50pct", 23},
                                                               {"periwinklepct", 24},
                                                               {"plum", 25},
                                                               {"ivory", 26},
                                                               {"light_turquoise", 27},
                                                               {"dark_purple", 28},
                                                               {"coral", 29},
                                                               {"ocean_blue", 30},
                                                               {"ice_blue", 31},
                                                               {"turqoise", 35},
                                                               {"sky_blue", 40},
                                                               {"light_green", 42},
                                                               {"very_light_yellow", 43},
                                                               {"pale_blue", 44},
                                                               {"rose", 45},
                                                               {"lavender", 46},
                                                               {"tan", 47},
                                                               {"light_blue", 48},
                                                               {"aqua", 49},
                                                               {"lime", 50},
                                                               {"gold", 51},
                                                               {"light_orange", 52},
                                                               {"orange", 53},
                                                               {"blue_grey", 54},
                                                               {"grey_40pct", 55},
                                                               {"dark_teal", 56},
                                                               {"sea_green", 57},
                                                               {"dark_green", 58},
                                                               {"olive_green", 59},
                                                               {"brown", 60},
                                                               {"grey_80pct", 63}};

static int readColour(const Setting &setting) {
  std::vector<std::string_view> names;
  for (auto [name, position] : colours)
    names.push_back(name);
  return colours[setting.choice(names)].second;
}

/// `part` is "header" or "row". The numbers are those of the file format.
static Attr readLook(const Setting &custom, const std::string &part) {
  static constexpr const char *fonts[] = {"Arial", "Courier New", "Tahoma", "Times New Roman"};
  static constexpr int underlines[] = {0, 1, 0x21, 2, 0x22}, alignments[] = {1, 3, 2, 4, 0, 5};
  static constexpr int rotations[] = {0, 135, 180, 45, 90, 255, 255};
  return Attr::dict(
      {{"font", fonts[custom[part + "_font_name"].choice({"arial", "courier", "tahoma", "times"})]},
       {"size", custom[part + "_font_size"].text()},
       {"bold", custom[part + "_font_bold"].flag()},
       {"italic", custom[part + "_font_italic"].flag()},
       {"underline", underlines[custom[part + "_font_underline"].choice(
                         {"no", "single", "single_accounting", "double", "double_accounting"})]},
       {"rotation",
        rotations[custom[part + "_font_orientation"].choice(
            {"horizontal", "minus_45", "minus_90", "plus_45", "plus_90", "stacked", "vertical"})]},
       {"alignment", alignments[custom[part + "_alignment"].choice(
                         {"left", "right", "center", "fill", "general", "justify"}, part == "row" ? 4 : 0)]},
       {"colour", readColour(custom[part + "_font_color"])},
       {"background", readColour(custom[part + "_background_color"])}});
}

/// The step takes Java's date masks, which differ from a sheet's in these letters and in their quotes.
static std::string sheetDateFormat(std::string_view mask) {
  std::string format;
  bool isQuoted = false;
  for (char letter : mask) {
    isQuoted ^= letter == '\'';
    format += letter == '\''  ? "\""
              : isQuoted      ? std::string(1, letter)
              : letter == 'S' ? "0"
              : letter == 'E' ? "d"
              : letter == 'a' ? "AM/PM"
                              : std::string(1, letter);
  }
  return format;
}

static SheetColumn makeColumn(StageBuilder &b, const Field &field, const Setting *declared) {
  Type type = field.meta.type;
  std::string format = declared ? (*declared)["format"].text() : "";
  if (type == Type::Date)
    format = format.empty() ? "m/d/yy h:mm" : sheetDateFormat(format);
  else if (type == Type::Integer || type == Type::Number || type == Type::BigNumber)
    format = format.empty() ? "###,###.00" : format;
  else
    format.clear();
  return {
      Attr::dict({{"title", declared ? (*declared)["name"].text() : field.meta.name}, {"format", format}}),
      cellOf(b, field, false)};
}

static void lowerExcelOutput(Step &step) {
  Setting file = step["file"], custom = step["custom"];
  // Text is written as Unicode, and rows always follow those that are there.
  step["encoding"].ignore();
  file.ignore({"usetempfiles", "tempdirectory"});
  step["template"]["append"].ignore();
  std::string height = custom["header_row_height"].text();
  writeSheet(step,
             Attr::dict({{"alwaysXls", true},
                         {"sheet", file["sheetname"].textOr("Sheet1")},
                         {"opensAtStart", !file["do_not_open_newfile_init"].flag()},
                         {"reusesFile", step["append"].flag()},
                         {"copiesFirstSheet", true},
                         {"startsAtEnd", true},
                         {"header", step["header"].flag()},
                         {"nullAsText", !file["nullisblank"].flag()},
                         {"createsFolder", file["create_parent_folder"].flag()},
                         {"titleHeight", height == "255" ? "" : height},
                         {"titleLook", readLook(custom, "header")},
                         {"rowLook", readLook(custom, "row")}}),
             makeColumn);
}
KTRC_STEP(ExcelOutput, lowerExcelOutput);

} // namespace ktrc::frontend
