// What Kettle gives the script of a step besides its fields: `_step_`, the layouts of rows, and some
// functions.
(function(host, global) {
const {javaString, script} = host;
const {Math, Number, String} = global;
const {lang, math} = global.java;

const numberWriter = host.builtin("convert.number_writer"),
      dateConverter = host.builtin("convert.date_converter");
const numberReader = host.builtin("convert.number_reader");
const parsers = {
  Date: host.builtin("convert.parse_date"),
  Integer: host.builtin("convert.parse_integer"),
  Number: host.builtin("convert.parse_number")
};
const formatters = {
  BigNumber: host.builtin("convert.format_big"),
  Date: host.builtin("convert.format_date"),
  Integer: host.builtin("convert.format_integer"),
  Number: host.builtin("convert.format_number"),
  Timestamp: host.builtin("convert.format_timestamp"),
};

function describeField(field) {
  const {type} = field, isDate = type == "Date" || type == "Timestamp";
  let writer, reader;
  const textOf = (value) => {
    if (!formatters[type]) return type == "Boolean" ? (value == true ? "Y" : "N") : value;
    writer ??= isDate ? dateConverter(field.format) : numberWriter(field.format, field.length);
    return formatters[type](writer, value);
  };
  const numberOf = (value, wanted) => type == "String"
      ? parsers[wanted](reader ??= numberReader(field.format), value)
      : isDate ? value.getTime()
               : Number(value);
  const orNull = (convert) => (value) => value === null || value === undefined ? null : convert(value);
  const meta = {
    getName: () => javaString(field.name),
    getType: () => host.typeNames.indexOf(type),
    getTypeDesc: () => javaString(type),
    getLength: () => field.length,
    getPrecision: () => field.precision,
    getConversionMask: () => javaString(field.mask || null),
    getOrigin: () => javaString(field.origin),
    isNumeric: () => type == "Integer" || type == "Number" || type == "BigNumber",
    isNull: (value) => value === null || (type == "String" && value == ""),
    getString: orNull((value) => javaString(textOf(value))),
    getInteger:
        orNull((value) => type == "Integer" ? value : new lang.Long(Math.round(numberOf(value, "Integer")))),
    getNumber: orNull((value) => new lang.Double(numberOf(value, "Number"))),
    getBigNumber: orNull((value) => new math.BigDecimal(String(value))),
    getDate: orNull((value) => isDate ? value : parsers.Date(writer ??= dateConverter(field.format), value)),
    getBoolean: orNull(
        (value) => lang.Boolean.valueOf(
            type == "String" ? ["y", "yes", "true"].indexOf(String(value).toLowerCase()) >= 0 : value != 0)),
    toString: () => `${field.name} ${type}`,
  };
  for (const name of ["String", "Date", "Boolean", "Integer", "Number", "BigNumber", "Binary"])
    meta["is" + name] = () => type == name || (name == "Date" && isDate);
  return meta;
}

function describeLayout(layout) {
  const fields = [], names = layout.map((field) => field.name), positions = Object.create(null);
  const fieldAt = (index) => layout[index] ? fields[index] ??= describeField(layout[index]) : null;
  const indexOfValue = (name) => positions[name] ??
      (host.indexOfName(names, name) < 0 ? -1 : positions[name] = host.indexOfName(names, name));
  const meta = {
    size: () => layout.length,
    isEmpty: () => layout.length == 0,
    indexOfValue,
    getValueMeta: fieldAt,
    searchValueMeta: (name) => fieldAt(indexOfValue(name)),
    getFieldNames: () => names.map(javaString),
    isNull: (row, index) => fieldAt(index).isNull(row[index]),
  };
  // Each takes a position, or a name and what to give if there is no such field.
  for (const getter of ["getString", "getInteger", "getNumber", "getBigNumber", "getDate", "getBoolean"])
    meta[getter] = (row, which, ...fallback) => {
      const index = fallback.length > 0 ? indexOfValue(which) : Number(which);
      if (index < 0 && fallback.length > 0)
        return getter == "getString" ? javaString(fallback[0]) : fallback[0];
      return fieldAt(index)[getter](row[index]);
    };
  return meta;
}

const input = describeLayout(script.input), output = describeLayout(script.output);
const layouts = {
  getInputRowMeta: () => input,
  getOutputRowMeta: () => output
};
const {loadFileContent, putRow} = global;

const step = {
  ...host.variableSpace(null),
  ...host.logger,
  ...layouts,
  getStepname: () => javaString(host.stepName),
  getCopy: () => host.copy,
  getTrans: () => host.runAt(0),
  getTransMeta: () => host.runAt(0),
  getLogChannel: () => host.logger,
  getErrors: () => 0,
  putRow: (layout, row) => putRow(row),
  putError: (layout, ...details) => host.putError(...details),
};
for (const counter of ["Input", "Output", "Read", "Written", "Updated", "Rejected"])
  step["getLines" + counter] = () => host.count(counter.toLowerCase());

host.define(global, script.tabs);
host.define(global, {
  ...layouts,
  _step_: step,
  _TransformationName_: global.getTransformationName(),
  rowMeta: input,
  CONTINUE_TRANSFORMATION: 0,
  SKIP_TRANSFORMATION: 1,
  ABORT_TRANSFORMATION: -1,
  ERROR_TRANSFORMATION: -2,

  getProcessCount: (kind) => host.count({r: "read", w: "written", e: "rejected"}[String(kind).toLowerCase()]),

  // Takes a value, pairs of a candidate and its result, and perhaps a default.
  decode(value, ...cases) {
    if (value === null || cases[0] === null) return null;
    if (value === undefined || cases[0] === undefined) return undefined;
    for (let i = 0; i + 1 < cases.length; i += 2)
      if (cases[i] === value) return cases[i + 1];
    return cases.length % 2 ? cases[cases.length - 1] : value;
  },

  LoadScriptFile(...names) {
    for (const name of names) host.runScript(name, loadFileContent(String(name)));
  },
  LoadScriptFromTab(...names) {
    for (const name of names)
      host.runScript(
          name, script.tabs[name] ?? host.refuse(`LoadScriptFromTab: the step has no tab \`${name}\``));
  },
});
})($ktrc, this);
