<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-outflank">
    <comment>Outflank saved battle</comment>
    <sub-class-of type="application/zip"/>
    <icon name="outflank"/>
    <glob pattern="*.outflank"/>
  </mime-type>
</mime-info>
