"""Wraps JavaScript files in a transformation, and prints it.

usage: wrap.py [--rows N] [--compatible] [--error-hop] MAIN.js [START.js [END.js]]

Each row has the Integer `n`, from 1, the String `s`, "Größe", and the null String `none`. The script's variable
`result` is added, and the rows go to the file `out`. Rejected rows go to `rejected`.
"""

import argparse
from pathlib import Path
from xml.sax.saxutils import escape

parser = argparse.ArgumentParser()
parser.add_argument("--rows", default="1")
parser.add_argument("--compatible", action="store_true")
parser.add_argument("--error-hop", action="store_true")
parser.add_argument("scripts", nargs="+", type=Path)
options = parser.parse_args()


def writer(name: str) -> str:
    return f"""<step><name>{name}</name><type>TextFileOutput</type><separator>|</separator><format>UNIX</format>
      <encoding>UTF-8</encoding><file><name>{name}</name><fast_dump>Y</fast_dump></file></step>"""


tabs = "".join(
    f"<jsScript><jsScript_type>{role}</jsScript_type><jsScript_name>{path.stem}</jsScript_name>"
    f"<jsScript_script>{escape(path.read_text())}</jsScript_script></jsScript>"
    for role, path in enumerate(options.scripts)
)
error_hop = "<hop><from>Script</from><to>rejected</to></hop>"
error_handling = writer("rejected") + """<step_error_handling><error><source_step>Script</source_step>
  <target_step>rejected</target_step><is_enabled>Y</is_enabled><descriptions_valuename>why</descriptions_valuename>
  <codes_valuename>code</codes_valuename></error></step_error_handling>"""
print(f"""<transformation>
<order><hop><from>Rows</from><to>Count</to></hop><hop><from>Count</from><to>Script</to></hop>
  <hop><from>Script</from><to>out</to></hop>{error_hop if options.error_hop else ""}</order>
<step><name>Rows</name><type>RowGenerator</type><limit>{options.rows}</limit><fields>
  <field><name>s</name><type>String</type><nullif>Größe</nullif></field>
  <field><name>none</name><type>String</type></field></fields></step>
<step><name>Count</name><type>Sequence</type><valuename>n</valuename><use_counter>Y</use_counter>
  <start_at>1</start_at><increment_by>1</increment_by><max_value>999999999</max_value></step>
<step><name>Script</name><type>ScriptValueMod</type><compatible>{"Y" if options.compatible else "N"}</compatible>
  <jsScripts>{tabs}</jsScripts><fields><field><name>result</name><type>String</type></field></fields></step>
{writer("out")}{error_handling if options.error_hop else ""}
</transformation>""")
