#include "frontend/steps/calls/injection_keys.h"

#include "runtime/base/ascii.h"
#include "runtime/base/function_ref.h"
#include "runtime/base/split.h"

namespace ktrc::frontend {
namespace {

struct Group {
  std::string_view stepKind;
  std::string_view list;
  /// Words of the form KEY=tag. `?` in place of `=` marks a flag, and `#` a whole number.
  std::string_view keys;
  bool replacesList = false;
};

constexpr Group groups[] = {
    {"CsvInput", "",
     "FILENAME=filename FILENAME_FIELD=filename_field INCLUDE_FILENAME?include_filename "
     "ROW_NUM_FIELD=rownum_field HEADER_PRESENT?header DELIMITER=separator ENCLOSURE=enclosure "
     "BUFFERSIZE=buffer_size LAZY_CONVERSION?lazy_conversion PARALLEL?parallel FORMAT=format "
     "NEWLINE_POSSIBLE?newline_possible ADD_FILENAME_RESULT?add_filename_result ENCODING=encoding"},
    {"CsvInput", "fields/field",
     "FIELD_NAME=name FIELD_TYPE=type FIELD_FORMAT=format FIELD_LENGTH#length FIELD_PRECISION#precision "
     "FIELD_CURRENCY=currency FIELD_DECIMAL=decimal FIELD_GROUP=group FIELD_TRIM_TYPE=trim_type",
     true},
    {"FixedInput", "",
     "FILENAME=filename LINE_WIDTH=line_width BUFFER_SIZE=buffer_size HEADER_PRESENT?header "
     "LINE_FEED_PRESENT?line_feed ENCODING=encoding"},
    {"FixedInput", "fields/field",
     "NAME=name TYPE=type WIDTH#width FORMAT=format LENGTH#length PRECISION#precision CURRENCY=currency "
     "DECIMAL=decimal GROUP=group TRIM_TYPE=trim_type",
     true},
    {"TextFileInput", "",
     "FILE_TYPE=file/type COMPRESSION_TYPE=file/compression SEPARATOR=separator ENCLOSURE=enclosure "
     "BREAK_IN_ENCLOSURE?enclosure_breaks ESCAPE_CHAR=escapechar HEADER_PRESENT?header "
     "NR_HEADER_LINES#nr_headerlines HAS_FOOTER?footer NR_FOOTER_LINES#nr_footerlines "
     "HAS_WRAPPED_LINES?line_wrapped NR_WRAPS#nr_wraps HAS_PAGED_LAYOUT?layout_paged "
     "NR_LINES_PER_PAGE#nr_lines_per_page NR_DOC_HEADER_LINES#nr_lines_doc_header NO_EMPTY_LINES?noempty "
     "INCLUDE_FILENAME?include FILENAME_FIELD=include_field INCLUDE_ROW_NUMBER?rownum "
     "ROW_NUMBER_FIELD=rownum_field ROW_NUMBER_BY_FILE?rownumByFile FILE_FORMAT=format ENCODING=encoding "
     "ROW_LIMIT#limit DATE_FORMAT_LENIENT?date_format_lenient DATE_FORMAT_LOCALE=date_format_locale "
     "LENGTH=length ACCEPT_FILE_NAMES?accept_filenames ACCEPT_FILE_STEP=accept_stepname "
     "PASS_THROUGH_FIELDS?passing_through_fields ACCEPT_FILE_FIELD=accept_field "
     "ADD_FILES_TO_RESULT?add_to_result_filenames IGNORE_ERRORS?error_ignored "
     "ERROR_LINES_SKIPPED?error_line_skipped ERROR_COUNT_FIELD=error_count_field "
     "ERROR_FIELDS_FIELD=error_fields_field ERROR_TEXT_FIELD=error_text_field SKIP_BAD_FILES?skip_bad_files "
     "FILE_ERROR_FIELD=file_error_field FILE_ERROR_MESSAGE_FIELD=file_error_message_field "
     "WARNING_FILES_TARGET_DIR=bad_line_files_destination_directory "
     "WARNING_FILES_EXTENTION=bad_line_files_extension "
     "ERROR_FILES_TARGET_DIR=error_line_files_destination_directory "
     "ERROR_FILES_EXTENTION=error_line_files_extension "
     "LINE_NR_FILES_TARGET_DIR=line_number_files_destination_directory "
     "LINE_NR_FILES_EXTENTION=line_number_files_extension FILE_SHORT_FILE_FIELDNAME=shortFileFieldName "
     "FILE_EXTENSION_FIELDNAME=extensionFieldName FILE_PATH_FIELDNAME=pathFieldName "
     "FILE_SIZE_FIELDNAME=sizeFieldName FILE_HIDDEN_FIELDNAME=hiddenFieldName "
     "FILE_LAST_MODIFICATION_FIELDNAME=lastModificationTimeFieldName FILE_URI_FIELDNAME=uriNameFieldName "
     "FILE_ROOT_URI_FIELDNAME=rootUriNameFieldName"},
    {"TextFileInput", "file/name", "FILENAME="},
    {"TextFileInput", "file/filemask", "FILEMASK="},
    {"TextFileInput", "file/exclude_filemask", "EXCLUDE_FILEMASK="},
    {"TextFileInput", "file/file_required", "FILE_REQUIRED?"},
    {"TextFileInput", "file/include_subfolders", "INCLUDE_SUBFOLDERS?"},
    {"TextFileInput", "fields/field",
     "FIELD_NAME=name FIELD_TYPE=type FIELD_FORMAT=format FIELD_POSITION#position FIELD_LENGTH#length "
     "FIELD_PRECISION#precision FIELD_CURRENCY=currency FIELD_DECIMAL=decimal FIELD_GROUP=group "
     "FIELD_REPEAT?repeat FIELD_NULL_STRING=nullif FIELD_IF_NULL=ifnull FIELD_TRIM_TYPE=trim_type"},
    {"TextFileInput", "filters/filter",
     "FILTER_STRING=filter_string FILTER_POSITION#filter_position FILTER_LAST_LINE?filter_is_last_line "
     "FILTER_POSITIVE?filter_is_positive"},
    {"TextFileOutput", "",
     "FILENAME=file/name EXTENSION=file/extention APPEND?file/append INC_STEPNR_IN_FILENAME?file/split "
     "INC_PARTNR_IN_FILENAME?file/haspartno INC_DATE_IN_FILENAME?file/add_date "
     "INC_TIME_IN_FILENAME?file/add_time SPECIFY_DATE_FORMAT?file/SpecifyFormat "
     "DATE_FORMAT=file/date_time_format RIGHT_PAD_FIELDS?file/pad FAST_DATA_DUMP?file/fast_dump "
     "SPLIT_EVERY=file/splitevery ADD_TO_RESULT?file/add_to_result_filenames RUN_AS_COMMAND?file/is_command "
     "PASS_TO_SERVLET?file/servlet_output DO_NOT_CREATE_FILE_AT_STARTUP?file/do_not_open_new_file_init "
     "CREATE_PARENT_FOLDER?create_parent_folder SEPARATOR=separator ENCLOSURE=enclosure "
     "FORCE_ENCLOSURE?enclosure_forced DISABLE_ENCLOSURE_FIX?enclosure_fix_disabled HEADER?header "
     "FOOTER?footer FORMAT=format COMPRESSION=compression ENCODING=encoding ADD_ENDING_LINE=endedLine "
     "FILENAME_IN_FIELD?fileNameInField FILENAME_FIELD=fileNameField"},
    {"TextFileOutput", "fields/field",
     "OUTPUT_FIELDNAME=name OUTPUT_TYPE=type OUTPUT_FORMAT=format OUTPUT_LENGTH#length "
     "OUTPUT_PRECISION#precision OUTPUT_CURRENCY=currency OUTPUT_DECIMAL=decimal OUTPUT_GROUP=group "
     "OUTPUT_NULL=nullif OUTPUT_TRIM=trim_type"},
    {"ConcatFields", "",
     "TARGET_FIELDNAME=ConcatFields/targetFieldName TARGET_LENGTH#ConcatFields/targetFieldLength "
     "REMOVE_FIELDS?ConcatFields/removeSelectedFields SEPARATOR=separator ENCLOSURE=enclosure "
     "FORCE_ENCLOSURE?enclosure_forced DISABLE_ENCLOSURE_FIX?enclosure_fix_disabled HEADER?header "
     "FOOTER?footer ENCODING=encoding RIGHT_PAD_FIELDS?file/pad FAST_DATA_DUMP?file/fast_dump "
     "SPLIT_EVERY#file/splitevery ADD_ENDING_LINE=endedLine"},
    {"ConcatFields", "fields/field",
     "CONCAT_FIELDNAME=name CONCAT_TYPE=type CONCAT_FORMAT=format CONCAT_LENGTH#length "
     "CONCAT_PRECISION#precision CONCAT_CURRENCY=currency CONCAT_DECIMAL=decimal CONCAT_GROUP=group "
     "CONCAT_TRIM=trim_type CONCAT_NULL=nullif",
     true},
    {"ExcelInput", "", "SPREADSHEET_TYPE=spreadsheet_type"},
    {"ExcelInput", "file/name", "FILENAME="},
    {"ExcelInput", "file/filemask", "FILEMASK="},
    {"ExcelInput", "file/exclude_filemask", "EXCLUDE_FILEMASK="},
    {"ExcelInput", "file/file_required", "FILE_REQUIRED?"},
    {"ExcelInput", "file/include_subfolders", "INCLUDE_SUBFOLDERS?"},
    {"ExcelInput", "sheets/sheet", "SHEET_NAME=name SHEET_START_ROW#startrow SHEET_START_COL#startcol"},
    {"ExcelInput", "fields/field",
     "NAME=name TYPE=type LENGTH#length PRECISION#precision TRIM_TYPE=trim_type FORMAT=format "
     "CURRENCY=currency DECIMAL=decimal GROUP=group REPEAT?repeat"},
    {"SelectValues", "", "SELECT_UNSPECIFIED?fields/select_unspecified"},
    {"SelectValues", "fields/field",
     "FIELD_NAME=name FIELD_RENAME=rename FIELD_LENGTH#length FIELD_PRECISION#precision"},
    {"SelectValues", "fields/remove", "REMOVE_NAME=name"},
    {"SelectValues", "fields/meta",
     "META_NAME=name META_RENAME=rename META_TYPE=type META_LENGTH#length META_PRECISION#precision "
     "META_CONVERSION_MASK=conversion_mask META_DATE_FORMAT_LENIENT?date_format_lenient "
     "META_DATE_FORMAT_LOCALE=date_format_locale META_DATE_FORMAT_TIMEZONE=date_format_timezone "
     "META_LENIENT_STRING_TO_NUMBER?lenient_string_to_number META_DECIMAL=decimal_symbol "
     "META_GROUPING=grouping_symbol META_CURRENCY=currency_symbol META_ENCODING=encoding "
     "META_STORAGE_TYPE=storage_type"},
    {"ValueMapper", "",
     "FIELDNAME=field_to_use TARGET_FIELDNAME=target_field NON_MATCH_DEFAULT=non_match_default"},
    {"ValueMapper", "fields/field", "SOURCE=source_value TARGET=target_value"},
    {"IfNull", "",
     "SELECT_FIELDS?selectFields SELECT_VALUES_TYPE?selectValuesType REPLACE_ALL_BY_VALUE=replaceAllByValue "
     "REPLACE_ALL_MASK=replaceAllMask SET_EMPTY_STRING_ALL?setEmptyStringAll"},
    {"IfNull", "fields/field",
     "FIELD_NAME=name REPLACE_VALUE=value REPLACE_MASK=mask SET_EMPTY_STRING?set_empty_string"},
    {"IfNull", "valuetypes/valuetype",
     "TYPE_NAME=name TYPE_REPLACE_VALUE=value TYPE_REPLACE_MASK=mask "
     "SET_TYPE_EMPTY_STRING?set_type_empty_string"},
    {"NullIf", "fields/field", "FIELDNAME=name FIELDVALUE=value"},
    {"ReplaceString", "fields/field",
     "FIELD_IN_STREAM=in_stream_name FIELD_OUT_STREAM=out_stream_name USE_REGEX?use_regex "
     "REPLACE_STRING=replace_string REPLACE_BY=replace_by_string EMPTY_STRING?set_empty_string "
     "REPLACE_WITH_FIELD=replace_field_by_string REPLACE_WHOLE_WORD?whole_word CASE_SENSITIVE?case_sensitive "
     "IS_UNICODE?is_unicode"},
    {"Normaliser", "fields/field", "NAME=name VALUE=value NORMALISED=norm"},
    {"FieldSplitter", "", "FIELD_TO_SPLIT=splitfield DELIMITER=delimiter ENCLOSURE=enclosure"},
    {"FieldSplitter", "fields/field",
     "NAME=name ID=id REMOVE_ID?idrem DATA_TYPE=type FORMAT=format GROUPING=group DECIMAL=decimal "
     "CURRENCY=currency LENGTH#length PRECISION#precision NULL_IF=nullif DEFAULT=ifnull TRIM_TYPE=trimtype"},
    {"GetVariable", "fields/field",
     "FIELDNAME=name VARIABLE=variable FIELDTYPE=type FIELDFORMAT=format FIELDLENGTH#length "
     "FIELDPRECISION#precision CURRENCY=currency DECIMAL=decimal GROUP=group TRIMTYPE=trim_type"},
    {"SystemInfo", "fields/field", "FIELD_NAME=name FIELD_TYPE=type"},
    {"FilterRows", "", "SEND_TRUE_STEP=send_true_to SEND_FALSE_STEP=send_false_to CONDITION=compare"},
    {"SwitchCase", "",
     "FIELD_NAME=fieldname VALUE_TYPE=case_value_type VALUE_FORMAT=case_value_format "
     "VALUE_DECIMAL=case_value_decimal VALUE_GROUP=case_value_group CONTAINS?use_contains "
     "DEFAULT_TARGET_STEP_NAME=default_target_step"},
    {"SwitchCase", "cases/case",
     "SWITCH_CASE_TARGET.CASE_VALUE=value SWITCH_CASE_TARGET.CASE_TARGET_STEP_NAME=target_step"},
    {"CheckSum", "",
     "TYPE=checksumtype RESULT_FIELD=resultfieldName RESULT_TYPE=resultType "
     "COMPATIBILITY_MODE?compatibilityMode "
     "OLD_CHECKSUM_BEHAVIOR?oldChecksumBehaviour FIELD_SEPARATOR_STRING=fieldSeparatorString"},
    {"CheckSum", "fields/field", "FIELD_NAME=name"},
    {"SortRows", "",
     "SORT_DIRECTORY=directory SORT_FILE_PREFIX=prefix SORT_SIZE_ROWS=sort_size "
     "FREE_MEMORY_TRESHOLD=free_memory "
     "ONLY_PASS_UNIQUE_ROWS?unique_rows COMPRESS_TEMP_FILES?compress"},
    // IGNORE_CASE sets its opposite in Kettle too.
    {"SortRows", "fields/field",
     "NAME=name SORT_ASCENDING?ascending IGNORE_CASE?case_sensitive COLLATOR_ENABLED?collator_enabled "
     "COLLATOR_STRENGTH#collator_strength PRESORTED?presorted"},
    {"StreamLookup", "", "PRESERVE_MEMORY?preserve_memory SORTED_LIST?sorted_list INTEGER_PAIR?integer_pair"},
    {"StreamLookup", "lookup/key", "KEY_STREAM=name KEY_LOOKUP=field"},
    {"StreamLookup", "lookup/value",
     "RETRIEVE_VALUE=name RETRIEVE_VALUE_NAME=rename RETRIEVE_VALUE_DEFAULT=default "
     "RETRIEVE_DEFAULT_TYPE=type"},
    {"MergeJoin", "", "JOIN_TYPE=join_type"},
    {"MergeJoin", "keys_1/key", "KEY_FIELD1="},
    {"MergeJoin", "keys_2/key", "KEY_FIELD2="},
    {"MemoryGroupBy", "", "ALWAYSGIVINGBACKONEROW?give_back_row"},
    {"MemoryGroupBy", "group/field", "GROUPFIELD=name"},
    {"MemoryGroupBy", "fields/field",
     "AGGREGATEFIELD=aggregate SUBJECTFIELD=subject AGGREGATETYPE=type VALUEFIELD=valuefield"},
    {"DataGrid", "fields/field",
     "NAME=name TYPE=type FORMAT=format LENGTH#length PRECISION#precision CURRENCY=currency DECIMAL=decimal "
     "GROUP=group EMPTY_STRING?set_empty_string",
     true},
    {"DataGrid", "data/line", "DATA_VALUE=item", true},
    {"GroupBy", "",
     "PASS_ALL_ROWS?all_rows TEMP_DIRECTORY=directory TEMP_FILE_PREFIX=prefix "
     "GROUP_LINE_NUMBER_ENABLED?add_linenr GROUP_LINE_NUMBER_FIELDNAME=linenr_fieldname "
     "ALLWAYS_PASS_A_ROW?give_back_row"},
    {"GroupBy", "group/field", "GROUP_FIELDNAME=name", true},
    {"GroupBy", "fields/field",
     "AGG_FIELDNAME=aggregate AGG_SUBJECT=subject AGG_TYPE=type AGG_VALUE=valuefield", true},
    {"Denormaliser", "fields/field",
     "NAME=field_name KEY_VALUE=key_value TARGET_NAME=target_name TARGET_TYPE=target_type "
     "TARGET_LENGTH#target_length TARGET_PRECISION#target_precision TARGET_CURRENCY=target_currency_symbol "
     "TARGET_DECIMAL=target_decimal_symbol TARGET_GROUP=target_grouping_symbol TARGET_FORMAT=target_format "
     "TARGET_AGGREGATION=target_aggregation_type",
     true},
    {"AnalyticQuery", "group/field", "GROUP_FIELDS=name"},
    {"AnalyticQuery", "fields/field",
     "OUTPUT.AGGREGATE_FIELD=aggregate OUTPUT.SUBJECT_FIELD=subject OUTPUT.AGGREGATE_TYPE=type "
     "OUTPUT.VALUE_FIELD#valuefield"},
    {"MergeRows", "", "FLAG_FIELD=flag_field"},
    {"MergeRows", "keys/key", "KEY_FIELDS="},
    {"MergeRows", "values/value", "VALUE_FIELDS="},
    {"MultiwayMergeJoin", "", "JOIN_TYPE=join_type"},
    {"MultiwayMergeJoin", "keys/key", "KEY_FIELDS="},
    {"JoinRows", "",
     "TEMP_DIR=directory TEMP_FILE_PREFIX=prefix MAX_CACHE_SIZE#cache_size MAIN_STEP=main CONDITION=compare"},
    {"SortedMerge", "fields/field", "FIELD_NAME=name ASCENDING?ascending"},
    {"Append", "", "HEAD_STEP=head_name TAIL_STEP=tail_name"},
    {"StringOperations", "fields/field",
     "FIELD_IN_STREAM=in_stream_name FIELD_OUT_STREAM=out_stream_name TRIM_TYPE=trim_type "
     "LOWER_UPPER=lower_upper INIT_CAP=init_cap ESCAPE=mask_xml DIGITS=digits "
     "REMOVE_SPECIAL_CHARACTERS=remove_special_characters PADDING_TYPE=padding_type PADDING_LENGTH=pad_len "
     "PADDING_CHAR=pad_char"},
    {"StringCut", "fields/field",
     "FIELD_IN_STREAM=in_stream_name FIELD_OUT_STREAM=out_stream_name CUT_FROM#cut_from CUT_TO#cut_to"},
    {"SplitFieldToRows3", "",
     "FIELD_TO_SPLIT=splitfield DELIMITER=delimiter NEW_FIELD_NAME=newfield INCLUDE_ROWNUM?rownum "
     "ROWNUM_FIELD_NAME=rownum_field RESET_ROWNUM?resetrownumber DELIMITER_IS_REGEX?delimiter_is_regex"},
    {"SetValueConstant", "", "USE_VARIABLE?usevar"},
    {"SetValueConstant", "fields/field",
     "FIELD_NAME=name REPLACE_VALUE=value REPLACE_MASK=mask EMPTY_STRING?set_empty_string"},
    {"SetValueField", "fields/field", "FIELD_NAME=name REPLACE_BY_FIELD_VALUE=replaceby"},
    {"Validator", "",
     "VALIDATE_ALL?validate_all CONCATENATE_ERRORS?concat_errors CONCATENATION_SEPARATOR=concat_separator"},
    {"Validator", "validator_field",
     "NAME=validation_name FIELD_NAME=name MAX_LENGTH#max_length MIN_LENGTH#min_length "
     "NULL_ALLOWED?null_allowed ONLY_NULL_ALLOWED?only_null_allowed "
     "ONLY_NUMERIC_ALLOWED?only_numeric_allowed DATA_TYPE=data_type DATA_TYPE_VERIFIED?data_type_verified "
     "CONVERSION_MASK=conversion_mask DECIMAL_SYMBOL=decimal_symbol GROUPING_SYMBOL=grouping_symbol "
     "MIN_VALUE=min_value MAX_VALUE=max_value SOURCING_VALUES?is_sourcing_values "
     "SOURCING_STEP_NAME=sourcing_step SOURCING_FIELD=sourcing_field START_STRING=start_string "
     "START_STRING_NOT_ALLOWED=start_string_not_allowed END_STRING=end_string "
     "END_STRING_NOT_ALLOWED=end_string_not_allowed REGULAR_EXPRESSION_EXPECTED=regular_expression "
     "REGULAR_EXPRESSION_NOT_ALLOWED=regular_expression_not_allowed ERROR_CODE=error_code "
     "ERROR_CODE_DESCRIPTION=error_description"},
    {"Janino", "formula",
     "NEW_FIELDNAME=field_name JAVA_EXPRESSION=formula_string VALUE_TYPE=value_type LENGTH#value_length "
     "PRECISION#value_precision REPLACE_VALUE=replace_field",
     true},
    {"UserDefinedJavaClass", "", "CLEAR_RESULT_FIELDS?clear_result_fields"},
    {"UserDefinedJavaClass", "definitions/definition", "CLASS_NAME=class_name CLASS_SOURCE=class_source"},
    {"UserDefinedJavaClass", "fields/field",
     "FIELD_NAME=field_name FIELD_TYPE=field_type FIELD_LENGTH#field_length FIELD_PRECISION#field_precision"},
    {"UserDefinedJavaClass", "usage_parameters/usage_parameter",
     "TAG=parameter_tag VALUE=parameter_value DESCRIPTION=parameter_description"},
    {"JsonInput", "",
     "FILE_NAME_OUTPUT?include FILE_NAME_FIELDNAME=include_field ROW_NUMBER_OUTPUT?rownum "
     "ROW_NUMBER_FIELDNAME=rownum_field ROW_LIMIT#limit SOURCE_FIELD_NAME=valueField "
     "SOURCE_IN_FIELD?IsInFields SOURCE_FIELD_IS_FILENAME?IsAFile ADD_RESULT_FILE?addresultfile "
     "IGNORE_EMPTY_FILE?IsIgnoreEmptyFile DO_NOT_FAIL_IF_NO_FILE?doNotFailIfNoFile "
     "IGNORE_MISSING_PATH?ignoreMissingPath READ_SOURCE_AS_URL?readurl "
     "REMOVE_SOURCE_FIELDS?removeSourceField FILE_SHORT_FILE_FIELDNAME=shortFileFieldName "
     "FILE_LAST_MODIFICATION_FIELDNAME=lastModificationTimeFieldName FILE_URI_FIELDNAME=uriNameFieldName "
     "FILE_PATH_FIELDNAME=pathFieldName FILE_SIZE_FIELDNAME=sizeFieldName "
     "FILE_HIDDEN_FIELDNAME=hiddenFieldName FILE_EXTENSION_FIELDNAME=extensionFieldName "
     "FILE_ROOT_URI_FIELDNAME=rootUriNameFieldName"},
    {"JsonInput", "file/name", "FILENAME="},
    {"JsonInput", "file/filemask", "FILEMASK="},
    {"JsonInput", "file/exclude_filemask", "EXCLUDE_FILEMASK="},
    {"JsonInput", "file/file_required", "FILE_REQUIRED?"},
    {"JsonInput", "file/include_subfolders", "INCLUDE_SUBFOLDERS?"},
    {"JsonInput", "fields/field",
     "FIELD_NAME=name FIELD_PATH=path FIELD_TYPE=type FIELD_FORMAT=format FIELD_LENGTH#length "
     "FIELD_PRECISION#precision FIELD_CURRENCY=currency FIELD_DECIMAL=decimal FIELD_GROUP=group "
     "FIELD_REPEAT?repeat FIELD_TRIM_TYPE=trim_type"},
    {"JsonOutput", "",
     "OPERATION=operation_type JSON_BLOC_NAME=jsonBloc NR_ROWS_IN_BLOC#nrRowsInBloc OUTPUT_VALUE=outputValue "
     "COMPATIBILITY_MODE?compatibility_mode FILE_NAME=file/name APPEND?file/append "
     "CREATE_PARENT_FOLDER?file/create_parent_folder DONT_CREATE_AT_START?file/DoNotOpenNewFileInit "
     "EXTENSION=file/extention ENCODING=encoding PASS_TO_SERVLET?file/servlet_output "
     "INC_DATE_IN_FILENAME?file/add_date INC_TIME_IN_FILENAME?file/add_time ADD_TO_RESULT?AddToResult"},
    {"JsonOutput", "fields/field", "JSON_FIELDNAME=name JSON_ELEMENTNAME=element", true},
    {"getXMLData", "",
     "INCLUDE_ROWNUMBER?rownum ROWNUMBER_FIELD=rownum_field ROWLIMIT#limit LOOP_XPATH=loopxpath "
     "ENCODING=encoding XML_FIELD=XmlField IN_FIELD?IsInFields IN_FILE?IsAFile ADD_RESULT_FILE?addresultfile "
     "NAMESPACE_AWARE?namespaceaware VALIDATE?validating USE_TOKENS?usetoken "
     "IGNORE_EMPTY_FILES?IsIgnoreEmptyFile IGNORE_MISSING_FILES?doNotFailIfNoFile "
     "IGNORE_COMMENTS?ignorecomments READ_URL?readurl PRUNE_PATH=prunePath "
     "SHORT_FILE_FIELDNAME=shortFileFieldName FILE_MODIFICATION_FIELDNAME=lastModificationTimeFieldName "
     "FILE_URI_NAME_FIELDNAME=uriNameFieldName FILE_PATH_FIELDNAME=pathFieldName "
     "FILE_SIZE_FIELDNAME=sizeFieldName FILE_HIDDEN_FIELDNAME=hiddenFieldName "
     "FILE_EXTENSION_FIELDNAME=extensionFieldName FILE_ROOT_URI_FIELDNAME=rootUriNameFieldName"},
    {"getXMLData", "file/name", "FILE_PATH=", true},
    {"getXMLData", "file/filemask", "FILE_INCLUDE_MASK=", true},
    {"getXMLData", "file/exclude_filemask", "FILE_EXCLUDE_MASK=", true},
    {"getXMLData", "file/file_required", "FILE_REQUIRED?", true},
    {"getXMLData", "file/include_subfolders", "FILE_INCLUDE_SUBFOLDERS?", true},
    {"getXMLData", "fields/field",
     "INPUTFIELD_NAME=name INPUTFIELD_XPATH=xpath INPUTFIELD_TYPE=type INPUTFIELD_ELEMENT_TYPE=element_type "
     "INPUTFIELD_RESULT_TYPE=result_type INPUTFIELD_LENGTH#length INPUTFIELD_PRECISION#precision "
     "INPUTFIELD_FORMAT=format INPUTFIELD_TRIM_TYPE=trim_type INPUTFIELD_CURRENCY=currency "
     "INPUTFIELD_GROUPING=group INPUTFIELD_DECIMAL=decimal INPUTFIELD_REPEAT?repeat",
     true},
    {"XMLOutput", "",
     "FILENAME=file/name EXTENSION=file/extention PASS_TO_SERVLET?file/servlet_output "
     "SPLIT_EVERY#file/splitevery INC_STEPNR_IN_FILENAME?file/split INC_DATE_IN_FILENAME?file/add_date "
     "INC_TIME_IN_FILENAME?file/add_time ZIPPED?file/zipped ENCODING=encoding NAMESPACE=name_space "
     "MAIN_ELEMENT=xml_main_element REPEAT_ELEMENT=xml_repeat_element "
     "ADD_TO_RESULT?file/add_to_result_filenames DO_NOT_CREATE_FILE_AT_STARTUP?file/do_not_open_newfile_init "
     "OMIT_NULL_VALUES?file/omit_null_values SPEFICY_FORMAT?file/SpecifyFormat "
     "DATE_FORMAT=file/date_time_format"},
    {"XMLOutput", "fields/field",
     "OUTPUT_FIELDNAME=name OUTPUT_ELEMENTNAME=element OUTPUT_TYPE=type OUTPUT_FORMAT=format "
     "OUTPUT_LENGTH#length OUTPUT_PRECISION#precision OUTPUT_CURRENCY=currency OUTPUT_DECIMAL=decimal "
     "OUTPUT_GROUP=group OUTPUT_NULL=nullif OUTPUT_CONTENT_TYPE=content_type"},
    {"AddXML", "",
     "OMIT_XML_HEADER?file/omitXMLheader OMIT_NULL_VALUES?file/omitNullValues ENCODING=encoding "
     "VALUE_NAME=valueName ROOT_NODE=xml_repeat_element"},
    {"AddXML", "fields/field",
     "OUTPUT_FIELD_NAME=name OUTPUT_ELEMENT_NAME=element OUTPUT_TYPE=type OUTPUT_FORMAT=format "
     "OUTPUT_LENGTH#length OUTPUT_PRECISION#precision OUTPUT_CURRENCY_SYMBOL=currency "
     "OUTPUT_DECIMAL_SYMBOL=decimal OUTPUT_GROUPING_SYMBOL=group OUTPUT_ATTRIBUTE?attribute "
     "OUTPUT_ATTRIBUTE_PARENT_NAME=attributeParentName OUTPUT_NULL_STRING=nullif"},
    {"XMLJoin", "",
     "COMPLEX_JOIN?complexJoin TARGET_XML_STEP=targetXMLstep TARGET_XML_FIELD=targetXMLfield "
     "SOURCE_XML_STEP=sourceXMLstep SOURCE_XML_FIELD=sourceXMLfield VALUE_XML_FIELD=valueXMLfield "
     "TARGET_XPATH=targetXPath JOIN_COMPARE_FIELD=joinCompareField ENCODING=encoding "
     "OMIT_XML_HEADER?omitXMLHeader OMIT_NULL_VALUES?omitNullValues"},
    {"ExcelOutput", "",
     "FILENAME=file/name EXTENSION=file/extention PASSWORD=file/password HEADER_ENABLED?header "
     "FOOTER_ENABLED?footer SPLIT_EVERY#file/splitevery STEP_NR_IN_FILENAME?file/split "
     "DATE_IN_FILENAME?file/add_date TIME_IN_FILENAME?file/add_time "
     "FILENAME_TO_RESULT?add_to_result_filenames PROTECT?file/protect_sheet TEMPLATE?template/enabled "
     "TEMPLATE_FILENAME=template/filename TEMPLATE_APPEND?template/append SHEET_NAME=file/sheetname "
     "ENCODING=encoding APPEND?append DONT_OPEN_NEW_FILE?file/do_not_open_newfile_init "
     "CREATE_PARENT_FOLDER?file/create_parent_folder DATE_FORMAT_SPECIFIED?file/SpecifyFormat "
     "DATE_FORMAT=file/date_time_format AUTOSIZE_COLUMNS?file/autosizecolums NULL_AS_BLANK?file/nullisblank"},
    {"ExcelOutput", "fields/field", "NAME=name TYPE=type FORMAT=format"},
    {"TypeExitExcelWriterStep", "",
     "FILENAME=file/name EXTENSION=file/extention STREAM_XSLX_DATA?file/stream_data "
     "SPLIT_EVERY_DATA_ROWS#file/splitevery INCLUDE_STEPNR_IN_FILENAME?file/split "
     "INCLUDE_DATE_IN_FILENAME?file/add_date INCLUDE_TIME_IN_FILENAME?file/add_time "
     "SPECIFY_DATE_TIME_FORMAT?file/SpecifyFormat DATE_TIME_FORMAT=file/date_time_format "
     "IF_OUTPUT_FILE_EXISTS=file/if_file_exists WAIT_FOR_FIRST_ROW?file/do_not_open_newfile_init "
     "ADD_FILENAMES_TO_RESULT?add_to_result_filenames SHEET_NAME=file/sheetname "
     "MAKE_SHEET_ACTIVE?makeSheetActive IF_SHEET_EXISTS_IN_OUTPUT=file/if_sheet_exists "
     "PROTECT_SHEET?file/protect_sheet PROTECTED_BY_USER=file/protected_by PASSWORD=file/password "
     "USE_TEMPLATE_FOR_NEW_FILES?template/enabled TEMPLATE_FILE=template/filename "
     "USE_TEMPLATE_FOR_NEW_SHEETS?template/sheet_enabled TEMPLATE_SHEET=template/sheetname "
     "HIDE_TEMPLATE_SHEET?template/hidden START_WRITING_AT_CELL=startingCell "
     "WHEN_WRITING_ROWS=rowWritingMethod WRITE_HEADER?header WRITE_FOOTER?footer "
     "AUTO_SIZE_COLUMNS?file/autosizecolums FORCE_FORMULA_RECALC?forceFormulaRecalculation "
     "LEAVE_STYLES_UNCHANGED?leaveExistingStylesUnchanged START_WRITING_AT_SHEET_END?appendLines "
     "OFFSET_BY_ROWS#appendOffset BEGIN_BY_WRITING_EMPTY_LINES#appendEmpty OMIT_HEADER?appendOmitHeader"},
    {"TypeExitExcelWriterStep", "fields/field",
     "NAME=name TYPE=type FORMAT=format STYLE_FROM_CELL=styleCell TITLE=title "
     "HEADERFOOTER_STYLE_FROM_CELL=titleStyleCell CONTAINS_FORMULA?formula HYPERLINK=hyperlinkField "
     "CELL_COMMENT=commentField CELL_COMMENT_AUTHOR=commentAuthorField"},
    {"ExecSQL", "",
     "SQL=sql EXECUTE_FOR_EACH_ROW?execute_each_row EXECUTE_AS_SINGLE_STATEMENT?single_statement "
     "REPLACE_VARIABLES?replace_variables QUOTE_STRINGS?quoteString BIND_PARAMETERS?set_params "
     "CONNECTIONNAME=connection UPDATE_STATS_FIELD=update_field INSERT_STATS_FIELD=insert_field "
     "DELETE_STATS_FIELD=delete_field READ_STATS_FIELD=read_field"},
    {"ExecSQL", "arguments/argument", "PARAMETER_NAME=name"},
    {"ExecSQLRow", "",
     "SQL_FIELD_NAME=sql_field COMMIT_SIZE#commit READ_SQL_FROM_FILE?sqlFromfile "
     "SEND_SINGLE_STATEMENT?sendOneStatement CONNECTION_NAME=connection UPDATE_STATS=update_field "
     "INSERT_STATS=insert_field DELETE_STATS=delete_field READ_STATS=read_field"},
    {"TableInput", "",
     "SQL=sql LIMIT=limit EXECUTE_FOR_EACH_ROW?execute_each_row REPLACE_VARIABLES?variables_active "
     "LAZY_CONVERSION?lazy_conversion_active CACHED_ROW_META?cached_row_meta_active "
     "CONNECTIONNAME=connection"},
    {"TableOutput", "",
     "TARGET_SCHEMA=schema TARGET_TABLE=table COMMIT_SIZE=commit TRUNCATE_TABLE?truncate "
     "SPECIFY_DATABASE_FIELDS?specify_fields IGNORE_INSERT_ERRORS?ignore_errors USE_BATCH_UPDATE?use_batch "
     "TABLE_NAME_DEFINED_IN_FIELD?tablename_in_field TABLE_NAME_FIELD=tablename_field "
     "STORE_TABLE_NAME?tablename_in_table RETURN_AUTO_GENERATED_KEY?return_keys "
     "AUTO_GENERATED_KEY_FIELD=return_field"},
    {"TableOutput", "fields/field", "DATABASE_FIELDNAME=column_name STREAM_FIELDNAME=stream_name", true},
};

void forEachKey(std::string_view stepKind, FunctionRef<void(std::string_view, const InjectionKey &)> visit) {
  constexpr std::string_view signs = "=?#";
  for (const Group &group : groups)
    if (equalsIgnoringAsciiCase(group.stepKind, stepKind))
      for (std::string_view word : splitAtAny(group.keys, " ")) {
        size_t sign = word.find_first_of(signs);
        auto kind = static_cast<InjectionKey::Kind>(signs.find(word[sign]));
        visit(word.substr(0, sign), {group.list, word.substr(sign + 1), kind, group.replacesList});
      }
}

} // namespace

std::optional<InjectionKey> findInjectionKey(std::string_view stepKind, std::string_view key) {
  std::optional<InjectionKey> found;
  forEachKey(stepKind, [&](std::string_view name, const InjectionKey &place) {
    if (equalsIgnoringAsciiCase(name, key))
      found = place;
  });
  return found;
}

std::vector<std::string> injectionKeysOf(std::string_view stepKind) {
  std::vector<std::string> names;
  forEachKey(stepKind, [&](std::string_view name, const InjectionKey &) { names.emplace_back(name); });
  return names;
}

} // namespace ktrc::frontend
