// What Kettle shows the script of a job entry.

var jobGlobal_parent_job = $host("Job"), jobGlobal__entry_ = $host("Entry"),
    jobGlobal_previous_result = $host("Result"), jobGlobal_rows = $host("rows"), jobGlobal_is_windows = false,
    jobGlobal_files_retrieved = 0;

function previous(name) { return $("run.previous_result", $step(), name); }
var jobGlobal_errors = previous("errors"), jobGlobal_exit_status = previous("status"),
    jobGlobal_lines_input = previous("input"), jobGlobal_lines_output = previous("output"),
    jobGlobal_lines_read = previous("read"), jobGlobal_lines_written = previous("written"),
    jobGlobal_lines_updated = previous("updated"), jobGlobal_lines_rejected = previous("rejected");

function Job_getJobname() { return $("js.job_name:java", $step()); }
function Job_getVariable(name, fallback) {
  return $("js.job_variable:java?", $step(), name) || javaString(fallback);
}
function Job_setVariable(name, value) { $("js.set_job_variable", $step(), name, value, value !== null); }

var Entry_getName = Step_getStepname, Entry_getVariable = Step_getVariable, Entry_logError = Step_logError,
    Entry_logMinimal = Step_logMinimal, Entry_logBasic = Step_logBasic, Entry_logDetailed = Step_logDetailed,
    Entry_environmentSubstitute = Step_environmentSubstitute;

function get_rows_length() { return previous("rows"); }
function Result_getResult() { return previous("succeeded") != 0; }
function Result_getNrErrors() { return previous("errors"); }
function Result_getExitStatus() { return previous("status"); }
