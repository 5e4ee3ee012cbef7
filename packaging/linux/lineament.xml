<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-lineament">
    <comment>Lineament case</comment>
    <icon name="lineament"/>
    <glob pattern="*.lineament"/>
  </mime-type>
</mime-info>
