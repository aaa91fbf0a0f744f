<connection><name>db</name><type>GENERIC</type><access>Native</access>
  <username>${DB_USER}</username><password>${DB_PASSWORD}</password>
  <attributes>
    <attribute><code>CUSTOM_URL</code><attribute>${DB_URL}</attribute></attribute>
    <attribute><code>SUPPORTS_BOOLEAN_DATA_TYPE</code><attribute>Y</attribute></attribute>
    <attribute><code>SUPPORTS_TIMESTAMP_DATA_TYPE</code><attribute>Y</attribute></attribute>
  </attributes>
</connection>
