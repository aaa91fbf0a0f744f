// The objects that stand for a transformation or job, which both steps and job entries can reach.
(function(host) {
const {javaString} = host;
const {String} = host.global;
const logAt = host.builtin("kettle.log_at");

// A level counts callers from the transformation; null is the step itself.
host.variableSpace = (level) => ({
  getVariable: (name, fallback = null) => javaString(host.variable(level, name) ?? fallback),
  setVariable: (name, value) => host.setVariable(level, name, value),
  environmentSubstitute: (text) => text === null ? null : javaString(host.expand(level, text)),
  getParentVariableSpace: () => host.runAt(level === null ? 0 : level + 1),
});

host.logger = {};
for (const [name, letter] of [
         ["Error", "e"], ["Minimal", "m"], ["Basic", "b"], ["Detailed", "l"], ["Debug", "d"],
         ["Rowlevel", "r"]])
  host.logger["log" + name] = (text) => logAt(host.step, letter, String(text));

const runs = [];
host.runAt = (level) => {
  const scope = runs[level] ? null : host.describeScope(level);
  if (!scope) return runs[level] ?? null;
  const getName = () => javaString(scope.name), itself = () => runs[level];
  return runs[level] = {
    ...host.variableSpace(level),
    getName,
    getJobname: getName,
    getJobMeta: itself,
    getTransMeta: itself,
    getParentJob: () => host.runAt(level + 1),
    getLogChannel: () => host.logger,
    getParameterValue: (name) => javaString(scope.parameters[name]),
    listParameters: () => Object.keys(scope.parameters).sort().map(javaString),
    setParameterValue(name, value) { scope.parameters[name] = value; },
    activateParameters() {
      for (const name in scope.parameters) host.setVariable(level, name, scope.parameters[name]);
    },
    toString: () => scope.name,
  };
};

// Kettle's numbers for the types of fields.
host.typeNames = [
  "None", "Number", "String", "Date", "Boolean", "Integer", "BigNumber", "Serializable", "Binary", "Timestamp"
];
host.indexOfName = (names, wanted) => {
  const key = String(wanted).toLowerCase();
  return names.map((name) => name.toLowerCase()).indexOf(key);
};
})($ktrc);
