// What Kettle gives the script of a job entry: `parent_job`, and the result of the entry before.
(function(host, global) {
const {javaString} = host;
const {Math, Number} = global;
const previous = host.describePrevious();

function describeRow(fields) {
  const names = fields.map(([name]) => name);
  const getter = (convert) => (which, fallback = null) => {
    const field = fields[typeof which == "number" ? which : host.indexOfName(names, which)];
    if (!field)
      throw host.makeJavaException(
          "org.pentaho.di.core.exception.KettleValueException", `Unknown column '${which}'`);
    return convert(field[1] ?? fallback, field[2] ?? fallback);
  };
  return {
    size: () => fields.length,
    getData: () => fields.map(([, value]) => value),
    getString: getter((value, text) => javaString(text)),
    getInteger: getter((value) => value === null ? null : Math.round(Number(value))),
    getNumber: getter((value) => value === null ? null : Number(value)),
    getBoolean: getter((value, text) => value == true || text == "Y"),
    getDate: getter((value) => value),
    getBigNumber: getter((value) => value),
  };
}

const listOf = (items) => ({
  size: () => items.length,
  isEmpty: () => items.length == 0,
  get: (index) => items[index],
  toArray: () => items
});
const rows = previous.rows.map(describeRow);
const files = listOf(previous.files.map((path) => ({getFile: () => javaString("file://" + path)})));
const result = {
  getResult: () => previous.succeeded,
  getNrErrors: () => previous.errors,
  getExitStatus: () => previous.exitStatus,
  getRows: () => listOf(rows),
  getResultFiles: () => files,
  getResultFilesList: () => files,
};
for (const counter of ["Input", "Output", "Read", "Written", "Updated", "Rejected"]) {
  const count = previous[counter.toLowerCase()];
  result["getNrLines" + counter] = () => count;
  host.define(global, {["lines_" + counter.toLowerCase()]: count});
}

host.define(global, {
  _entry_: {
    ...host.variableSpace(null),
    ...host.logger,
    getName: () => javaString(host.stepName),
    getParentJob: () => host.runAt(1),
    getLogChannel: () => host.logger
  },
  parent_job: host.runAt(1),
  previous_result: result,
  rows,
  errors: previous.errors,
  exit_status: previous.exitStatus,
  files_retrieved: 0,
  is_windows: false,
});
})($ktrc, this);
