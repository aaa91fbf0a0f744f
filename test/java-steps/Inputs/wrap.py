"""Prints a transformation that runs a Java class on in.csv, whose fields are `n` and `s`, and writes out.csv.

The class adds the String field `result`. Its first line is the first line of the transformation.
"""

import sys
from pathlib import Path

TEMPLATE = """<transformation><step><name>Class</name><type>UserDefinedJavaClass</type><definitions><definition>\
<class_type>TRANSFORM_CLASS</class_type><class_name>Processor</class_name><class_source><![CDATA[{source}]]>
</class_source></definition></definitions><clear_result_fields>N</clear_result_fields>
<fields><field><field_name>result</field_name><field_type>String</field_type></field></fields>
<usage_parameters><usage_parameter><parameter_tag>FIELD</parameter_tag>
<parameter_value>${{FIELD}}</parameter_value></usage_parameter></usage_parameters></step>
<info><parameters><parameter><name>FIELD</name><default_value>s</default_value></parameter></parameters></info>
<order><hop><from>Read</from><to>Class</to></hop><hop><from>Class</from><to>Write</to></hop></order>
<step><name>Read</name><type>CsvInput</type><filename>in.csv</filename><separator>,</separator>
<header>N</header><encoding>UTF-8</encoding><lazy_conversion>Y</lazy_conversion>
<fields><field><name>n</name><type>Integer</type><format>#</format></field>
<field><name>s</name><type>String</type></field></fields></step>
<step><name>Write</name><type>TextFileOutput</type><separator>,</separator><format>UNIX</format>
<header>N</header><encoding>UTF-8</encoding><file><name>out.csv</name></file></step></transformation>"""


def main(path: str) -> None:
    print(TEMPLATE.format(source=Path(path).read_text(encoding="utf-8")))


if __name__ == "__main__":
    main(sys.argv[1])
